package codec

import (
	"bytes"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// The first bytes of OrderedBytes' values. Those of numerics are in orderednumeric.go.
const (
	orderedNull     = 0x05
	orderedInt8     = 0x29 // then int16, int32 and int64
	orderedInt64    = 0x2C
	orderedFloat32  = 0x30
	orderedFloat64  = 0x31
	orderedText     = 0x34
	orderedBlob     = 0x37
	orderedBlobCopy = 0x38
)

var (
	errNotOrdered = errors.New("the bytes are not an OrderedBytes value of this type; check the column's type, encoding= and order=")
	errZeroByte   = errors.New("with encoding=ordered this value ends at a zero byte, so it cannot hold one; use VARBINARY with no format=")
)

func (s Spec) orderedForm() (form, error) {
	switch t := s.Type; t.Kind {
	case Int, Bool:
		body := newInteger(t, flippedSign)
		return &tagged{orderedInt8 + byte(bits.TrailingZeros(uint(body.size))), body}, nil
	case Uint:
		return nil, fmt.Errorf("encoding=ordered has no %s; declare a signed type or DECIMAL", t.name())
	case Float:
		return &tagged{orderedFloat32 + byte(t.Size/8), float{t.Size, sortableBits}}, nil
	case Decimal:
		return orderedNumeric{newDecimals(t)}, nil
	case Text:
		return &tagged{orderedText, terminated{s.stringForm()}}, nil
	}
	switch {
	case s.Format != FormatCopy:
		return &tagged{orderedBlob, &septets{newChecker(s.Type)}}, nil
	case s.Descending:
		return &tagged{orderedBlobCopy, terminated{s.stringForm()}}, nil
	}
	return &tagged{orderedBlobCopy, s.stringForm()}, nil
}

// measureOrdered returns the length of the value that raw starts with, or -1. Each byte is xored with mask.
func measureOrdered(raw []byte, mask byte) int {
	if len(raw) == 0 {
		return -1
	}
	switch tag := raw[0] ^ mask; {
	case tag == orderedNull:
		return 1
	case tag >= orderedInt8 && tag <= orderedInt64:
		return lengthWithin(raw, 1+1<<(tag-orderedInt8))
	case tag == orderedFloat32 || tag == orderedFloat64:
		return lengthWithin(raw, 1+4<<(tag-orderedFloat32))
	case tag == orderedText || tag == orderedBlobCopy:
		return lengthThrough(raw, 1, 0xFF, mask)
	case tag == orderedBlob:
		return lengthThrough(raw, 1, 0x80, mask)
	}
	return measureNumeric(raw, mask)
}

func measureAscending(raw []byte) int { return measureOrdered(raw, 0) }

// lengthThrough returns the length of raw through the first byte, from start on, whose marks equal mask's; or -1.
func lengthThrough(raw []byte, start int, marks, mask byte) int {
	for i := start; i < len(raw); i++ {
		if (raw[i]^mask)&marks == 0 {
			return i + 1
		}
	}
	return -1
}

// tagged is a type byte and then a body.
type tagged struct {
	tag  byte
	body form
}

func (f *tagged) decode(raw []byte, arena *[]byte) (Value, error) {
	if len(raw) == 0 || raw[0] != f.tag {
		return Value{}, errNotOrdered
	}
	return f.body.decode(raw[1:], arena)
}

func (f *tagged) append(dst []byte, v Value) ([]byte, error) {
	return f.body.append(append(dst, f.tag), v)
}

func (f *tagged) cover(values span.Set) (spans []span.Span) {
	for _, s := range f.body.cover(values) {
		spans = append(spans, under([]byte{f.tag}, s))
	}
	return spans
}

func (f *tagged) shape() shape {
	s := f.body.shape()
	switch {
	case s.width > 0:
		s.width++
	case s.measure != nil:
		s.measure = measureAscending
	}
	return s
}

// terminated is a body without zero bytes, and then one.
type terminated struct{ body form }

func (f terminated) decode(raw []byte, arena *[]byte) (Value, error) {
	if end := bytes.IndexByte(raw, 0); end < 0 || end != len(raw)-1 {
		return Value{}, errNotOrdered
	}
	return f.body.decode(raw[:len(raw)-1], arena)
}

func (f terminated) append(dst []byte, v Value) ([]byte, error) {
	out, err := f.body.append(dst, v)
	if err != nil {
		return nil, err
	}
	if slices.Contains(out[len(dst):], 0) {
		return nil, errZeroByte
	}
	return append(out, 0), nil
}

func (f terminated) cover(values span.Set) (spans []span.Span) {
	end := frame{terminator: []byte{0}}
	for _, s := range f.body.cover(values) {
		switch {
		case !s.IsPoint():
			spans = end.place(spans, s)
		case !end.endsEarly(s.Start):
			spans = append(spans, pointOf(s.Start, end.terminator))
		}
	}
	return spans
}

func (f terminated) shape() shape {
	s := f.body.shape()
	s.measure = func(raw []byte) int { return lengthThrough(raw, 0, 0xFF, 0) }
	return s
}

// septets is binary at seven bits a byte, with the top bit set in all bytes but the last.
type septets struct{ checker }

func septetCount(length int) int { return max(1, (8*length+6)/7) }

func (f *septets) decode(raw []byte, arena *[]byte) (Value, error) {
	if lengthThrough(raw, 0, 0x80, 0) != len(raw) {
		return Value{}, errNotOrdered
	}
	start := len(*arena)
	var pending, count uint
	for _, b := range raw {
		if pending, count = pending<<7|uint(b&0x7F), count+7; count >= 8 {
			count -= 8
			*arena = append(*arena, byte(pending>>count))
			pending &= 1<<count - 1
		}
	}
	if pending != 0 || septetCount(len(*arena)-start) != len(raw) {
		*arena = (*arena)[:start]
		return Value{}, errNotOrdered
	}
	return f.finishBinary(arena, start)
}

func (f *septets) append(dst []byte, v Value) ([]byte, error) {
	return appendSeptets(dst, f.typ.stored(v)), nil
}

func appendSeptets(dst, raw []byte) []byte {
	var pending, count uint
	for _, b := range raw {
		for pending, count = pending<<8|uint(b), count+8; count >= 7; count -= 7 {
			dst = append(dst, 0x80|byte(pending>>(count-7)))
		}
	}
	if count > 0 || len(raw) == 0 {
		dst = append(dst, byte(pending<<(7-count)))
	}
	dst[len(dst)-1] &^= 0x80
	return dst
}

func (f *septets) cover(values span.Set) (spans []span.Span) {
	if f.typ.Fixed || !values.IsPoints() {
		return everything()
	}
	for _, s := range values.Spans() {
		spans = append(spans, span.Point(appendSeptets(nil, s.Start)))
	}
	return spans
}

func (f *septets) shape() shape {
	return shape{oneForm: !f.typ.Fixed, measure: func(raw []byte) int { return lengthThrough(raw, 0, 0x80, 0) }}
}
