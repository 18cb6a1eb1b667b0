package codec

import (
	"bytes"
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// longestBound is the length beyond which a range's bounds are widened: the work on them is quadratic.
const longestBound = 256

// frame is how a value's bytes are set into a key or a cell.
type frame struct {
	descending bool
	measure    func(raw []byte) int // finds the end of an ascending value; if nil, the terminator does
	terminator []byte               // follows the value
	mayEnd     bool                 // the bytes may end right after the value
}

// stored returns an ascending value's bytes in the frame's direction.
func (f *frame) stored(value []byte) []byte {
	if f.descending {
		value = slices.Clone(value)
		invert(value)
	}
	return value
}

// place appends the spans of the byte strings that start with a framed value of s.
//
// Two values compare as they do when framed, unless one is a prefix of the other. So the bounds
// carry over, but for the values that are prefixes of a bound, which are set right one by one.
func (f *frame) place(spans []span.Span, s span.Span) []span.Span {
	if s.Empty() {
		return spans
	}
	if s.IsPoint() {
		return f.placeOne(spans, s.Start)
	}
	if !f.descending && f.mayEnd && len(f.terminator) == 0 { // nothing is added or changed
		return append(spans, s)
	}
	s = shortened(s, longestBound)
	var inside, outside []span.Span
	if core, ok := f.core(s); ok {
		inside = append(inside, core)
	}
	for _, value := range f.valuesStarting(s.Stop) {
		if s.Contains(value) {
			inside = f.placeOne(inside, value)
		}
	}
	for _, value := range f.valuesStarting(s.Start) {
		outside = f.placeOne(outside, value)
	}
	return append(spans, without(span.Of(inside...), span.Of(outside...)).Spans()...)
}

func (f *frame) core(s span.Span) (core span.Span, ok bool) {
	if !f.descending {
		return s, true
	}
	core = span.Span{Start: span.PrefixEnd(f.stored(s.Stop)), Stop: span.PrefixEnd(f.stored(s.Start))}
	return core, len(s.Stop) == 0 || core.Start != nil
}

// valuesStarting returns the proper prefixes of bound that may be whole values.
func (f *frame) valuesStarting(bound []byte) (values [][]byte) {
	if f.measure != nil {
		if n := f.measure(bound); n >= 0 && n < len(bound) {
			values = append(values, bound[:n])
		}
		return values
	}
	for n := range bound {
		values = append(values, bound[:n])
	}
	return values
}

func (f *frame) placeOne(spans []span.Span, value []byte) []span.Span {
	stored := f.stored(value)
	if !f.canHold(value, stored) {
		return spans
	}
	if f.mayEnd {
		spans = append(spans, span.Point(stored))
	}
	if !f.mayEnd || len(f.terminator) > 0 {
		spans = append(spans, span.Prefix(concat(stored, f.terminator)))
	}
	return spans
}

// canHold reports whether a reader would find the value's end where it is.
func (f *frame) canHold(value, stored []byte) bool {
	if f.measure != nil {
		return f.measure(value) == len(value)
	}
	return !f.endsEarly(stored)
}

// endsEarly reports whether a terminator would be found before the one that follows stored.
func (f *frame) endsEarly(stored []byte) bool {
	switch len(f.terminator) {
	case 0:
		return false
	case 1:
		return bytes.Contains(stored, f.terminator)
	}
	return bytes.Index(concat(stored, f.terminator), f.terminator) < len(stored)
}

// shortened widens s until neither bound is longer than most.
func shortened(s span.Span, most int) span.Span {
	if len(s.Start) > most {
		s.Start = s.Start[:most]
	}
	if len(s.Stop) > most {
		s.Stop = span.PrefixEnd(s.Stop[:most])
	}
	return s
}

// under returns the keys made of prefix and a key of s.
func under(prefix []byte, s span.Span) span.Span {
	switch {
	case len(prefix) == 0:
		return s
	case s.IsPoint():
		return pointOf(prefix, s.Start)
	case len(s.Stop) == 0:
		return span.Span{Start: concat(prefix, s.Start), Stop: span.PrefixEnd(prefix)}
	}
	return span.Span{Start: concat(prefix, s.Start), Stop: concat(prefix, s.Stop)}
}

// pointOf is span.Point of the pieces joined, in one allocation.
func pointOf(pieces ...[]byte) span.Span {
	length := 0
	for _, piece := range pieces {
		length += len(piece)
	}
	key := make([]byte, 0, length+1)
	for _, piece := range pieces {
		key = append(key, piece...)
	}
	return span.Span{Start: key[:length:length], Stop: append(key, 0)}
}

// between returns the span from first to last, both included.
func between(first, last []byte) span.Span { return span.Span{Start: first, Stop: span.After(last)} }

func everything() []span.Span { return span.All().Spans() }

func without(set, unwanted span.Set) span.Set {
	if unwanted.Empty() {
		return set
	}
	return set.Intersect(unwanted.Complement())
}

func concat(a, b []byte) []byte { return slices.Concat(a, b) }
