package pushdown

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/catalog/mapping"
)

// Consumer is a node of hsqld's own that wants only the rows of its children.
type Consumer interface {
	sql.Node
	ConsumesRows()
}

// Walk visits every node and expression of a plan, those of subqueries too.
func Walk(ctx *sql.Context, n sql.Node, visit func(part any)) {
	visit(n)
	if holder, ok := n.(sql.Expressioner); ok {
		for _, e := range holder.Expressions() {
			WalkExpression(ctx, e, visit)
		}
	}
	for _, child := range n.Children() {
		Walk(ctx, child, visit)
	}
}

// WalkExpression is Walk from an expression.
func WalkExpression(ctx *sql.Context, e sql.Expression, visit func(part any)) {
	if e == nil {
		return
	}
	visit(e)
	if subquery, ok := e.(*plan.Subquery); ok {
		Walk(ctx, subquery.Query, visit)
	}
	for _, child := range e.Children() {
		WalkExpression(ctx, child, visit)
	}
}

// ChangesAnyKey reports whether nothing narrows the keys of the rows that an UPDATE or DELETE looks at.
func ChangesAnyKey(ctx *sql.Context, n sql.Node) (all bool) {
	Walk(ctx, n, func(part any) {
		if n, ok := part.(*scanNode); ok && n.source.Table.Columns[len(n.source.Table.Columns)-1].Role == mapping.RawRow {
			judged := *n
			judged.off = false
			r, err := judged.newRead(ctx, nil)
			all = err != nil || r.Request().Keys.IsAll()
		}
	})
	return all
}
