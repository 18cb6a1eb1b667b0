package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// digitRoom is enough for the digits of any DECIMAL, so that buffers of this size stay on the stack.
const digitRoom = 80

// number is ±digits × 10^exponent, with the digits in ASCII.
type number struct {
	negative bool
	digits   []byte
	exponent int
}

// trimmed drops the zeros at both ends. Zero itself has no digits.
func (n number) trimmed() number {
	for len(n.digits) > 0 && n.digits[0] == '0' {
		n.digits = n.digits[1:]
	}
	if len(n.digits) == 0 {
		return number{}
	}
	for n.digits[len(n.digits)-1] == '0' {
		n.digits = n.digits[:len(n.digits)-1]
		n.exponent++
	}
	return n
}

// centimal returns a trimmed number's base-100 digits, and e such that it is 0.digits × 100^e.
func (n number) centimal() (digits []byte, e int) {
	decimal := n.digits
	point := len(decimal) + n.exponent
	if point%2 != 0 {
		decimal, point = concat([]byte{'0'}, decimal), point+1
	}
	if len(decimal)%2 != 0 {
		decimal = concat(decimal, []byte{'0'})
	}
	for i := 0; i < len(decimal); i += 2 {
		digits = append(digits, 10*(decimal[i]-'0')+decimal[i+1]-'0')
	}
	return digits, point / 2
}

func appendCentimal(decimal []byte, digit byte) []byte {
	return append(decimal, '0'+digit/10, '0'+digit%10)
}

func bigPowerOfTen(n int) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
}

// decimals is what the forms of one DECIMAL type share.
type decimals struct {
	typ                Type
	largest            *big.Int // unscaled
	errRange, errScale error
}

func newDecimals(t Type) *decimals {
	limit := bigPowerOfTen(t.Precision)
	return &decimals{t, limit.Sub(limit, big.NewInt(1)), t.rangeError(),
		fmt.Errorf("the number has more fraction digits than %s holds; declare a greater scale", t.name())}
}

func (d *decimals) value(n number, arena *[]byte) (Value, error) {
	n = n.trimmed()
	zeros := n.exponent + d.typ.Scale
	switch {
	case zeros < 0:
		return Value{}, d.errScale
	case len(n.digits)+zeros > d.typ.Precision:
		return Value{}, d.errRange
	}
	if d.typ.Precision > maxWordDigits {
		return wideValue(n, zeros, arena), nil
	}
	var unscaled int64
	for _, digit := range n.digits {
		unscaled = 10*unscaled + int64(digit-'0')
	}
	if n.negative {
		unscaled = -unscaled
	}
	return IntValue(unscaled * powersOfTen[zeros]), nil
}

// wide is a 256-bit number, its most significant word first.
type wide [wideDecimalSize / 8]uint64

func (w *wide) mulAdd(factor, carry uint64) {
	for i := len(w) - 1; i >= 0; i-- {
		high, low := bits.Mul64(w[i], factor)
		w[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
}

// wideValue is DecimalValue of n's digits followed by zeros, without math/big's allocations.
func wideValue(n number, zeros int, arena *[]byte) Value {
	var w wide
	for _, digit := range n.digits {
		w.mulAdd(10, uint64(digit-'0'))
	}
	for ; zeros > 0; zeros -= maxWordDigits {
		w.mulAdd(uint64(powersOfTen[min(zeros, maxWordDigits)]), 0)
	}
	if n.negative {
		for i := range w {
			w[i] = ^w[i]
		}
		w.mulAdd(1, 1)
	}
	w[0] ^= signBit
	start := len(*arena)
	for _, word := range w {
		*arena = binary.BigEndian.AppendUint64(*arena, word)
	}
	return appendedSince(*arena, start)
}

func appendedSince(arena []byte, start int) Value {
	return Value{Bytes: arena[start:len(arena):len(arena)]}
}

func (d *decimals) unscaled(v Value) *big.Int { return d.typ.Unscaled(new(big.Int), v) }

func (d *decimals) number(unscaled *big.Int) number {
	return number{unscaled.Sign() < 0, new(big.Int).Abs(unscaled).Append(nil, 10), -d.typ.Scale}.trimmed()
}

// limited returns v as a number, or an error if it has more significant digits than the encoding keeps.
func (d *decimals) limited(v Value, most int, encoding Encoding) (number, error) {
	n := d.number(d.unscaled(v))
	if len(n.digits) > most {
		return n, fmt.Errorf("encoding=%s keeps %d significant digits, and the number has %d; round it", encoding, most, len(n.digits))
	}
	return n, nil
}

// firstFrom returns the smallest unscaled number whose sort key is not below key.
func (d *decimals) firstFrom(key []byte) *big.Int {
	padded := make([]byte, wideDecimalSize)
	if d.typ.IsWord() {
		padded = padded[:8]
	}
	copy(padded, key)
	first := d.unscaled(Value{Word: binary.BigEndian.Uint64(padded), Bytes: padded})
	if len(key) > len(padded) {
		first.Add(first, big.NewInt(1))
	}
	return first
}

// coverSorted is the cover of a form whose bytes, as encode writes them, sort as the numbers do.
// An open end stays open, so that numbers too large for the type are met and reported.
func (d *decimals) coverSorted(values span.Set, encode func([]byte, number) []byte) (spans []span.Span) {
	for _, s := range values.Spans() {
		var raw span.Span
		low := d.firstFrom(s.Start)
		if len(s.Start) > 0 {
			raw.Start = encode(nil, d.number(low))
		}
		if len(s.Stop) > 0 {
			high := d.firstFrom(s.Stop)
			if high.Sub(high, big.NewInt(1)).Cmp(low) < 0 {
				continue
			}
			raw.Stop = span.After(encode(nil, d.number(high)))
		}
		spans = append(spans, raw)
	}
	return spans
}

var errNotBigDecimal = errors.New("DECIMAL needs a 4-byte scale and then 1 to 128 bytes of number; if the cell holds digits, add encoding=text")

// bigDecimal is Java's BigDecimal: a scale, then the unscaled number in two's complement.
type bigDecimal struct{ *decimals }

func (f bigDecimal) decode(raw []byte, arena *[]byte) (Value, error) {
	const scaleSize, longest, wildScale = 4, 128, 1 << 20
	if len(raw) <= scaleSize || len(raw) > scaleSize+longest {
		return Value{}, errNotBigDecimal
	}
	scale, body := int(int32(binary.BigEndian.Uint32(raw))), raw[scaleSize:]
	if scale > wildScale || scale < -wildScale { // as any four characters are
		return Value{}, errNotBigDecimal
	}
	n := number{negative: body[0] >= 0x80, exponent: -scale}
	if len(body) > 8 {
		magnitude := new(big.Int).SetBytes(body)
		if n.negative {
			magnitude.Sub(new(big.Int).Lsh(big.NewInt(1), uint(8*len(body))), magnitude)
		}
		n.digits = magnitude.Append(nil, 10)
		return f.value(n, arena)
	}
	unscaled := int64(int8(body[0]))
	for _, b := range body[1:] {
		unscaled = unscaled<<8 | int64(b)
	}
	magnitude := uint64(max(unscaled, -unscaled))
	if t := &f.typ; scale == t.Scale && t.Precision <= maxWordDigits && magnitude < uint64(powersOfTen[t.Precision]) {
		return IntValue(unscaled), nil
	}
	var room [digitRoom]byte
	n.digits = strconv.AppendUint(room[:0], magnitude, 10)
	return f.value(n, arena)
}

func (f bigDecimal) append(dst []byte, v Value) ([]byte, error) {
	n := f.unscaled(v)
	negative := n.Sign() < 0
	if negative {
		n.Not(n)
	}
	body := n.FillBytes(make([]byte, n.BitLen()/8+1))
	if negative {
		invert(body)
	}
	return append(binary.BigEndian.AppendUint32(dst, uint32(f.typ.Scale)), body...), nil
}

func (bigDecimal) cover(span.Set) []span.Span { return everything() }

func (bigDecimal) shape() shape { return shape{} }

// textDecimal is a DECIMAL in digits. Its canonical spelling has every fraction digit of the type.
type textDecimal struct {
	*decimals
	canonical bool
}

func (f textDecimal) decode(raw []byte, arena *[]byte) (Value, error) {
	var room [digitRoom]byte
	n, ok := parseNumber(room[:0], raw)
	if !ok {
		return Value{}, errNotNumber
	}
	v, err := f.value(n, arena)
	if err == nil && f.canonical {
		var spelling [digitRoom]byte
		if !bytes.Equal(raw, f.spell(spelling[:0], n.trimmed())) {
			return Value{}, errNotCanonical
		}
	}
	return v, err
}

// spell appends a trimmed number of the type.
func (f textDecimal) spell(dst []byte, n number) []byte {
	if n.negative {
		dst = append(dst, '-')
	}
	point := len(n.digits) + n.exponent
	for i := min(point-1, 0); i < point+f.typ.Scale; i++ {
		if i == point {
			dst = append(dst, '.')
		}
		if i >= 0 && i < len(n.digits) {
			dst = append(dst, n.digits[i])
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}

func (f textDecimal) append(dst []byte, v Value) ([]byte, error) {
	return f.spell(dst, f.number(f.unscaled(v))), nil
}

func (f textDecimal) cover(values span.Set) (spans []span.Span) {
	if !f.canonical || !values.IsPoints() {
		return everything()
	}
	for _, s := range values.Spans() {
		if unscaled := f.firstFrom(s.Start); unscaled.CmpAbs(f.largest) <= 0 {
			spans = append(spans, span.Point(f.spell(nil, f.number(unscaled))))
		}
	}
	return spans
}

func (f textDecimal) shape() shape { return shape{oneForm: f.canonical, spelled: true} }
