package pushdown

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/dialect"
	"github.com/hsqld/hsqld/engine/vector"
)

// These accumulators work on the SQL engine's own values, for expressions and collated text.

// boxedTotals is SUM or AVG.
type boxedTotals struct {
	ctx    *sql.Context
	column int
	totals []*dialect.Total
}

func (t *boxedTotals) Grow(groups int) {
	for len(t.totals) < groups {
		t.totals = append(t.totals, new(dialect.Total))
	}
}

func (t *boxedTotals) Add(b vector.Batch, rows, groups []int32) error {
	column, err := b.Column(t.column, rows)
	for i := 0; err == nil && i < len(rows); i++ {
		if v := column.Boxed[rows[i]]; v != nil {
			err = t.totals[groups[i]].Add(t.ctx, v)
		}
	}
	return err
}

func (t *boxedTotals) Merge(other vector.Accumulator, into []int32) error {
	for id, total := range other.(*boxedTotals).totals {
		t.totals[into[id]].Merge(total)
	}
	return nil
}

// boxedChoice keeps each group's least value if sign is -1, its greatest if sign is +1, and its
// first if sign is 0. Of values that compare equal, the first in scan order wins.
type boxedChoice struct {
	ctx    *sql.Context
	column int
	task   int
	typ    sql.Type
	sign   int
	chosen []choice
}

type choice struct {
	value any
	task  int32
	made  bool
}

func (c *boxedChoice) Grow(groups int) { c.chosen = vector.Grow(c.chosen, groups) }

func (c *boxedChoice) Add(b vector.Batch, rows, groups []int32) error {
	if c.sign == 0 {
		return c.addFirsts(b, rows, groups)
	}
	column, err := b.Column(c.column, rows)
	for i := 0; err == nil && i < len(rows); i++ {
		v := column.Boxed[rows[i]]
		err = c.offer(&c.chosen[groups[i]], choice{v, int32(c.task), v != nil})
	}
	return err
}

// addFirsts evaluates only the rows that open a group.
func (c *boxedChoice) addFirsts(b vector.Batch, rows, groups []int32) error {
	for i, group := range groups {
		if !c.chosen[group].made {
			column, err := b.Column(c.column, rows[i:i+1])
			if err != nil {
				return err
			}
			c.chosen[group] = choice{column.Boxed[rows[i]], int32(c.task), true}
		}
	}
	return nil
}

func (c *boxedChoice) offer(best *choice, candidate choice) (err error) {
	sign := 0
	if best.made && candidate.made && c.sign != 0 {
		sign, err = c.typ.Compare(c.ctx, candidate.value, best.value)
	}
	if candidate.made && (!best.made || sign*c.sign > 0 || sign == 0 && candidate.task < best.task) {
		*best = candidate
	}
	return err
}

func (c *boxedChoice) Merge(other vector.Accumulator, into []int32) error {
	for id, candidate := range other.(*boxedChoice).chosen {
		if err := c.offer(&c.chosen[into[id]], candidate); err != nil {
			return err
		}
	}
	return nil
}
