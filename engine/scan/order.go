package scan

import (
	"errors"
	"slices"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/usage"
)

// maxTied is how many rows with one leading value are sorted in memory before that value is read again on its own.
const maxTied = 1000

// Term is one column of an ORDER BY.
type Term struct {
	Column     int
	Descending bool
}

// CanOrder returns the terms in which the query can deliver its rows so that they are sorted by
// all of terms, or else the reason why it cannot.
func (q *Query) CanOrder(terms []Term) (order []Term, whyNot string) {
	if q.Words != nil {
		return nil, "the rows are split into words"
	}
	for _, term := range terms {
		if q.firstPart(q.Where, order) < 0 { // no two rows tie any more
			break
		}
		if term.Column == Unused || q.Table.Columns[term.Column].Role != mapping.KeyPart {
			return nil, "it is not by key parts alone"
		}
		if column := q.Table.Columns[term.Column]; !column.Native || column.InvalidNull {
			return nil, "the order of " + column.Name + " is not that of its bytes"
		}
		if !slices.ContainsFunc(order, func(t Term) bool { return t.Column == term.Column }) {
			order = append(order, term)
		}
	}
	if open := q.openTerms(q.Where, order); len(open) > 0 && q.runsOf(q.Where, open[0]) == nil {
		return nil, "the key's bytes are not in the order of " + q.Table.Columns[open[0].Column].Name
	}
	return order, ""
}

func (q *Query) isFixed(where vector.Predicate, column int) bool {
	domain := domainOf(where, column)
	if q.Table.Columns[column].Codec.Type().IsWord() {
		words := codec.WordRanges(domain.Values)
		return domain.Null && len(words) == 0 || !domain.Null && len(words) == 1 && words[0].Low == words[0].High
	}
	return domain.Null && domain.Values.Empty() || !domain.Null && len(domain.Values.Spans()) == 1 && domain.Values.IsPoints()
}

// openTerms leaves out the terms in which all rows agree.
func (q *Query) openTerms(where vector.Predicate, terms []Term) []Term {
	return slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return q.isFixed(where, t.Column) })
}

// firstPart returns the first key part whose bytes may differ between rows that tie on the terms, or -1.
func (q *Query) firstPart(where vector.Predicate, tied []Term) int {
	for part, column := range q.Table.KeyColumns {
		sameValue := q.isFixed(where, column) || slices.ContainsFunc(tied, func(t Term) bool { return t.Column == column })
		if !sameValue || !q.Table.Key.OneForm(part) || q.Table.Columns[column].InvalidNull {
			return part
		}
	}
	return -1
}

// runsOf returns the stretches of values to read, one after another, to get rows sorted by term,
// with Descending set where the scan must be reversed. The term's column must be the first in
// which keys differ, after those of earlier; otherwise, or if its bytes have no order, there are none.
func (q *Query) runsOf(where vector.Predicate, term Term, earlier ...Term) []codec.Run {
	part := q.firstPart(where, earlier)
	if part < 0 || q.Table.KeyColumns[part] != term.Column || q.Table.Key.Runs(part) == nil {
		return nil
	}
	runs := []codec.Run{}
	for _, run := range q.Table.Key.Runs(part) {
		if !run.Domain.Intersect(domainOf(where, term.Column)).Empty() {
			runs = append(runs, codec.Run{Domain: run.Domain, Descending: run.Descending != term.Descending})
		}
	}
	if term.Descending {
		slices.Reverse(runs)
	}
	return runs
}

// sorted yields the rows that pass where in the order of output.
func (q *Query) sorted(where vector.Predicate, output Output) func(emit func([]row) error) error {
	output.Order = q.openTerms(where, output.Order)
	return func(emit func([]row) error) error {
		lead := output.Order[0]
		unread := keySpans(q.Table, where)
		for _, run := range q.runsOf(where, lead) {
			inRun := q.restrict(where, lead.Column, run.Domain)
			if err := q.readRun(inRun, run.Descending, output, emit); err != nil {
				return err
			}
			unread = unread.Intersect(keySpans(q.Table, inRun).Complement())
		}
		// Keys that lie in no run are malformed. They are read only so that they are reported.
		rest := pass{where: where, request: q.request(where), output: output}
		rest.request.Keys = unread
		return drain(q.stream(rest), emit)
	}
}

func (q *Query) restrict(where vector.Predicate, column int, domain codec.Domain) vector.Predicate {
	input := vector.Input{Column: column, IsWord: q.Table.Columns[column].Codec.Type().IsWord()}
	return vector.AllOf(where, vector.NewIn(input, domain))
}

var errTooManyTies = errors.New("too many rows share their leading value")

// readRun reads rows that the key's bytes put in the order of the leading term. Where the bytes do
// not also order the later terms (a signed number, say), rows that tie on the first are sorted here.
func (q *Query) readRun(where vector.Predicate, reverse bool, output Output, emit func([]row) error) error {
	lead := output.Order[0]
	for {
		p := pass{where: where, request: q.request(where), output: output}
		p.request.Reverse = reverse
		if q.bytesOrderAll(where, reverse, output.Order) {
			return drain(q.acrossBuckets(p), emit)
		}
		p.withTerms = true
		ties := tieSorter{order: output.Order, emit: emit, bounded: q.runsOf(where, output.Order[1], lead) != nil}
		ties.hold = usage.From(q.ctx).Hold()
		err := drain(q.acrossBuckets(p), ties.add)
		ties.hold.Release()
		if err == nil {
			return ties.flush()
		} else if !errors.Is(err, errTooManyTies) {
			return err
		}
		value, stored := ties.tied[0].terms[0], q.Table.Columns[lead.Column].Codec.Type()
		if err := q.sorted(q.restrict(where, lead.Column, stored.Only(value)), output)(emit); err != nil {
			return err
		}
		where = q.restrict(where, lead.Column, beyond(stored, value, lead.Descending))
	}
}

func (q *Query) bytesOrderAll(where vector.Predicate, reverse bool, order []Term) bool {
	for i := 1; i < len(order); i++ {
		if runs := q.runsOf(where, order[i], order[:i]...); len(runs) != 1 || runs[0].Descending != reverse {
			return false
		}
	}
	return true
}

// beyond returns the values that come after v in an ORDER BY.
func beyond(t codec.Type, v codec.Value, descending bool) codec.Domain {
	switch {
	case v.Null && descending:
		return codec.Domain{}
	case v.Null:
		return codec.Domain{Values: span.All()}
	case descending:
		return codec.Domain{Values: span.Below(t.SortKey(v)), Null: true}
	}
	return codec.Domain{Values: span.From(span.After(t.SortKey(v)))}
}

// tieSorter takes rows in the order of the first term and passes them on in the order of all.
type tieSorter struct {
	order   []Term
	emit    func([]row) error
	bounded bool
	tied    []row
	hold    usage.Hold
}

func (s *tieSorter) add(chunk []row) error {
	for _, r := range chunk {
		if len(s.tied) > 0 && vector.Compare(s.tied[0].terms[0], r.terms[0]) != 0 {
			if err := s.flush(); err != nil {
				return err
			}
		}
		if s.tied = append(s.tied, r); s.bounded && len(s.tied) > maxTied {
			return errTooManyTies
		}
		if err := s.hold.Add(2 * budget.Row(r.values)); err != nil { // its terms are as large
			return err
		}
	}
	return nil
}

func (s *tieSorter) flush() error {
	slices.SortStableFunc(s.tied, func(a, b row) int { return compareTerms(s.order, a.terms, b.terms) })
	sorted := s.tied
	s.tied = nil
	s.hold.Release()
	return s.emit(sorted)
}

func compareTerms(order []Term, a, b []codec.Value) int {
	for i, term := range order {
		if sign := vector.Compare(a[i], b[i]); sign != 0 && term.Descending {
			return -sign
		} else if sign != 0 {
			return sign
		}
	}
	return 0
}

// drain hands every chunk of source to emit, and closes it.
func drain(source chunks, emit func([]row) error) error {
	defer source.Close()
	for {
		chunk, err := source.Next()
		if stock.IsEnd(err) {
			return nil
		}
		if err == nil {
			err = emit(chunk)
		}
		if err != nil {
			return err
		}
	}
}
