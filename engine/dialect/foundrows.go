package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
)

// counted sets FOUND_ROWS() for the TopN above it, which is one short under LIMIT 1.
type counted struct{ plan.UnaryNode }

var _ sql.ExecBuilderNode = (*counted)(nil)

func (c *counted) IsReadOnly() bool { return c.Child.IsReadOnly() }
func (c *counted) String() string   { return c.Child.String() }

func (c *counted) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &counted{plan.UnaryNode{Child: children[0]}}, nil
}

func (c *counted) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (sql.RowIter, error) {
	rows, err := b.Build(ctx, c.Child, outer)
	return &countedIter{RowIter: rows}, err
}

type countedIter struct {
	sql.RowIter
	count int64
}

func (it *countedIter) Next(ctx *sql.Context) (sql.Row, error) {
	row, err := it.RowIter.Next(ctx)
	if err == nil {
		it.count++
	}
	return row, err
}

// Close comes after the TopN has stored its own count.
func (it *countedIter) Close(ctx *sql.Context) error {
	ctx.GetLastQueryInfo().FoundRows.Store(it.count)
	return it.RowIter.Close(ctx)
}
