package scan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/vector"
)

// Top returns the first output.Limit rows in the order of output.Order, which may name any native
// columns. Each task keeps only its own best rows. Rows that tie come in key order.
func (q *Query) Top(output Output) ([]sql.Row, error) {
	seldom := slices.Clone(output.Columns)
	for _, term := range output.Order {
		q.Column(term.Column)
		seldom = slices.DeleteFunc(seldom, func(column int) bool { return column == term.Column })
	}
	defer q.Release()
	best, err := Reduce(q, Reduction[*top]{New: func() *top { return &top{output: output} }, Identity: fmt.Sprint("top", output), Seldom: seldom})
	if err != nil {
		return nil, err
	}
	rows := make([]sql.Row, len(best.rows))
	for i, r := range best.rows {
		rows[i] = r.values.Copy()
	}
	return rows, nil
}

// top holds the best rows so far, in order.
type top struct {
	output Output
	rows   []rankedRow
}

type rankedRow struct {
	row
	task int
}

func (t *top) Add(source vector.Batch, rows []int32) (err error) {
	order := t.output.Order
	columns := make([]*vector.Column, len(order))
	for i, term := range order {
		if columns[i], err = source.Column(term.Column, rows); err != nil {
			return err
		}
	}
	a, b := make([]codec.Value, len(order)), make([]codec.Value, len(order))
	terms := func(into []codec.Value, row int32) []codec.Value {
		for i, column := range columns {
			into[i] = column.Value(row)
		}
		return into
	}
	if len(t.rows) == t.output.Limit {
		worst := t.rows[len(t.rows)-1].terms
		rows = slices.DeleteFunc(rows, func(row int32) bool { return compareTerms(order, terms(a, row), worst) >= 0 })
	}
	if len(rows) > t.output.Limit { // box no more rows than can stay
		slices.SortFunc(rows, func(x, y int32) int { return cmp.Or(compareTerms(order, terms(a, x), terms(b, y)), cmp.Compare(x, y)) })
		rows = rows[:t.output.Limit]
		slices.Sort(rows)
	}
	if len(rows) == 0 {
		return nil
	}
	chunk, err := source.(*batch).materialize(rows, &pass{output: t.output, withTerms: true})
	candidates := make([]rankedRow, len(chunk))
	for i, r := range chunk {
		r.values = r.values.Copy() // so that it does not keep the whole chunk
		candidates[i].row = r
	}
	slices.SortStableFunc(candidates, t.compare)
	t.take(candidates)
	return err
}

func (t *top) compare(a, b rankedRow) int {
	return cmp.Or(compareTerms(t.output.Order, a.terms, b.terms), cmp.Compare(a.task, b.task))
}

// take merges in sorted rows, which lose their ties with those that are here.
func (t *top) take(more []rankedRow) {
	merged, old := make([]rankedRow, 0, min(t.output.Limit, len(t.rows)+len(more))), t.rows
	for len(merged) < cap(merged) {
		if len(old) > 0 && (len(more) == 0 || t.compare(old[0], more[0]) <= 0) {
			merged, old = append(merged, old[0]), old[1:]
		} else {
			merged, more = append(merged, more[0]), more[1:]
		}
	}
	t.rows = merged
}

func (t *top) Merge(other *top, task int) error {
	more := slices.Clone(other.rows)
	for i := range more {
		more[i].task = task
	}
	t.take(more)
	return nil
}

func (t *top) Size() int {
	size := vector.SizeOf(t.rows)
	for _, r := range t.rows {
		size += vector.SizeOf(r.values) + vector.SizeOf(r.terms)
		for _, v := range r.values {
			size += Weigh(v)
		}
		for _, term := range r.terms {
			size += len(term.Bytes)
		}
	}
	return size
}
