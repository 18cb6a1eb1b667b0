package discovery

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hsqld/hsqld/catalog/codec"
)

// guess is a SQL type and the way that it is stored.
type guess struct {
	sqlType  string
	encoding codec.Encoding // empty for text and binary, which read the same either way
	format   string
}

const canonical = "canonical"

var (
	asText     = guess{sqlType: "longtext"}
	asBinary   = guess{sqlType: "longblob"}
	asInt      = guess{sqlType: "int", encoding: codec.Bytes}
	asLong     = guess{sqlType: "bigint", encoding: codec.Bytes}
	asDouble   = guess{sqlType: "double", encoding: codec.Bytes}
	asDigits   = guess{"bigint", codec.AsText, canonical}
	longType   = codec.Type{Kind: codec.Int, Size: 8}
	doubleType = codec.Type{Kind: codec.Float, Size: 8}
)

// options returns the guess's part of a mapping comment.
func (g guess) options() (keysAndValues []string) {
	if g.encoding != "" {
		keysAndValues = []string{"encoding", string(g.encoding)}
	}
	if g.format != "" {
		keysAndValues = append(keysAndValues, "format", g.format)
	}
	return keysAndValues
}

// guessType returns the type that shows all of the values, of which there is at least one.
func guessType(values []string) guess {
	switch {
	case all(values, isText):
		return guessSpelled(values)
	case all(values, isInt):
		return asInt
	case all(values, isLong):
		return asLong
	case all(values, isDouble):
		return asDouble
	}
	return asBinary
}

// guessSpelled returns a number's type only if each value would print back just as it is stored.
func guessSpelled(values []string) guess {
	spells := func(t codec.Type) bool {
		return allDecode(values, codec.Spec{Type: t, Encoding: codec.AsText, Canonical: true})
	}
	if spells(longType) {
		return asDigits
	}
	if _, fraction, ok := strings.Cut(values[0], "."); ok {
		const quickDigits, mostDigits, headroom = 18, 65, 6
		t := codec.Type{Kind: codec.Decimal, Precision: quickDigits, Scale: len(fraction)}
		if longest(values)+headroom > quickDigits {
			t.Precision = mostDigits
		}
		if spells(t) {
			return guess{fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale), codec.AsText, canonical}
		}
	}
	if spells(doubleType) {
		return guess{"double", codec.AsText, canonical}
	}
	return asText
}

func allDecode(values []string, spec codec.Spec) bool {
	c, err := codec.New(spec)
	return err == nil && all(values, func(value string) bool {
		_, err := c.Decode([]byte(value), new([]byte))
		return err == nil
	})
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func longest(values []string) (length int) {
	for _, value := range values {
		length = max(length, len(value))
	}
	return length
}

func isText(value string) bool {
	return utf8.ValidString(value) && !strings.ContainsFunc(value, func(r rune) bool {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	})
}

// signed reads four or eight bytes as Java does.
func signed(value string) int64 {
	if len(value) == 4 {
		return int64(int32(binary.BigEndian.Uint32([]byte(value))))
	}
	return int64(binary.BigEndian.Uint64([]byte(value)))
}

// isInt accepts the numbers that make no sense as a float, and recent times in seconds.
func isInt(value string) bool {
	if len(value) != 4 {
		return false
	}
	n := signed(value)
	return -1<<29 <= n && n < 1<<29 || isRecent(n) || n == math.MaxInt32 || n == math.MinInt32
}

// isLong accepts the numbers that make no sense as a double, reversed times among them.
func isLong(value string) bool {
	if len(value) != 8 {
		return false
	}
	n := signed(value)
	return -1<<61 <= n && n < 1<<61 || n > math.MaxInt64-1<<45 || n == math.MinInt64
}

func isDouble(value string) bool {
	if len(value) != 8 {
		return false
	}
	size := math.Abs(math.Float64frombits(uint64(signed(value))))
	return size == 0 || 1e-30 <= size && size <= 1e30
}

// isRecent reports whether a count of seconds since 1970 falls in the years 2005 to 2035.
// The range is fixed so that a sample means the same on any day.
func isRecent(seconds int64) bool { return 1_104_537_600 <= seconds && seconds < 2_082_758_400 }
