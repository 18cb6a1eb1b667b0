package span

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
	"strings"
)

// Set is an immutable set of keys. The zero Set holds nothing.
type Set struct {
	spans []Span // sorted, not empty, and with a gap between neighbours
}

// All returns the set of every key.
func All() Set { return Set{[]Span{{}}} }

// Of returns the union of spans, which may overlap and come in any order.
func Of(spans ...Span) Set {
	sorted := slices.DeleteFunc(slices.Clone(spans), Span.Empty)
	slices.SortFunc(sorted, func(a, b Span) int { return bytes.Compare(a.Start, b.Start) })
	merged := sorted[:0]
	for _, s := range sorted {
		last := len(merged) - 1
		switch {
		case last < 0 || len(merged[last].Stop) > 0 && bytes.Compare(merged[last].Stop, s.Start) < 0:
			merged = append(merged, s)
		case compareStops(merged[last].Stop, s.Stop) < 0:
			merged[last].Stop = s.Stop
		}
	}
	return Set{merged}
}

// From returns the keys at or above key.
func From(key []byte) Set { return Set{[]Span{{Start: key}}} }

// Below returns the keys below key. There are none below the empty key.
func Below(key []byte) Set { return From(key).Complement() }

// Union returns the keys in any of the sets.
func Union(sets ...Set) Set {
	var spans []Span
	for _, s := range sets {
		spans = append(spans, s.spans...)
	}
	return Of(spans...)
}

// Spans returns the set's disjoint spans in ascending order. The caller must not change them.
func (s Set) Spans() []Span { return s.spans }

// Empty reports whether s holds no key.
func (s Set) Empty() bool { return len(s.spans) == 0 }

// IsAll reports whether s holds every key.
func (s Set) IsAll() bool {
	return len(s.spans) == 1 && len(s.spans[0].Start) == 0 && len(s.spans[0].Stop) == 0
}

// IsPoints reports whether every span of s is a single key.
func (s Set) IsPoints() bool {
	return !slices.ContainsFunc(s.spans, func(one Span) bool { return !one.IsPoint() })
}

// Hull returns the smallest span that covers s, which must not be Empty.
func (s Set) Hull() Span { return Span{s.spans[0].Start, s.spans[len(s.spans)-1].Stop} }

// Contains reports whether key is in s.
func (s Set) Contains(key []byte) bool {
	rest := s.endingAfter(key)
	return len(rest) > 0 && bytes.Compare(rest[0].Start, key) <= 0
}

func (s Set) endingAfter(key []byte) []Span {
	return s.spans[sort.Search(len(s.spans), func(i int) bool { return s.spans[i].endsAfter(key) }):]
}

// Intersect returns the keys in both sets.
func (s Set) Intersect(other Set) Set {
	if len(s.spans) > len(other.spans) {
		s, other = other, s
	}
	var common []Span
	for _, few := range s.spans {
		rest := other.endingAfter(few.Start)
		met := rest[:sort.Search(len(rest), func(i int) bool { return !few.endsAfter(rest[i].Start) })]
		common = slices.Grow(common, len(met))
		for _, many := range met {
			common = append(common, few.Intersect(many))
		}
	}
	return Set{common}
}

// Complement returns the keys that are not in s.
func (s Set) Complement() Set {
	var gaps []Span
	var from []byte
	for _, one := range s.spans {
		if len(one.Start) > 0 {
			gaps = append(gaps, Span{from, one.Start})
		}
		if from = one.Stop; len(from) == 0 {
			return Set{gaps}
		}
	}
	return Set{append(gaps, Span{Start: from})}
}

// String prints the first few spans, or "all" or "none".
func (s Set) String() string {
	const shown = 6
	switch {
	case s.Empty():
		return "none"
	case s.IsAll():
		return "all"
	}
	var parts []string
	for _, one := range s.spans[:min(shown, len(s.spans))] {
		parts = append(parts, one.String())
	}
	if more := len(s.spans) - shown; more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(parts, " ")
}
