package codec

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// signing is how a big-endian integer keeps its sign.
type signing uint8

const (
	twosComplement signing = iota
	flippedSign            // the top bit is inverted, so that bytes sort as values do
	unsigned
	nonNegative // unsigned, with the top bit clear
)

// integer is a big-endian integer of 1, 2, 4 or 8 bytes.
type integer struct {
	size     int
	flip     uint64    // xor with the stored number gives its distance from the smallest one
	stored   WordRange // the words that the bytes can stand for
	valid    WordRange
	signing  signing
	errRange error
}

func newInteger(t Type, sign signing) *integer {
	storage := t
	switch {
	case t.Kind == Bool:
		storage = Type{Kind: Int, Size: 1}
	case t.Size == 3: // Java has no three-byte integer
		storage.Size = 4
	}
	f := &integer{size: storage.Size, stored: storage.words(), valid: t.words(), signing: sign, errRange: t.rangeError()}
	switch sign {
	case twosComplement:
		f.flip = 1 << (8*f.size - 1)
	case nonNegative:
		f.valid.High = min(f.valid.High, f.stored.High>>1)
		f.errRange = fmt.Errorf("the number is out of range for %s, which in Phoenix ends at %d; declare a wider or a signed type", t.name(), f.valid.High)
	}
	return f
}

func (f *integer) decode(raw []byte, _ *[]byte) (Value, error) {
	word := readUint(raw) ^ f.flip + f.stored.Low
	if !f.valid.holds(word) {
		return Value{}, f.errRange
	}
	return Value{Word: word}, nil
}

func (f *integer) append(dst []byte, v Value) ([]byte, error) {
	if !f.valid.holds(v.Word) {
		return nil, f.errRange
	}
	return f.appendWord(dst, v.Word), nil
}

func (f *integer) appendWord(dst []byte, word uint64) []byte {
	return appendUint(dst, (word-f.stored.Low)^f.flip, f.size)
}

func (f *integer) cover(values span.Set) (spans []span.Span) {
	for r := range wordsWithin(values, f.stored) {
		if f.signing == twosComplement && r.Low < signBit && r.High >= signBit {
			spans = append(spans, between(f.appendWord(nil, r.Low), f.appendWord(nil, signBit-1)))
			r.Low = signBit
		}
		spans = append(spans, between(f.appendWord(nil, r.Low), f.appendWord(nil, r.High)))
	}
	return spans
}

func (f *integer) shape() shape {
	s := shape{width: f.size, runs: oneRun(), oneForm: true}
	if f.signing == twosComplement {
		s.runs = []Run{wordRun(0, signBit-1, false), wordRun(signBit, math.MaxUint64, false)}
	}
	return s
}

// readUint reads 1, 2, 4 or 8 bytes.
func readUint(raw []byte) uint64 {
	switch len(raw) {
	case 8:
		return binary.BigEndian.Uint64(raw)
	case 4:
		return uint64(binary.BigEndian.Uint32(raw))
	case 2:
		return uint64(binary.BigEndian.Uint16(raw))
	}
	return uint64(raw[0])
}

func appendUint(dst []byte, n uint64, size int) []byte {
	var all [8]byte
	binary.BigEndian.PutUint64(all[:], n)
	return append(dst, all[8-size:]...)
}

// byteBool is one byte, and true unless that is zero.
type byteBool struct{}

func (byteBool) decode(raw []byte, _ *[]byte) (Value, error) {
	return IntValue(int64(min(raw[0], 1))), nil
}

func (byteBool) append(dst []byte, v Value) ([]byte, error) {
	return append(dst, byte(0xFF*v.Int())), nil
}

func (byteBool) cover(values span.Set) (spans []span.Span) {
	for r := range wordsWithin(values, intRange(0, 1)) {
		low, high := r.ints()
		spans = append(spans, between([]byte{byte(low)}, []byte{byte(0xFF * high)}))
	}
	return spans
}

func (byteBool) shape() shape { return shape{width: 1, runs: oneRun()} }
