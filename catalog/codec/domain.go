package codec

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// Domain is the set of values that a predicate allows in one column. The zero Domain allows none.
type Domain struct {
	Values span.Set // of sort keys; it may hold byte strings that are no value of the type
	Null   bool
}

// Anything returns the domain that allows every value and NULL.
func Anything() Domain { return Domain{span.All(), true} }

// Only returns the domain that allows v alone.
func (t Type) Only(v Value) Domain {
	if v.Null {
		return Domain{Null: true}
	}
	return Domain{Values: span.Of(span.Point(t.SortKey(v)))}
}

// Empty reports whether d allows nothing.
func (d Domain) Empty() bool { return !d.Null && d.Values.Empty() }

// Intersect returns what both domains allow.
func (d Domain) Intersect(other Domain) Domain {
	return Domain{d.Values.Intersect(other.Values), d.Null && other.Null}
}

// WordRange holds the words from Low to High, both included.
type WordRange struct{ Low, High uint64 }

func intRange(low, high int64) WordRange { return WordRange{IntValue(low).Word, IntValue(high).Word} }

func (r WordRange) holds(word uint64) bool { return r.Low <= word && word <= r.High }

func (r WordRange) intersect(other WordRange) (common WordRange, ok bool) {
	common = WordRange{max(r.Low, other.Low), min(r.High, other.High)}
	return common, common.Low <= common.High
}

func (r WordRange) ints() (low, high int64) {
	return Value{Word: r.Low}.Int(), Value{Word: r.High}.Int()
}

// sortKeys returns the span of the range's sort keys.
func (r WordRange) sortKeys() span.Span {
	return between(binary.BigEndian.AppendUint64(nil, r.Low), binary.BigEndian.AppendUint64(nil, r.High))
}

var allWords = WordRange{0, math.MaxUint64}

// WordRanges returns, in ascending order, the words whose sort keys are in values.
func WordRanges(values span.Set) []WordRange {
	var ranges []WordRange
	for r := range wordsWithin(values, allWords) {
		if last := len(ranges) - 1; last >= 0 && ranges[last].High+1 == r.Low {
			ranges[last].High = r.High
		} else {
			ranges = append(ranges, r)
		}
	}
	return ranges
}

// wordsWithin yields the words of each span of values. It keeps neighbours apart, so points stay points.
func wordsWithin(values span.Set, limits WordRange) iter.Seq[WordRange] {
	return func(yield func(WordRange) bool) {
		for _, s := range values.Spans() {
			low, ok := firstWordFrom(s.Start)
			if !ok {
				return
			}
			high := uint64(math.MaxUint64)
			if stop, ok := firstWordFrom(s.Stop); ok && len(s.Stop) > 0 {
				if stop <= low {
					continue
				}
				high = stop - 1
			}
			if r, ok := limits.intersect(WordRange{low, high}); ok && !yield(r) {
				return
			}
		}
	}
}

// firstWordFrom returns the smallest word whose sort key is not below key.
func firstWordFrom(key []byte) (word uint64, ok bool) {
	var padded [8]byte
	copy(padded[:], key)
	word = binary.BigEndian.Uint64(padded[:])
	if len(key) <= len(padded) {
		return word, true
	}
	return word + 1, word != math.MaxUint64
}
