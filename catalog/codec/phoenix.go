package codec

import (
	"encoding/binary"
	"errors"

	"github.com/hsqld/hsqld/hbasesource/span"
)

func (s Spec) phoenixForm() form {
	switch t := s.Type; {
	case t.Kind == Int:
		return newInteger(t, flippedSign)
	case t.Kind == Uint:
		return newInteger(t, nonNegative)
	case t.Kind == Bool:
		return newInteger(t, twosComplement)
	case t.Kind == Float && s.Format == FormatUnsigned:
		return float{t.Size, positiveBits}
	case t.Kind == Float:
		return float{t.Size, sortablePlusOne}
	case t.Kind == Decimal:
		return phoenixDecimal{newDecimals(t)}
	case t.Kind == Text && t.Fixed:
		return &char{newChecker(t), fullPadding}
	}
	return &verbatim{newChecker(s.Type)}
}

const (
	phoenixZero        = 0x80
	phoenixPositive    = 0xC0 // plus the exponent
	phoenixNegative    = 0x3F // minus the exponent
	phoenixNegativeEnd = 0x66 // follows a negative number's digits, unless they are the most there can be
	phoenixMaxPairs    = 20
	phoenixMaxDigits   = 38
)

var (
	errNotPhoenixDecimal = errors.New("the bytes are not a Phoenix DECIMAL; check the column's type and encoding")
	errNotPhoenixNanos   = errors.New("the last 4 bytes are not a Phoenix TIMESTAMP's nanoseconds; check the column's type and encoding")
)

// phoenixDecimal is a byte of sign and exponent, then digits in base 100.
type phoenixDecimal struct{ *decimals }

func (f phoenixDecimal) decode(raw []byte, arena *[]byte) (Value, error) {
	if len(raw) == 1 && raw[0] == phoenixZero {
		return f.value(number{}, arena)
	}
	if len(raw) < 2 || len(raw) > 1+phoenixMaxPairs {
		return Value{}, errNotPhoenixDecimal
	}
	var room [digitRoom]byte
	n := number{negative: raw[0] < phoenixZero, digits: room[:0]}
	e, pairs := int(raw[0])-phoenixPositive, raw[1:]
	if n.negative {
		e = phoenixNegative - int(raw[0])
		if last := len(pairs) - 1; last > 0 && pairs[last] == phoenixNegativeEnd {
			pairs = pairs[:last]
		} else if len(pairs) < phoenixMaxPairs {
			return Value{}, errNotPhoenixDecimal
		}
	}
	for i, b := range pairs {
		digit := b - 1
		if n.negative {
			digit = 101 - b
		}
		if digit > 99 || digit == 0 && (i == 0 || i == len(pairs)-1) {
			return Value{}, errNotPhoenixDecimal
		}
		n.digits = appendCentimal(n.digits, digit)
	}
	n.exponent = 2 * (e - len(pairs))
	return f.value(n, arena)
}

func (f phoenixDecimal) append(dst []byte, v Value) ([]byte, error) {
	n, err := f.limited(v, phoenixMaxDigits, Phoenix)
	if err != nil {
		return nil, err
	}
	return appendPhoenixDecimal(dst, n), nil
}

// appendPhoenixDecimal cuts a negative number that is too long, as only a range's bound can be.
func appendPhoenixDecimal(dst []byte, n number) []byte {
	pairs, e := n.centimal()
	switch {
	case len(pairs) == 0:
		return append(dst, phoenixZero)
	case !n.negative:
		dst = append(dst, byte(phoenixPositive+e))
		for _, digit := range pairs {
			dst = append(dst, digit+1)
		}
		return dst
	}
	dst = append(dst, byte(phoenixNegative-e))
	for _, digit := range pairs[:min(len(pairs), phoenixMaxPairs)] {
		dst = append(dst, 101-digit)
	}
	if len(pairs) < phoenixMaxPairs {
		dst = append(dst, phoenixNegativeEnd)
	}
	return dst
}

func (f phoenixDecimal) cover(values span.Set) []span.Span {
	return f.coverSorted(values, appendPhoenixDecimal)
}

func (phoenixDecimal) shape() shape { return shape{runs: oneRun(), oneForm: true} }

// phoenixTimestamp is epoch milliseconds, then the nanoseconds within that millisecond.
// The digits that the type has no room for are dropped.
type phoenixTimestamp struct{ millis *epoch }

func (f phoenixTimestamp) decode(raw []byte, arena *[]byte) (Value, error) {
	micros, err := f.millis.read(raw[:8], arena)
	if err == nil {
		err = f.millis.micros(micros)
	}
	nanos := int64(binary.BigEndian.Uint32(raw[8:]))
	switch {
	case err != nil:
		return Value{}, err
	case nanos >= 1_000_000:
		return Value{}, errNotPhoenixNanos
	}
	within := nanos / 1000
	return IntValue(micros + within - within%f.millis.step), nil
}

func (f phoenixTimestamp) append(dst []byte, v Value) ([]byte, error) {
	whole := floorDiv(v.Int(), 1000) * 1000
	dst, err := f.millis.append(dst, IntValue(whole))
	return binary.BigEndian.AppendUint32(dst, uint32(v.Int()-whole)*1000), err
}

func (f phoenixTimestamp) cover(values span.Set) (spans []span.Span) {
	step := f.millis.step
	limits := intRange(max(firstDate, f.millis.earliest()), lastDate)
	for r := range wordsWithin(values, limits) {
		low, high := r.ints()
		// Neither can fail: both are within the limits.
		start, _ := f.append(nil, IntValue(ceilDiv(low, step)*step))
		stop, _ := f.append(nil, IntValue(floorDiv(high, step)*step+step))
		spans = append(spans, span.Span{Start: start, Stop: stop})
	}
	return spans
}

func (phoenixTimestamp) shape() shape { return shape{width: 12, runs: oneRun()} }
