package budget

import (
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/internal/usage"
)

// bufferBytes is about what one aggregate takes for one group, beside the value that it keeps.
const bufferBytes = 160

// groupBy runs a GROUP BY over the engine's own aggregates. The stock iterator cannot be charged
// for its groups, and it hangs for good if an aggregate fails while many rows are still to come.
func groupBy(ctx *sql.Context, b sql.NodeExecBuilder, n *plan.GroupBy, outer sql.Row) (sql.RowIter, error) {
	if len(n.GroupByExprs) == 0 && !slices.ContainsFunc(n.SelectDeps, readsEveryRow) {
		return nil, nil
	}
	rows, err := b.Build(ctx, n.Child, outer)
	if err != nil {
		return nil, err
	}
	g := &groups{RowIter: rows, by: newSpeller(ctx, n.GroupByExprs), hold: usage.From(ctx).Hold()}
	for i, e := range n.SelectDeps {
		aggregate, ok := e.(sql.Aggregation)
		if !ok {
			aggregate = aggregation.NewFirst(e)
		}
		g.aggregates = append(g.aggregates, aggregate)
		if grows := growthOf(ctx, aggregate); grows != nil {
			g.growing = append(g.growing, growing{i, grows})
		}
	}
	return g, nil
}

func readsEveryRow(e sql.Expression) bool {
	_, aggregates := e.(sql.Aggregation)
	_, anyValue := e.(*aggregation.AnyValue)
	return aggregates && !anyValue
}

// groups gives its rows in the order in which it met their keys.
type groups struct {
	sql.RowIter
	by         speller
	aggregates []sql.Aggregation
	growing    []growing

	keys    vector.KeySet
	buffers []sql.AggregationBuffer // by group, then by aggregate
	bytes   int                     // of the buffers
	hold    usage.Hold
	read    bool
	next    int
}

type growing struct {
	aggregate int
	by        growth
}

func (g *groups) Next(ctx *sql.Context) (_ sql.Row, err error) {
	if !g.read {
		g.read = true
		if err := g.readAll(ctx); err != nil {
			return nil, err
		}
	}
	if g.next == g.keys.Len() {
		return nil, io.EOF
	}
	row := make(sql.Row, len(g.aggregates))
	for i, buffer := range g.buffersOf(int32(g.next)) {
		if row[i], err = buffer.Eval(ctx); err != nil {
			return nil, err
		}
	}
	g.next++
	return row, nil
}

func (g *groups) buffersOf(group int32) []sql.AggregationBuffer {
	return g.buffers[int(group)*len(g.aggregates):][:len(g.aggregates)]
}

func (g *groups) readAll(ctx *sql.Context) (err error) {
	if len(g.by.expressions) == 0 {
		_, err = g.find(ctx, nil)
	}
	for err == nil {
		var row sql.Row
		if row, err = g.RowIter.Next(ctx); stock.IsEnd(err) {
			return nil
		} else if err == nil {
			err = g.add(ctx, row)
		}
	}
	return err
}

func (g *groups) add(ctx *sql.Context, row sql.Row) (err error) {
	var group int32
	if len(g.by.expressions) > 0 {
		if group, err = g.find(ctx, row); err != nil {
			return err
		}
	}
	buffers := g.buffersOf(group)
	for _, buffer := range buffers {
		if err := buffer.Update(ctx, row); err != nil {
			return err
		}
	}
	for _, grows := range g.growing {
		bytes, err := grows.by(ctx, group, buffers[grows.aggregate], row)
		if err == nil {
			err = g.grow(bytes)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// find returns a row's group, which it makes if it is new.
func (g *groups) find(ctx *sql.Context, row sql.Row) (int32, error) {
	key, err := g.by.spell(ctx, nil, row)
	if err != nil {
		return 0, err
	}
	group, added := g.keys.Add(key)
	if !added {
		return group, nil
	}
	for _, aggregate := range g.aggregates {
		buffer, err := aggregate.NewBuffer(ctx)
		if err != nil {
			return 0, err
		}
		g.buffers = append(g.buffers, buffer)
	}
	return group, g.grow(bufferBytes*len(g.aggregates) + Row(row))
}

func (g *groups) grow(bytes int) error {
	g.bytes += bytes
	return g.hold.Set(g.bytes + g.keys.Size())
}

func (g *groups) Close(ctx *sql.Context) error {
	for _, buffer := range g.buffers {
		buffer.Dispose(ctx)
	}
	g.buffers, g.keys, g.next, g.read = nil, vector.KeySet{}, 0, true
	g.hold.Release()
	return g.RowIter.Close(ctx)
}

// speller gives equal keys to the rows in which some expressions are not distinct.
type speller struct {
	expressions []sql.Expression
	types       []sql.Type
	key         []byte
}

func newSpeller(ctx *sql.Context, expressions []sql.Expression) speller {
	s := speller{expressions: expressions}
	for _, e := range expressions {
		s.types = append(s.types, e.Type(ctx))
	}
	return s
}

// spell returns a key that is valid until the next call.
func (s *speller) spell(ctx *sql.Context, prefix []byte, row sql.Row) ([]byte, error) {
	s.key = append(s.key[:0], prefix...)
	for i, e := range s.expressions {
		v, err := e.Eval(ctx, row)
		if err == nil {
			s.key, err = value.AppendKey(ctx, s.key, v, s.types[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return s.key, nil
}
