package codec

import (
	"encoding/binary"
	"math"
	"math/big"
)

// Kind is a family of SQL types that share one in-memory form.
type Kind uint8

// The kinds. Dates and times count microseconds: Date and Datetime since 1970 UTC, Time since midnight.
const (
	Int Kind = iota + 1
	Uint
	Bool // an Int that is 0 or 1
	Float
	Decimal
	Date
	Datetime
	Time
	Text
	Binary
)

// Type is a SQL type, reduced to what decides which values it holds.
type Type struct {
	Kind      Kind
	Size      int  // Int, Uint: 1, 2, 3, 4 or 8 bytes. Float: 4 or 8
	Length    int  // the most characters of a Text, or bytes of a Binary; 0 is no limit
	Fixed     bool // CHAR(n) or BINARY(n)
	Precision int  // digits of a Decimal
	Scale     int  // fraction digits of a Decimal, Datetime or Time
}

const (
	maxWordDigits   = 18
	wideDecimalSize = 32
	signBit         = 1 << 63
)

// IsWord reports whether values of t live in Value.Word; the others live in Value.Bytes.
func (t Type) IsWord() bool {
	return t.Kind != Text && t.Kind != Binary && (t.Kind != Decimal || t.Precision <= maxWordDigits)
}

// Value is a SQL value in a form that compares, as an unsigned word or as bytes, in SQL's order.
// Equal values have equal forms, so one implementation filters, groups and sorts every type.
type Value struct {
	Word  uint64 // a Uint as it is; for the other kinds see IntValue and FloatValue
	Bytes []byte
	Null  bool
}

// IntValue returns the value of an Int, a Bool, or the microseconds of a date or time.
func IntValue(i int64) Value { return Value{Word: uint64(i) ^ signBit} }

// Int undoes IntValue. For a Decimal that IsWord it gives the unscaled number.
func (v Value) Int() int64 { return int64(v.Word ^ signBit) }

// FloatValue returns the value of a Float. Both zeros are one value.
func FloatValue(f float64) Value {
	if f < 0 {
		return Value{Word: ^math.Float64bits(f)}
	}
	return Value{Word: math.Float64bits(f) | signBit}
}

// Float undoes FloatValue.
func (v Value) Float() float64 {
	if v.Word&signBit == 0 {
		return math.Float64frombits(^v.Word)
	}
	return math.Float64frombits(v.Word &^ signBit)
}

// wideDecimalBias makes every unscaled number positive, so that its bytes sort as it does.
var wideDecimalBias = new(big.Int).Lsh(big.NewInt(1), 8*wideDecimalSize-1)

// DecimalValue returns the Decimal unscaled / 10^t.Scale, which must be within t's precision.
func (t Type) DecimalValue(unscaled *big.Int) Value {
	if t.IsWord() {
		return IntValue(unscaled.Int64())
	}
	return Value{Bytes: new(big.Int).Add(unscaled, wideDecimalBias).FillBytes(make([]byte, wideDecimalSize))}
}

// Unscaled undoes DecimalValue, into z.
func (t Type) Unscaled(z *big.Int, v Value) *big.Int {
	if t.IsWord() {
		return z.SetInt64(v.Int())
	}
	return z.Sub(z.SetBytes(v.Bytes), wideDecimalBias)
}

// SortKey returns the bytes that stand for v in a Domain.
func (t Type) SortKey(v Value) []byte {
	if t.IsWord() {
		return binary.BigEndian.AppendUint64(nil, v.Word)
	}
	return v.Bytes
}
