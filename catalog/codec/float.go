package codec

import (
	"errors"
	"math"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// floatLayout is how the bits of an IEEE 754 number are stored.
type floatLayout uint8

const (
	rawBits         floatLayout = iota
	positiveBits                // rawBits, for numbers that are not negative
	sortableBits                // the top bit inverted, and the others too if it was set
	sortablePlusOne             // sortableBits plus one
)

var errNegative = errors.New("format=unsigned holds no negative numbers; remove it")

// float is a number of 4 or 8 bytes. Zero has two forms, one of each sign.
type float struct {
	size   int
	layout floatLayout
}

func (f float) sign() uint64 { return 1 << (8*f.size - 1) }

func (f float) decode(raw []byte, _ *[]byte) (Value, error) {
	bits := readUint(raw)
	if f.layout >= sortableBits {
		if f.layout == sortablePlusOne {
			bits--
		}
		if bits&f.sign() == 0 {
			bits = ^bits
		} else {
			bits ^= f.sign()
		}
	}
	n := math.Float64frombits(bits)
	if f.size == 4 {
		n = float64(math.Float32frombits(uint32(bits)))
	}
	switch {
	case !isFinite(n):
		return Value{}, errNotFinite
	case n < 0 && f.layout == positiveBits:
		return Value{}, errNegative
	}
	return FloatValue(n), nil
}

func (f float) append(dst []byte, v Value) ([]byte, error) {
	n := v.Float()
	if n < 0 && f.layout == positiveBits {
		return nil, errNegative
	}
	magnitude, _ := f.magnitude(n)
	return f.appendBits(dst, n < 0, magnitude), nil
}

// magnitude returns the bits of the largest number of f's size that is not above |n|.
func (f float) magnitude(n float64) (bits uint64, exact bool) {
	n = math.Abs(n)
	if f.size == 8 {
		return math.Float64bits(n), true
	}
	nearest := float32(min(n, math.MaxFloat32))
	if bits = uint64(math.Float32bits(nearest)); float64(nearest) > n {
		bits--
	}
	return bits, float64(nearest) == n
}

func (f float) appendBits(dst []byte, negative bool, magnitude uint64) []byte {
	bits := magnitude
	if negative {
		bits |= f.sign()
	}
	if f.layout >= sortableBits {
		if negative {
			bits = ^bits
		} else {
			bits |= f.sign()
		}
	}
	if f.layout == sortablePlusOne {
		bits++
	}
	return appendUint(dst, bits, f.size)
}

func (f float) cover(values span.Set) (spans []span.Span) {
	const negativeZero = signBit - 1 // a word that no value has
	for r := range wordsWithin(values, allWords) {
		if positive, ok := r.intersect(WordRange{signBit, math.MaxUint64}); ok {
			spans = f.coverSide(spans, false, positive.Low-signBit, positive.High-signBit)
		}
		negative, ok := r.intersect(WordRange{0, negativeZero - 1})
		switch {
		case ok && r.holds(signBit):
			spans = f.coverSide(spans, true, 0, negativeZero-negative.Low)
		case ok:
			spans = f.coverSide(spans, true, negativeZero-negative.High, negativeZero-negative.Low)
		case r.holds(signBit):
			spans = f.coverSide(spans, true, 0, 0)
		}
	}
	return spans
}

// coverSide adds the numbers of one sign whose magnitudes, as bits of a float64, run from least to most.
// An open end takes in infinity and NaN, so that they are met and reported.
func (f float) coverSide(spans []span.Span, negative bool, least, most uint64) []span.Span {
	infinity := math.Float64bits(math.Inf(1))
	if least >= infinity {
		return spans
	}
	low, exact := f.magnitude(math.Float64frombits(least))
	if !exact {
		low++
	}
	high := f.sign() - 2 // one more would wrap in sortablePlusOne
	if most < infinity {
		high, _ = f.magnitude(math.Float64frombits(most))
	}
	if low > high {
		return spans
	}
	if negative && f.layout >= sortableBits {
		low, high = high, low
	}
	return append(spans, between(f.appendBits(nil, negative, low), f.appendBits(nil, negative, high)))
}

func (f float) shape() shape {
	if f.layout >= sortableBits {
		return shape{width: f.size, runs: oneRun()}
	}
	// Zero is a run of its own because its negative form lies above every positive number.
	return shape{width: f.size, runs: []Run{
		wordRun(0, signBit-1, true), wordRun(signBit, signBit, false), wordRun(signBit+1, math.MaxUint64, false),
	}}
}
