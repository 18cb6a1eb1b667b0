package codec

import (
	"bytes"
	"encoding/hex"
	"flag"
	"math/big"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/hsqld/hsqld/hbasesource/span"
)

func TestMain(m *testing.M) {
	settings := map[string]string{"rapid.seed": "1", "rapid.checks": "1500", "rapid.nofailfile": "true"}
	if os.Getenv("HSQLD_TEST_LONG") == "1" {
		settings["rapid.checks"] = "30000"
	}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

var (
	tinyint   = Type{Kind: Int, Size: 1}
	integer32 = Type{Kind: Int, Size: 4}
	bigint    = Type{Kind: Int, Size: 8}
	boolean   = Type{Kind: Bool}
	double    = Type{Kind: Float, Size: 8}
	date      = Type{Kind: Date}
	varchar   = Type{Kind: Text}
	varbinary = Type{Kind: Binary}
)

func decimal(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}
func datetime(scale int) Type { return Type{Kind: Datetime, Scale: scale} }
func charOf(n int) Type       { return Type{Kind: Text, Length: n, Fixed: true} }
func binaryOf(n int) Type     { return Type{Kind: Binary, Length: n, Fixed: true} }

func as(t Type, encoding Encoding) Spec { return Spec{Type: t, Encoding: encoding} }

func (s Spec) with(format string) Spec { s.Format = format; return s }
func (s Spec) desc() Spec              { s.Descending = true; return s }
func (s Spec) canonical() Spec         { s.Canonical = true; return s }

// must is for calls whose failure is a mistake in the test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func keyOf(separator string, salt int, specs ...Spec) (*Key, error) {
	var parts []*Codec
	for _, spec := range specs {
		parts = append(parts, must(New(spec)))
	}
	return NewKey(parts, []byte(separator), salt)
}

func unhex(s string) string { return string(must(hex.DecodeString(strings.ReplaceAll(s, " ", "")))) }

func text(s string) Value { return Value{Bytes: []byte(s)} }

func at(s string) Value {
	if len(s) == len(time.DateOnly) {
		s += " 00:00:00"
	}
	return IntValue(must(time.Parse(time.DateTime, s)).UnixMicro())
}

func bigOf(s string) *big.Int {
	n, _ := new(big.Int).SetString(s, 10)
	return n
}

func compare(t Type, a, b Value) int {
	nullFirst := func(v Value) []byte {
		if v.Null {
			return nil
		}
		return concat([]byte{0}, t.SortKey(v))
	}
	return bytes.Compare(nullFirst(a), nullFirst(b))
}

func allows(t Type, d Domain, v Value) bool {
	if v.Null {
		return d.Null
	}
	return d.Values.Contains(t.SortKey(v))
}

// closed returns the domain from low to high, both included.
func closed(t Type, low, high Value) Domain {
	return Domain{Values: span.Of(between(t.SortKey(low), t.SortKey(high)))}
}

func oneOf(t Type, values ...Value) (d Domain) {
	var points []span.Span
	for _, v := range values {
		points = append(points, span.Point(t.SortKey(v)))
	}
	return Domain{Values: span.Of(points...)}
}

func decodeKey(k *Key, key []byte) ([]Value, error) {
	parts := make([][]byte, len(k.parts))
	if err := k.Split(key, parts); err != nil {
		return nil, err
	}
	var arena []byte
	values := make([]Value, len(parts))
	for i, raw := range parts {
		var err error
		if values[i], err = k.DecodePart(i, raw, &arena); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func wantError(t *testing.T, what any, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("%+v: got error %v, want one with %q", what, err, words)
	}
}
