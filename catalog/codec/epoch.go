package codec

import (
	"errors"
	"math"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// epochUnits gives the microseconds in one tick of each format.
var epochUnits = map[string]int64{
	"": 1000, FormatMillis: 1000, FormatReverseMillis: 1000, FormatSeconds: second, FormatMicros: 1,
}

var (
	errBefore1970 = errors.New("format=reverse-millis and format=unsigned hold no time before 1970; check the column's format=")
	errFinerTicks = errors.New("the time has more fraction digits than the column's format holds; use format=micros")
)

// epoch is a date or time as a count of ticks since 1970, or since midnight.
type epoch struct {
	checker
	ticks    form
	unit     int64
	most     int64 // more ticks than this overflow as microseconds
	reversed bool
	unsigned bool // ticks is a form of Uint
}

func newEpoch(t Type, ticks form, unit int64, reversed, unsigned bool) *epoch {
	return &epoch{newChecker(t), ticks, unit, math.MaxInt64 / unit, reversed, unsigned}
}

func (f *epoch) decode(raw []byte, arena *[]byte) (Value, error) {
	micros, err := f.read(raw, arena)
	if err == nil {
		err = f.micros(micros)
	}
	if err != nil {
		return Value{}, err
	}
	return IntValue(micros), nil
}

func (f *epoch) read(raw []byte, arena *[]byte) (micros int64, err error) {
	count, err := f.ticks.decode(raw, arena)
	if err != nil {
		return 0, err
	}
	ticks := count.Int()
	switch {
	case f.unsigned:
		ticks = int64(count.Word)
	case f.reversed && ticks < 0:
		return 0, errBefore1970
	case f.reversed:
		ticks = math.MaxInt64 - ticks
	}
	if ticks > f.most || ticks < -f.most {
		return 0, f.errRange
	}
	return ticks * f.unit, nil
}

func (f *epoch) append(dst []byte, v Value) ([]byte, error) {
	switch micros := v.Int(); {
	case micros%f.unit != 0:
		return nil, errFinerTicks
	case micros < f.earliest():
		return nil, errBefore1970
	default:
		return f.ticks.append(dst, Value{Word: f.word(micros / f.unit)})
	}
}

func (f *epoch) earliest() int64 {
	if f.reversed || f.unsigned {
		return 0
	}
	return math.MinInt64
}

// word returns the Word of the number that is stored for ticks.
func (f *epoch) word(ticks int64) uint64 {
	switch {
	case f.unsigned:
		return uint64(ticks)
	case f.reversed:
		return IntValue(math.MaxInt64 - ticks).Word
	}
	return IntValue(ticks).Word
}

// cover leaves open ends open, so that counts in the wrong unit are met and reported.
func (f *epoch) cover(values span.Set) []span.Span {
	var counts []span.Span
	for r := range wordsWithin(values, intRange(f.earliest(), math.MaxInt64)) {
		low, high := r.ints()
		if low != math.MinInt64 {
			low = ceilDiv(low, f.unit)
		}
		if high != math.MaxInt64 {
			high = floorDiv(high, f.unit)
		}
		if low <= high {
			first, last := f.word(low), f.word(high)
			counts = append(counts, WordRange{min(first, last), max(first, last)}.sortKeys())
		}
	}
	return f.ticks.cover(span.Of(counts...))
}

// shape is that of the ticks: their runs part at zero, where those of the microseconds do.
func (f *epoch) shape() shape {
	s := f.ticks.shape()
	if f.reversed && s.runs != nil {
		s.runs = []Run{{Domain{Values: span.All()}, true}}
	}
	return s
}

func floorDiv(n, unit int64) int64 {
	if n%unit < 0 {
		return n/unit - 1
	}
	return n / unit
}

func ceilDiv(n, unit int64) int64 {
	if n%unit > 0 {
		return n/unit + 1
	}
	return n / unit
}
