package pushdown

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
)

// aheadNode passes on the rows of its child, a chunk at a time. First it tells the correlated
// subqueries of the node above which rows are coming, so that each reads HBase once for them all.
type aheadNode struct {
	plan.UnaryNode
	batches []*batch
}

// passesRows reports whether a node gives some of its child's rows, each on its own merits.
func passesRows(n sql.Node) bool {
	switch n.(type) {
	case *plan.Filter, *aheadNode:
		return true
	}
	return false
}

// lookAhead puts an aheadNode below a node that evaluates correlated subqueries as its rows come.
func (p planner) lookAhead(n sql.Node, err error) (sql.Node, error) {
	if err != nil || p.off {
		return n, err
	}
	var correlated []sql.Node
	switch n := n.(type) {
	case *plan.JoinNode:
		if n.Op.IsLateral() {
			correlated = append(correlated, n.Right())
		}
	case *plan.Filter, *plan.Having, *plan.Project, *plan.GroupBy:
		eachExpression(p.ctx, n, func(e sql.Expression) {
			if subquery, ok := e.(*plan.Subquery); ok && !subquery.Correlated().Empty() {
				correlated = append(correlated, subquery.Query)
			}
		})
	}
	if len(correlated) == 0 {
		return n, nil
	}
	ahead := &aheadNode{UnaryNode: plan.UnaryNode{Child: n.Children()[0]}}
	for _, query := range correlated {
		ahead.addBatches(p.ctx, query)
	}
	if len(ahead.batches) == 0 {
		return n, nil
	}
	return n.WithChildren(p.ctx, append([]sql.Node{ahead}, n.Children()[1:]...)...)
}

func (a *aheadNode) addBatches(ctx *sql.Context, n sql.Node) {
	var b *batch
	switch n := n.(type) {
	case *scanNode:
		b = newBatch(ctx, shapeOf(ctx, a.Child), n, nil)
	case *aggregateNode:
		b = newBatch(ctx, shapeOf(ctx, a.Child), n.input, n)
	}
	if b != nil {
		b.scan.state.batch, a.batches = b, append(a.batches, b)
	}
	for _, child := range n.Children() {
		a.addBatches(ctx, child)
	}
}

func (a *aheadNode) IsReadOnly() bool { return a.Child.IsReadOnly() }
func (a *aheadNode) String() string   { return a.Child.String() }

func (a *aheadNode) Describe(ctx *sql.Context, options sql.DescribeOptions) string {
	return sql.Describe(ctx, a.Child, options)
}

func (a *aheadNode) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &aheadNode{plan.UnaryNode{Child: children[0]}, a.batches}, nil
}

func (a *aheadNode) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (sql.RowIter, error) {
	rows, err := b.Build(ctx, a.Child, outer)
	return &aheadIter{RowIter: rows, batches: a.batches, chunk: firstChunk}, err
}

type aheadIter struct {
	sql.RowIter
	batches []*batch
	chunk   int
	rows    []sql.Row
	err     error // comes after rows
}

func (it *aheadIter) Next(ctx *sql.Context) (sql.Row, error) {
	if len(it.rows) == 0 {
		for it.err == nil && len(it.rows) < it.chunk {
			var row sql.Row
			if row, it.err = it.RowIter.Next(ctx); it.err == nil {
				it.rows = append(it.rows, row)
			}
		}
		if len(it.rows) == 0 {
			return nil, it.err
		}
		for _, b := range it.batches {
			b.coming = it.rows
		}
		it.chunk = min(4*it.chunk, largestChunk)
	}
	row := it.rows[0]
	it.rows = it.rows[1:]
	return row, nil
}
