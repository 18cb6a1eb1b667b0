package vector

import (
	"bytes"
	"slices"
	"sort"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// Predicate says for which rows a condition is true: an *In, a Pair, an And, an Or or a Hinted.
// There is no NOT: with NULL about, it is safest to negate at the leaves, before they are built.
type Predicate interface {
	// Keep removes the rows that fail from the list, in place.
	Keep(b Batch, rows []int32) ([]int32, error)
}

// In passes the rows whose value in one column lies in a domain.
type In struct {
	Input
	Domain codec.Domain
	words  []codec.WordRange
	only   []byte // if not nil, the one string in the domain
}

// NewIn returns the predicate "column is in domain".
func NewIn(column Input, domain codec.Domain) *In {
	in := &In{Input: column, Domain: domain}
	if column.IsWord {
		in.words = codec.WordRanges(domain.Values)
	} else if spans := domain.Values.Spans(); len(spans) == 1 && spans[0].IsPoint() {
		in.only = spans[0].Start
	}
	return in
}

// Keep implements Predicate.
func (in *In) Keep(b Batch, rows []int32) ([]int32, error) {
	column, err := b.Column(in.Column, rows)
	if err != nil {
		return nil, err
	}
	kept := rows[:0]
	for _, row := range rows {
		var passes bool
		switch {
		case column.Nulls[row]:
			passes = in.Domain.Null
		case in.IsWord:
			passes = in.holdsWord(column.Words[row])
		case in.only != nil:
			passes = bytes.Equal(in.only, column.Bytes[row])
		default:
			passes = in.Domain.Values.Contains(column.Bytes[row])
		}
		if passes {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

func (in *In) holdsWord(word uint64) bool {
	i := sort.Search(len(in.words), func(i int) bool { return word <= in.words[i].High })
	return i < len(in.words) && in.words[i].Low <= word
}

// And passes the rows that all of its parts pass. Each part sees only what the earlier ones left.
type And []Predicate

// Keep implements Predicate.
func (and And) Keep(b Batch, rows []int32) (_ []int32, err error) {
	for _, part := range and {
		if rows, err = part.Keep(b, rows); err != nil || len(rows) == 0 {
			break
		}
	}
	return rows, err
}

// Or passes the rows that one of its parts passes. Each part sees only what the earlier ones failed.
type Or []Predicate

// Keep implements Predicate.
func (or Or) Keep(b Batch, rows []int32) ([]int32, error) {
	var passed [BatchRows]bool
	undecided := make([]int32, 0, len(rows))
	for _, part := range or {
		undecided = undecided[:0]
		for _, row := range rows {
			if !passed[row] {
				undecided = append(undecided, row)
			}
		}
		kept, err := part.Keep(b, undecided)
		if err != nil {
			return nil, err
		}
		for _, row := range kept {
			passed[row] = true
		}
	}
	return slices.DeleteFunc(rows, func(row int32) bool { return !passed[row] }), nil
}

// Hinted is a predicate with a looser twin, Hint, whose form lets it narrow a scan.
type Hinted struct {
	Predicate
	Hint Predicate // passes every row that Predicate passes; it is never run
}

// AllOf returns the conjunction of parts, flat and with one In for each column.
func AllOf(parts ...Predicate) Predicate { return combine[And](parts, intersectionOf) }

// AnyOf returns the disjunction of parts, flat and with one In for each column.
func AnyOf(parts ...Predicate) Predicate { return combine[Or](parts, UnionOf) }

// UnionOf returns what any of the domains allows.
func UnionOf(domains []codec.Domain) codec.Domain {
	var union codec.Domain
	included := make([]span.Set, len(domains))
	for i, d := range domains {
		included[i], union.Null = d.Values, union.Null || d.Null
	}
	union.Values = span.Union(included...)
	return union
}

// intersectionOf goes through the complements, which sorts once however long the list is.
func intersectionOf(domains []codec.Domain) codec.Domain {
	excluded := make([]codec.Domain, len(domains))
	for i, d := range domains {
		excluded[i] = codec.Domain{Values: d.Values.Complement(), Null: !d.Null}
	}
	union := UnionOf(excluded)
	return codec.Domain{Values: union.Values.Complement(), Null: !union.Null}
}

func combine[List interface {
	And | Or
	Predicate
}](parts []Predicate, join func([]codec.Domain) codec.Domain) Predicate {
	var list List
	domains := map[int][]codec.Domain{}
	for _, part := range parts {
		nested, ok := part.(List)
		if !ok {
			nested = List{part}
		}
		for _, leaf := range nested {
			if in, ok := leaf.(*In); ok {
				if domains[in.Column] = append(domains[in.Column], in.Domain); len(domains[in.Column]) > 1 {
					continue
				}
			}
			list = append(list, leaf)
		}
	}
	for i, leaf := range list {
		if in, ok := leaf.(*In); ok && len(domains[in.Column]) > 1 {
			list[i] = NewIn(in.Input, join(domains[in.Column]))
		}
	}
	if len(list) == 1 {
		return list[0]
	}
	return list
}
