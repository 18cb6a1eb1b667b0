package pushdown

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	scalar "github.com/hsqld/hsqld/engine/dialect/function"
)

// where filters a rewritten node by conjuncts whose subqueries have been rewritten. It keeps its shape.
func (p planner) where(n sql.Node, conjuncts ...sql.Expression) (_ sql.Node, err error) {
	var ins, left []sql.Expression
	for _, conjunct := range conjuncts {
		if in, _ := membership(conjunct); in != nil {
			ins = append(ins, conjunct)
		} else if pushed := p.withConstants(n, conjunct); pushed != nil {
			n = pushed
		} else {
			left = append(left, conjunct)
		}
	}
	for _, conjunct := range ins {
		if join := p.membershipJoin(n, conjunct); join == nil {
			left = append(left, conjunct)
		} else if n, err = join, p.plan(join); err != nil {
			return nil, err
		}
	}
	if len(left) == 0 {
		return n, nil
	}
	return p.lookAhead(p.absorb(plan.NewFilter(p.ctx, expression.JoinAnd(left...), n)))
}

// membership returns the IN or NOT IN that a conjunct is, if its subquery need run only once.
func membership(conjunct sql.Expression) (*plan.InSubquery, joinKind) {
	kind := semiJoin
	if not, ok := conjunct.(*expression.Not); ok {
		conjunct, kind = not.Child, notInJoin
	}
	if in, ok := conjunct.(*plan.InSubquery); ok {
		if rows, ok := in.RightChild.(*plan.Subquery); ok && rows.CanCacheResults() {
			return in, kind
		}
	}
	return nil, ""
}

// membershipJoin returns IN or NOT IN as a join, or nil.
func (p planner) membershipJoin(n sql.Node, conjunct sql.Expression) *joinNode {
	in, kind := membership(conjunct)
	join := p.newJoin(kind, n, in.RightChild.(*plan.Subquery).Query)
	left := shapeOf(p.ctx, n).asScan(nil)
	bound, err := p.bind(left, in.LeftChild)
	if err != nil || isConstant(p.ctx, bound) {
		return nil
	}
	parts, ok := bound.(expression.Tuple)
	if !ok {
		parts = expression.Tuple{bound}
	}
	fields := join.pair.asScan(nil).outputs[join.split:]
	if join.parameters = left.parameters; len(parts) != len(fields) {
		return nil
	}
	for i, part := range parts {
		equals, err := scalar.Comparison("=")(p.ctx, part, fields[i])
		if err != nil {
			return nil
		}
		join.addCondition(p.ctx, equals)
	}
	if len(join.equalities) == 0 { // the engine at least hashes
		return nil
	}
	return join
}

// withConstants returns a scan that has taken in a conjunct, or nil. Each subquery that gives one
// value for the whole statement becomes a parameter.
func (p planner) withConstants(n sql.Node, conjunct sql.Expression) *scanNode {
	child, ok := n.(*scanNode)
	if !ok || len(child.order) > 0 || holds[*plan.InSubquery](p.ctx, conjunct) || holds[*plan.ExistsSubquery](p.ctx, conjunct) {
		return nil
	}
	pushed := new(*child)
	conjunct, _, err := transform.Expr(p.ctx, conjunct, func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		subquery, ok := e.(*plan.Subquery)
		if !ok || !subquery.CanCacheResults() || len(subquery.Query.Schema(ctx)) != 1 {
			return e, transform.SameTree, nil
		}
		// A derived table sees no outer row, so it does not matter which one the scan is given.
		apart := subquery.WithQuery(plan.NewSubqueryAlias("constant", subquery.QueryString, subquery.Query))
		markUsed(ctx, apart.Query, nil)
		pushed.parameters = append(slices.Clip(pushed.parameters), apart)
		return &parameter{field: subquery, position: len(pushed.parameters) - 1}, transform.NewTree, nil
	})
	if err == nil {
		conjunct, err = p.bind(pushed, conjunct)
	}
	if err != nil {
		return nil
	}
	pushed.conjuncts = append(slices.Clip(pushed.conjuncts), conjunct)
	return pushed
}

// constants returns the plans of the subqueries among a scan's parameters.
func (n *scanNode) constants() (plans []sql.Node) {
	for _, e := range n.parameters {
		if subquery, ok := e.(*plan.Subquery); ok {
			below := subquery.Query
			for apart := false; !apart; below = below.Children()[0] {
				_, apart = below.(*plan.SubqueryAlias)
			}
			plans = append(plans, below)
		}
	}
	return plans
}

// describeLate says how the conjuncts are pushed whose values are known only when the scan runs.
func (n *scanNode) describeLate(conjuncts []sql.Expression) string {
	switch {
	case len(n.constants()) == len(n.parameters):
		return "pushed once the subquery has run: " + list(conjuncts)
	case n.state.batch != nil:
		return "pushed for a chunk of outer rows at a time: " + list(conjuncts)
	}
	return "pushed anew for each outer row: " + list(conjuncts)
}
