package budget

import (
	"math"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/iters"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/rowexec"

	"github.com/hsqld/hsqld/internal/usage"
)

// Build runs a node that holds rows, and returns nil for any other.
func Build(ctx *sql.Context, b *rowexec.BaseBuilder, n sql.Node, outer sql.Row) (sql.RowIter, error) {
	switch n := n.(type) {
	case *plan.GroupBy:
		return groupBy(ctx, b, n, outer)
	case *plan.Sort:
		sort := *n
		sort.Child = held(n.Child, Row)
		return stockRows(ctx, b, &sort, outer)
	case *plan.TopN:
		return topN(ctx, b, *n, outer)
	case *plan.Window:
		window := *n
		window.Child = held(n.Child, func(row sql.Row) int { return 3*Row(row) + entryBytes*len(n.SelectExprs) })
		return stockRows(ctx, b, &window, outer)
	case *plan.JSONTable:
		table := *n
		table.DataExpr = Parsing(ctx, n.DataExpr)
		return stockRows(ctx, b, &table, outer)
	case *plan.SetOp:
		return setOp(ctx, b, n, outer)
	case *plan.Distinct:
		return stockOutput(ctx, b, n, outer, meter{weigh: entry})
	case *plan.RecursiveCte:
		return stockOutput(ctx, b, n, outer, meter{weigh: hashedRow})
	case *plan.HashLookup:
		if n.Lookup == nil {
			return stockOutput(ctx, b, n, outer, meter{weigh: hashedRow, keep: keptBy(n)})
		}
	case *plan.CachedResults:
		if !n.IsFinalized() {
			return stockOutput(ctx, b, n, outer, meter{weigh: Row, keep: keptBy(n)})
		}
	case *plan.JoinNode:
		if n.Op.IsFullOuter() { // it remembers the rows that have matched
			return stockOutput(ctx, b, n, outer, meter{weigh: entry})
		}
	}
	return nil, nil
}

func entry(sql.Row) int         { return entryBytes }
func hashedRow(row sql.Row) int { return Row(row) + 2*entryBytes }

func topN(ctx *sql.Context, b *rowexec.BaseBuilder, n plan.TopN, outer sql.Row) (sql.RowIter, error) {
	limit, err := iters.GetInt64Value(ctx, n.Limit)
	if err != nil {
		return nil, err
	}
	n.Child = held(n.Child, firstRows(limit))
	return stockRows(ctx, b, &n, outer)
}

// firstRows weighs a heap of limit rows by the first that enter it.
func firstRows(limit int64) func(sql.Row) int {
	return func(row sql.Row) int {
		if limit--; limit < 0 {
			return 0
		}
		return Row(row)
	}
}

func setOp(ctx *sql.Context, b *rowexec.BaseBuilder, n *plan.SetOp, outer sql.Row) (_ sql.RowIter, err error) {
	hashes, sorts := n.Distinct || n.SetOpType != plan.UnionType, len(n.SortConditions) > 0
	if !hashes && !sorts {
		return nil, nil
	}
	var sorted int64
	if sorts {
		sorted = math.MaxInt64
	}
	if sorts && n.Limit != nil {
		if sorted, err = iters.GetInt64Value(ctx, n.Limit); err != nil {
			return nil, err
		}
	}
	heap := firstRows(sorted)
	weigh := heap
	if hashes {
		weigh = func(row sql.Row) int { return heap(row) + entryBytes }
	}
	// The engine closes a side at its end, while its rows are still held.
	hold := new(usage.From(ctx).Hold())
	side := func(n sql.Node) sql.Node {
		return &input{plan.UnaryNode{Child: n}, meter{weigh: weigh, shared: hold}}
	}
	metered, err := n.WithChildren(ctx, side(n.Left()), side(n.Right()))
	if err != nil {
		return nil, err
	}
	return stockOutput(ctx, b, metered, outer, meter{weigh: func(sql.Row) int { return 0 }, shared: hold, releases: true})
}

// stockRows has the engine run a node in its own way.
func stockRows(ctx *sql.Context, b *rowexec.BaseBuilder, n sql.Node, outer sql.Row) (sql.RowIter, error) {
	inner := *b
	inner.PriorityBuilder = &afterFirst{NodeExecBuilder: b.PriorityBuilder}
	return inner.Build(ctx, n, outer)
}

// afterFirst declines the first node, and passes on those below it.
type afterFirst struct {
	sql.NodeExecBuilder
	begun bool
}

func (a *afterFirst) Build(ctx *sql.Context, n sql.Node, outer sql.Row) (sql.RowIter, error) {
	if !a.begun {
		a.begun = true
		return nil, nil
	}
	return a.NodeExecBuilder.Build(ctx, n, outer)
}

// stockOutput runs a node that keeps something for each row that it returns.
func stockOutput(ctx *sql.Context, b *rowexec.BaseBuilder, n sql.Node, outer sql.Row, m meter) (sql.RowIter, error) {
	rows, err := stockRows(ctx, b, n, outer)
	if err != nil {
		return nil, err
	}
	return m.over(ctx, rows), nil
}
