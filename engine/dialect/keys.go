package dialect

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

// useExactKeys changes how the stock GROUP BY, DISTINCT, UNION and COUNT(DISTINCT) tell rows
// apart. They run values together, so that ('a,', 'b') is ('a', ',b') and NULL is '<nil>', and
// some ignore collations. It runs last, so other rules see the stock nodes.
func useExactKeys(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	return withExactKeys(ctx, n)
}

func withExactKeys(ctx *sql.Context, root sql.Node) (sql.Node, transform.TreeIdentity, error) {
	return transform.NodeWithOpaque(ctx, root, func(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		n, same, err := transform.OneNodeExpressions(ctx, n, exactKeysInExpression)
		switch node := n.(type) {
		case *plan.GroupBy:
			if slices.ContainsFunc(node.GroupByExprs, func(e sql.Expression) bool { return value.KindOf(e.Type(ctx)).Stringy() }) {
				changed := *node
				changed.GroupByExprs = []sql.Expression{function.Key(ctx, false, node.GroupByExprs...)}
				return &changed, transform.NewTree, err
			}
		case *plan.Distinct:
			return &distinct{plan.UnaryNode{Child: node.Child}}, transform.NewTree, err
		case *plan.SetOp:
			if node.Distinct && node.SetOpType == plan.UnionType && node.Limit == nil && node.Offset == nil {
				all := *node
				all.Distinct = false
				return &distinct{plan.UnaryNode{Child: &all}}, transform.NewTree, err
			}
		}
		return n, same, err
	})
}

func exactKeysInExpression(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	switch e := e.(type) {
	case *plan.Subquery:
		query, same, err := withExactKeys(ctx, e.Query)
		if err == nil && !same {
			return e.WithQuery(query), same, nil
		}
		return e, transform.SameTree, err
	case *aggregation.CountDistinct:
		return aggregation.NewCountDistinct(function.Key(ctx, true, e.Children()...)).WithId(e.Id()), transform.NewTree, nil
	}
	return e, transform.SameTree, nil
}

// distinct passes on the first of each set of equal rows.
type distinct struct{ plan.UnaryNode }

var _ sql.ExecBuilderNode = (*distinct)(nil)

func (d *distinct) IsReadOnly() bool { return d.Child.IsReadOnly() }

func (d *distinct) String() string { return plan.NewDistinct(d.Child).String() }

func (d *distinct) Describe(ctx *sql.Context, options sql.DescribeOptions) string {
	return sql.Describe(ctx, plan.NewDistinct(d.Child), options)
}

func (d *distinct) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &distinct{plan.UnaryNode{Child: children[0]}}, nil
}

func (d *distinct) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (sql.RowIter, error) {
	rows, err := b.Build(ctx, d.Child, outer)
	iter := &distinctIter{RowIter: rows, seen: map[string]struct{}{}}
	for _, column := range d.Schema(ctx) {
		iter.types = append(iter.types, column.Type)
	}
	return iter, err
}

type distinctIter struct {
	sql.RowIter
	types []sql.Type
	seen  map[string]struct{}
}

func (it *distinctIter) Next(ctx *sql.Context) (sql.Row, error) {
	for {
		row, err := it.RowIter.Next(ctx)
		if err != nil {
			return nil, err
		}
		key, err := value.Key(ctx, row[max(len(row)-len(it.types), 0):], it.types) // after any outer row
		if _, seen := it.seen[key]; !seen || err != nil {
			it.seen[key] = struct{}{}
			return row, err
		}
	}
}
