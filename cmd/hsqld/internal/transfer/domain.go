package transfer

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
)

// class says how a type's values are read from text and written as SQL.
type class uint8

const (
	textClass class = iota
	bytesClass
	numberClass
	dateClass
	namedClass // text that the server reads, and that has several spellings: ENUM, SET, JSON, TIME
)

var errNoUTF8 = errors.New("is not UTF-8 text: name the file's encoding, as in --encoding windows-1252")

// domain is the values that a column holds.
type domain struct {
	name      string
	class     class
	boolean   bool
	floatBits int
	holds     func(plain []byte) bool // without cutting or rounding
}

func domainOf(ctx context.Context, name string) (*domain, error) {
	t, err := planbuilder.ParseColumnTypeString(ctx, name)
	if err != nil {
		return nil, err
	}
	d := &domain{name: name, class: namedClass, holds: func(text []byte) bool {
		_, _, err := t.Convert(ctx, string(text))
		return err == nil
	}}
	switch t := t.(type) {
	case sql.StringType:
		if d.class, d.holds = textClass, lengthTest(t); types.IsBinaryType(t) {
			d.class = bytesClass
		}
	case sql.DatetimeType:
		d.class, d.holds = dateClass, dateTest(t)
	case types.TimeType:
		d.holds = clockPattern.Match
	case sql.DecimalType:
		d.class, d.holds = numberClass, func(plain []byte) bool {
			whole, scale := measure(plain)
			return scale <= int(t.Scale()) && whole <= int(t.Precision()-t.Scale())
		}
	case types.YearType_: // as text, 0 would be 2000
		isYear := d.holds
		d.class, d.holds = numberClass, func(plain []byte) bool { return integerTest(16, true)(plain) && isYear(plain) }
	case types.BitType:
		d.class, d.holds = numberClass, integerTest(int(t.NumberOfBits()), true)
	case sql.NumberType:
		d.describeNumber(t)
	}
	return d, nil
}

var clockPattern = regexp.MustCompile(`^-?([0-7]?\d?\d|8[0-2]\d|83[0-8]):[0-5]\d(:[0-5]\d(\.\d{1,6})?)?$`)

func (d *domain) describeNumber(t sql.NumberType) {
	integerBits := map[any]int{
		sqltypes.Int8: 8, sqltypes.Int16: 16, sqltypes.Int24: 24, sqltypes.Int32: 32, sqltypes.Int64: 64,
		sqltypes.Uint8: 8, sqltypes.Uint16: 16, sqltypes.Uint24: 24, sqltypes.Uint32: 32, sqltypes.Uint64: 64,
	}
	d.class, d.boolean = numberClass, t.DisplayWidth() == 1
	if bits, ok := integerBits[t.Type()]; ok {
		d.holds = integerTest(bits, sqltypes.IsUnsigned(t.Type()))
		return
	}
	if d.floatBits = 64; t.Type() == sqltypes.Float32 {
		d.floatBits = 32
	}
	d.holds = func(plain []byte) bool {
		n, err := strconv.ParseFloat(string(plain), d.floatBits)
		return err == nil && (n != 0 || string(plain) == "0")
	}
}

func integerTest(bits int, unsigned bool) func([]byte) bool {
	return func(plain []byte) bool {
		if unsigned {
			_, err := strconv.ParseUint(string(plain), 10, bits)
			return err == nil
		}
		_, err := strconv.ParseInt(string(plain), 10, bits)
		return err == nil
	}
}

func lengthTest(t sql.StringType) func([]byte) bool {
	if types.IsTextBlob(t) || types.IsBinaryType(t) {
		most := t.MaxByteLength()
		return func(text []byte) bool { return int64(len(text)) <= most }
	}
	most := int(t.MaxCharacterLength())
	return func(text []byte) bool { return len(text) <= most || utf8.RuneCount(text) <= most }
}

func dateTest(t sql.DatetimeType) func([]byte) bool {
	const beforeTimestamps, afterTimestamps = "1970-01-01 00:00:01", "2038-01-19 03:14:08"
	return func(plain []byte) bool {
		switch {
		case t.Type() == sqltypes.Date:
			return len(plain) == len(time.DateOnly)
		case t.Type() == sqltypes.Timestamp && (string(plain) < beforeTimestamps || string(plain) >= afterTimestamps):
			return false
		}
		return fractionDigits(plain) <= t.Precision()
	}
}

func (d *domain) misfit() string {
	return fmt.Sprintf("does not fit the type %s: correct it, or change the column's type", d.name)
}

// appendLiteral writes a value that the domain holds as SQL. Equal values get the same literal, except in namedClass.
func (d *domain) appendLiteral(out, plain []byte) []byte {
	switch {
	case d.floatBits > 0:
		n, _ := strconv.ParseFloat(string(plain), d.floatBits)
		return strconv.AppendFloat(out, n, 'e', -1, 64)
	case d.class == numberClass:
		return append(out, plain...)
	case d.class == bytesClass && !utf8.Valid(plain):
		return append(hex.AppendEncode(append(out, "X'"...), plain), '\'')
	}
	return appendQuoted(out, plain)
}

func appendQuoted(out, text []byte) []byte {
	out = append(out, '\'')
	start := 0
	for i, b := range text {
		if b == '\'' || b == '\\' {
			out, start = append(out, text[start:i+1]...), i // so the byte comes twice
		}
	}
	return append(append(out, text[start:]...), '\'')
}
