package dialect

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/engine/stock"
)

// splitSetOp gives each step of a UNION, INTERSECT or EXCEPT a node of its own. The stock node
// merges rows that differ, and skips its OFFSET before it sorts.
func splitSetOp(op *plan.SetOp) sql.Node {
	bare := *op
	bare.Distinct, bare.SortConditions, bare.Limit, bare.Offset = false, nil, nil, nil
	var n sql.Node = &bare
	if op.SetOpType != plan.UnionType {
		n = &matching{plan.NewSetOp(op.SetOpType, op.Left(), op.Right(), op.Distinct, nil, nil, nil)}
	}
	if op.Distinct {
		n = &distinct{plan.UnaryNode{Child: n}}
	}
	switch sorts := len(op.SortConditions) > 0; {
	case sorts && op.Limit != nil && op.Offset != nil:
		n = plan.NewTopN(op.SortConditions, expression.NewPlus(op.Limit, op.Offset), n)
	case sorts && op.Limit != nil:
		n = plan.NewTopN(op.SortConditions, op.Limit, n)
	case sorts:
		n = plan.NewSort(op.SortConditions, n)
	}
	if op.Offset != nil {
		n = plan.NewOffset(op.Offset, n)
	}
	if op.Limit != nil {
		n = plan.NewLimit(op.Limit, n)
	}
	return n
}

// matching is INTERSECT or EXCEPT. It holds the right side's rows by their keys.
type matching struct{ op *plan.SetOp }

var _ sql.ExecBuilderNode = (*matching)(nil)

func (m *matching) Resolved() bool                     { return true }
func (m *matching) IsReadOnly() bool                   { return true }
func (m *matching) String() string                     { return m.op.String() }
func (m *matching) Schema(ctx *sql.Context) sql.Schema { return m.op.Schema(ctx) }
func (m *matching) Children() []sql.Node               { return m.op.Children() }

func (m *matching) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &matching{plan.NewSetOp(m.op.SetOpType, children[0], children[1], m.op.Distinct, nil, nil, nil)}, nil
}

func (m *matching) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (_ sql.RowIter, err error) {
	it := &matchingIter{keyedRows: newKeyedRows(ctx, m), op: m.op}
	if it.RowIter, err = b.Build(ctx, m.op.Right(), outer); err != nil {
		return nil, err
	}
	if err = cmp.Or(it.countAll(ctx), it.RowIter.Close(ctx)); err == nil {
		it.RowIter, err = b.Build(ctx, m.op.Left(), outer)
	}
	if err != nil {
		it.hold.Release()
		return nil, err
	}
	return it, nil
}

type matchingIter struct {
	keyedRows
	op *plan.SetOp
}

func (it *matchingIter) countAll(ctx *sql.Context) error {
	for {
		_, key, err := it.next(ctx)
		if stock.IsEnd(err) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := it.count(key); err != nil {
			return err
		}
	}
}

func (it *matchingIter) Next(ctx *sql.Context) (sql.Row, error) {
	for {
		row, key, err := it.next(ctx)
		if err != nil {
			return nil, err
		}
		matched := it.seen[key] > 0
		if matched && !it.op.Distinct { // with ALL, a row on the right matches only one
			it.seen[key]--
		}
		if matched == (it.op.SetOpType == plan.IntersectType) {
			return row, nil
		}
	}
}
