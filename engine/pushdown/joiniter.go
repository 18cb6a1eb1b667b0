package pushdown

import (
	"cmp"
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/stock"
)

// Chunks grow, so that a LIMIT costs few lookups and a long join few calls.
const (
	firstChunk    = 256
	largestChunk  = 16 << 10
	maxPushedKeys = 128 << 10 // beyond this, listing them costs more than it saves
)

// joinIter is one run of a join. It starts nothing until its first Next.
type joinIter struct {
	*joinNode
	value.Speller
	builder              sql.NodeExecBuilder
	outer                sql.Row
	conditions, residual []sql.Expression // with the parameters' values

	source sql.RowIter // the held side
	ended  bool        // source has no more rows
	chunk  int
	spent  float64

	table     heldRows
	unmatched int         // held rows
	stream    sql.RowIter // the other side, while it is being read
	row       sql.Row     // the pair that is being looked at
	tests     int
	ready     []sql.Row
	taken     int
}

func (n *joinNode) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (_ sql.RowIter, err error) {
	n.state.runs++
	it := &joinIter{
		joinNode: n, Speller: value.Speller{Equalities: n.equalities}, builder: b, outer: outer, chunk: firstChunk,
		conditions: slices.Clone(n.conditions), residual: slices.Clone(n.residual), row: make(sql.Row, len(n.pair.schema)),
	}
	values := make(sql.Row, len(n.parameters))
	for i := 0; err == nil && i < len(values); i++ {
		values[i], err = n.parameters[i].Eval(ctx, outer)
	}
	for _, exprs := range [...][]sql.Expression{it.conditions, it.residual} {
		for i := 0; err == nil && i < len(exprs); i++ {
			exprs[i], err = withValues(ctx, exprs[i], values)
		}
	}
	if err == nil {
		it.source, err = b.Build(ctx, n.sides[n.held], outer)
	}
	return it, err
}

func (it *joinIter) Next(ctx *sql.Context) (sql.Row, error) {
	for it.taken == len(it.ready) {
		it.ready, it.taken = it.ready[:0], 0
		if err := it.step(ctx); err != nil {
			return nil, err
		}
	}
	it.taken++
	return it.ready[it.taken-1], nil
}

func (it *joinIter) Close(ctx *sql.Context) error {
	it.table.reset(ctx)
	return cmp.Or(closeRows(ctx, &it.stream), closeRows(ctx, &it.source))
}

func closeRows(ctx *sql.Context, rows *sql.RowIter) (err error) {
	if *rows != nil {
		err, *rows = (*rows).Close(ctx), nil
	}
	return err
}

// nextRow returns nil at the end.
func nextRow(ctx *sql.Context, rows sql.RowIter) (sql.Row, error) {
	row, err := rows.Next(ctx)
	switch {
	case stock.IsEnd(err):
		return nil, nil
	case row == nil: // one with no columns
		return sql.Row{}, err
	}
	return row, err
}

func (it *joinIter) step(ctx *sql.Context) error {
	if it.stream == nil && it.ended {
		return io.EOF
	} else if it.stream == nil {
		return it.start(ctx)
	}
	if settled := it.held == leftSide && !it.kind.pairs() && it.unmatched == 0; !settled {
		if row, err := nextRow(ctx, it.stream); err != nil {
			return err
		} else if row != nil {
			it.put(1-it.held, row)
			return it.probe(ctx)
		}
	}
	it.finish()
	it.table.reset(ctx)
	return closeRows(ctx, &it.stream)
}

// put makes a row one side of the pair, and returns it without any outer row before it.
func (it *joinIter) put(side int, row sql.Row) sql.Row {
	from, to := it.placeOf(side)
	row = row[len(row)-(to-from):]
	copy(it.row[from:], row)
	return row
}

// start holds the next chunk, or all that is left, and opens the other side for it.
func (it *joinIter) start(ctx *sql.Context) error {
	it.table.reset(ctx)
	if err := it.hold(ctx, it.chunked); err != nil {
		return err
	}
	cost := float64(it.table.keys.Len()) * lookupCost
	lookUp := it.seeks && it.spent+cost <= max(it.budget, firstChunk*lookupCost)
	if !lookUp || it.needsAll() {
		if err := it.hold(ctx, false); err != nil {
			return err
		}
		// It is no longer a guess how many keys there are.
		lookUp = it.seeks && float64(it.table.keys.Len())*lookupCost <= it.scanCost
	}
	it.unmatched, it.state.peakBytes = len(it.table.rows), max(it.state.peakBytes, it.table.Size())
	it.spent, it.chunk = it.spent+cost, min(4*it.chunk, largestChunk)
	if len(it.table.rows) == 0 && (it.held == leftSide || !it.kind.keepsUnmatched()) {
		return nil
	}
	streamed, err := it.streamed(ctx, lookUp)
	if err != nil {
		return err
	}
	it.state.reads++
	it.stream, err = it.builder.Build(ctx, streamed, it.outer)
	return err
}

// needsAll reports whether a held row's fate depends on rows that have other keys.
func (it *joinIter) needsAll() bool { return it.kind == notInJoin && len(it.table.keyless) > 0 }

func (it *joinIter) hold(ctx *sql.Context, oneChunk bool) error {
	// Of the right side of these joins, it only matters which keys there are.
	onlyKeys := it.held == rightSide && !it.kind.pairs() && len(it.residual) == 0
	for !it.ended && (!oneChunk || len(it.table.rows) < it.chunk) {
		row, err := nextRow(ctx, it.source)
		if it.ended = row == nil; err != nil || it.ended {
			return err
		}
		row = it.put(it.held, row)
		if err := it.Spell(ctx, it.held, it.row); err != nil {
			return err
		}
		mattersWithNull := it.kind == notInJoin || it.held == leftSide && it.kind.keepsUnmatched()
		if it.HasNull && !mattersWithNull || onlyKeys && it.table.has(it.Key) {
			continue
		}
		if err := it.table.add(row, &it.Speller); err != nil {
			return err
		}
	}
	return nil
}

// streamed returns the other side, narrowed to the held keys where that pays.
func (it *joinIter) streamed(ctx *sql.Context, lookUp bool) (sql.Node, error) {
	side, count := it.sides[1-it.held], it.table.keys.Len()
	// A join that runs for each row of an outer query does better to have its scan replayed.
	if it.target == nil || it.needsAll() || count > maxPushedKeys || !lookUp && it.state.runs > 1 {
		return side, nil
	}
	keys := make([]sql.Row, count)
	for i, id := range it.table.first {
		it.put(it.held, it.table.rows[id])
		if err := it.Spell(ctx, it.held, it.row); err != nil {
			return nil, err
		}
		keys[i] = slices.Clone(it.Values)
	}
	if lookUp {
		it.state.lookups += count
	}
	side, _, err := transform.Node(ctx, side, func(_ *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		if found, ok := n.(*scanNode); ok && found.state == it.target.state {
			return found.narrowed(keyList{columns: it.pushed, keys: keys, ranged: !lookUp && count > firstChunk, spansAll: it.whole}), transform.NewTree, nil
		}
		return n, transform.SameTree, nil
	})
	return side, err
}
