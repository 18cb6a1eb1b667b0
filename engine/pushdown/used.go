package pushdown

import (
	"maps"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// mentions is a set of columns, by id and by name in lower case, since the engine finds them by either.
// The nil set holds every column.
type mentions map[any]bool

// markUsed tells each scan below n which of its outputs are read, given those of n that are.
// The engine's own pruning gives up at HAVING, at semi joins and at any subquery.
func markUsed(ctx *sql.Context, n sql.Node, wanted mentions) {
	switch n := n.(type) {
	case *scanNode:
		n.state.used = nil
		for i := 0; wanted != nil && i < len(n.schema); i++ {
			n.state.used = append(n.state.used, wanted.holds(n.shape, i))
		}
		return
	case *joinNode:
		wanted = n.wantedBelow(ctx, wanted)
	case *aheadNode:
	case *plan.Project, *plan.GroupBy, *plan.Window:
		wanted = mentions{}
		wanted.addNode(ctx, n)
	case *plan.Filter, *plan.Having, *plan.Sort, *plan.TopN, *plan.Limit, *plan.Offset, *plan.HashLookup, *plan.CachedResults:
		wanted = maps.Clone(wanted)
		wanted.addNode(ctx, n)
	case *plan.JoinNode:
		wanted = maps.Clone(wanted)
		wanted.addTree(ctx, n) // one side may read the other
	case *plan.SubqueryAlias:
		wanted = wanted.inside(ctx, n)
	default:
		wanted = nil
	}
	for _, child := range n.Children() {
		markUsed(ctx, child, wanted)
	}
	eachExpression(ctx, n, func(e sql.Expression) {
		if subquery, ok := e.(*plan.Subquery); ok {
			markUsed(ctx, subquery.Query, nil)
		}
	})
}

func (m mentions) holds(s shape, column int) bool {
	return m == nil || m[s.ids[column]] || m[strings.ToLower(s.schema[column].Name)]
}

func (m mentions) add(s shape, column int) {
	m[s.ids[column]], m[strings.ToLower(s.schema[column].Name)] = true, true
}

// inside returns the columns of a derived table's query that stand for those of m.
func (m mentions) inside(ctx *sql.Context, derived *plan.SubqueryAlias) mentions {
	ids, outer, inner := columnIDs(derived.Columns()), derived.Schema(ctx), derived.Child.Schema(ctx)
	if m == nil || len(ids) != len(inner) {
		return nil
	}
	wanted := mentions{}
	for i, column := range inner {
		if m[ids[i]] || m[strings.ToLower(outer[i].Name)] {
			wanted[strings.ToLower(column.Name)] = true
		}
	}
	return wanted
}

func (m mentions) addNode(ctx *sql.Context, n sql.Node) {
	if m == nil {
		return
	}
	eachExpression(ctx, n, func(e sql.Expression) {
		switch e := e.(type) {
		case *expression.GetField:
			m[e.Id()], m[strings.ToLower(e.Name())] = true, true
		case *plan.Subquery:
			m.addTree(ctx, e.Query)
		}
	})
}

func (m mentions) addTree(ctx *sql.Context, n sql.Node) {
	m.addNode(ctx, n)
	for _, child := range n.Children() {
		m.addTree(ctx, child)
	}
}

// eachExpression visits every part of a node's own expressions.
func eachExpression(ctx *sql.Context, n sql.Node, visit func(sql.Expression)) {
	if holder, ok := n.(sql.Expressioner); ok {
		for _, e := range holder.Expressions() {
			transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool {
				visit(part)
				return false
			})
		}
	}
}
