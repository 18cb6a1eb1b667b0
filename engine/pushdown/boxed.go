package pushdown

import (
	"context"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/dialect"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
)

// These accumulators work on the SQL engine's own values, for expressions and collated text.

// boxedTotals is SUM or AVG.
type boxedTotals struct {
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
			err = t.totals[groups[i]].Add(scan.ContextOf(b), v)
		}
	}
	return err
}

func (t *boxedTotals) Merge(other vector.Accumulator, into []int32, _ int) error {
	for id, total := range other.(*boxedTotals).totals {
		t.totals[into[id]].Merge(total)
	}
	return nil
}

func (t *boxedTotals) Size() int {
	const totalSize = 120
	return totalSize * len(t.totals)
}

// boxedChoice keeps each group's least value if sign is -1, its greatest if sign is +1, and its
// first if sign is 0. Of values that compare equal, the first in scan order wins.
type boxedChoice struct {
	column int
	typ    sql.Type
	sign   int
	chosen []choice
	bytes  int // of the values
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
		err = c.offer(&c.chosen[groups[i]], choice{value: v, made: v != nil})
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
			c.chosen[group] = choice{value: column.Boxed[rows[i]], made: true}
			c.bytes += scan.Weigh(c.chosen[group].value)
		}
	}
	return nil
}

func (c *boxedChoice) offer(best *choice, candidate choice) (err error) {
	sign := 0
	if best.made && candidate.made && c.sign != 0 {
		sign, err = c.typ.Compare(context.Background(), candidate.value, best.value)
	}
	if candidate.made && (!best.made || sign*c.sign > 0 || sign == 0 && candidate.task < best.task) {
		c.bytes += scan.Weigh(candidate.value) - scan.Weigh(best.value)
		*best = candidate
	}
	return err
}

func (c *boxedChoice) Merge(other vector.Accumulator, into []int32, task int) error {
	for id, candidate := range other.(*boxedChoice).chosen {
		candidate.task = int32(task)
		if err := c.offer(&c.chosen[into[id]], candidate); err != nil {
			return err
		}
	}
	return nil
}

func (c *boxedChoice) Size() int { return vector.SizeOf(c.chosen) + c.bytes }
