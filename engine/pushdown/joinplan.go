package pushdown

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/stock"
)

// takeOverJoins has the engine leave joins as they were written, for this rule to plan.
func takeOverJoins() {
	rules := analyzer.OnceAfterDefault
	i := stock.RuleIndex(rules, "optimizeJoins")
	original := rules[i].Apply
	rules[i].Apply = func(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, selector analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		if isOn(ctx, Variable) && (flags == nil || !flags.IsSet(sql.QFlagUpdate) && !flags.IsSet(sql.QFlagDelete)) || joinsAnOuterJoin(ctx, n) {
			return n, transform.SameTree, nil
		}
		return original(ctx, a, n, scope, selector, flags)
	}
}

// joinsAnOuterJoin reports whether a plan has an outer join and another. The engine can lose a condition in reordering those.
func joinsAnOuterJoin(ctx *sql.Context, n sql.Node) bool {
	joins, outer := 0, false
	transform.InspectWithOpaque(ctx, n, func(_ *sql.Context, n sql.Node) bool {
		if join, ok := n.(*plan.JoinNode); ok {
			joins, outer = joins+1, outer || join.Op.IsOuter()
		}
		return true
	})
	return outer && joins > 1
}

var joinKinds = map[plan.JoinType]joinKind{
	plan.JoinTypeInner: innerJoin, plan.JoinTypeCross: innerJoin, plan.JoinTypeLeftOuter: leftJoin,
	plan.JoinTypeSemi: semiJoin, plan.JoinTypeAntiIncludeNulls: antiJoin,
}

// kindOf returns "" unless a node is a join whose sides can run apart.
func kindOf(n sql.Node) joinKind {
	join, ok := n.(*plan.JoinNode)
	if !ok || readsSibling(join.Left()) || readsSibling(join.Right()) {
		return ""
	}
	return joinKinds[join.Op]
}

func readsSibling(n sql.Node) bool {
	switch n := n.(type) {
	case *plan.JSONTable:
		return true
	case *plan.SubqueryAlias:
		return n.IsLateral
	case *plan.JoinNode:
		return readsSibling(n.Left())
	}
	return slices.ContainsFunc(n.Children(), readsSibling)
}

// joins plans a join, or a filter on a join or on a subquery. For other nodes it returns nil.
func (p planner) joins(n sql.Node) (sql.Node, error) {
	if p.off {
		return nil, nil
	}
	if filter, ok := n.(*plan.Filter); ok && (kindOf(filter.Child) != "" || holds[*plan.Subquery](p.ctx, filter.Expression)) {
		return p.innerJoins(n)
	}
	kind := kindOf(n)
	switch kind {
	case "":
		return nil, nil
	case innerJoin:
		return p.innerJoins(n)
	}
	join := n.(*plan.JoinNode)
	left, err := p.rewrite(join.Left())
	if err != nil {
		return nil, err
	}
	right, err := p.rewrite(join.Right())
	if err != nil {
		return nil, err
	}
	conjuncts, err := p.conjunctsOf(join.Filter)
	if err != nil {
		return nil, err
	}
	return p.outerJoin(join, kind, left, right, conjuncts)
}

// outerJoin plans a left, semi or anti join.
func (p planner) outerJoin(join *plan.JoinNode, kind joinKind, left, right sql.Node, conjuncts []sql.Expression) (_ sql.Node, err error) {
	var shared []sql.Expression
	sides := p.inputsOf(left, right)
	for _, conjunct := range conjuncts {
		if !slices.Equal(sides.readBy(p, conjunct), []int{rightSide}) {
			shared = append(shared, conjunct)
		} else if right, err = p.where(right, conjunct); err != nil {
			return nil, err
		}
	}
	n := p.newJoin(kind, left, right)
	if unbound := p.addConditions(n, shared); len(unbound) > 0 {
		return p.stockJoin(join.Op, p.inputsOf(left, right), shared), nil
	}
	return n, p.plan(n)
}

// stockJoin leaves to the engine a join whose condition holds a subquery or is not deterministic.
func (p planner) stockJoin(op plan.JoinType, sides inputs, conjuncts []sql.Expression) sql.Node {
	var keys [2]expression.Tuple
	for _, conjunct := range conjuncts {
		if e, ok := value.EqualityOf(p.ctx, conjunct); ok && !e.NullSafe && !holds[*plan.Subquery](p.ctx, conjunct) {
			if a, b := sides.readBy(p, e.Sides[0]), sides.readBy(p, e.Sides[1]); len(a) == 1 && len(b) == 1 && a[0] != b[0] {
				keys[a[0]], keys[b[0]] = append(keys[a[0]], e.Sides[0]), append(keys[b[0]], e.Sides[1])
			}
		}
	}
	right := sides.nodes[rightSide]
	if op.IsLeftOuter() && keys[leftSide] != nil { // the others stop reading before the table is built
		op = op.AsHash()
		right = plan.NewHashLookup(p.ctx, right, keys[rightSide], keys[leftSide], op)
	}
	return plan.NewJoin(p.ctx, sides.nodes[leftSide], right, op, expression.JoinAnd(conjuncts...))
}

// conjunctsOf splits a condition, which may be nil, and rewrites its subqueries.
func (p planner) conjunctsOf(condition sql.Expression) ([]sql.Expression, error) {
	if condition == nil {
		return nil, nil
	}
	condition, _, err := transform.Expr(p.ctx, condition, p.rewriteSubquery)
	if err != nil {
		return nil, err
	}
	return expression.SplitConjunction(p.ctx, condition), nil
}

// newJoin returns a join with no conditions, which has yet to be planned.
func (p planner) newJoin(kind joinKind, left, right sql.Node) *joinNode {
	*p.scans++
	n := &joinNode{kind: kind, sides: [2]sql.Node{left, right}, state: new(joinState)}
	n.pair, n.split = p.inputsOf(left, right).shape, len(left.Schema(p.ctx))
	for i := n.split; kind == leftJoin && i < len(n.pair.schema); i++ {
		n.pair.schema[i] = n.pair.schema[i].Copy()
		n.pair.schema[i].Nullable = true
	}
	columns := upTo(len(n.pair.schema))
	if !kind.pairs() {
		columns = columns[:n.split]
	}
	n.choose(columns)
	return n
}

// upTo returns 0, 1 and so on, up to n-1.
func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}

// choose makes the given places of the pair the join's output.
func (n *joinNode) choose(columns []int) {
	n.columns, n.shape = columns, shape{}
	for _, position := range columns {
		n.schema, n.ids = append(n.schema, n.pair.schema[position]), append(n.ids, n.pair.ids[position])
	}
}

// addConditions binds conjuncts to a join, and returns those that it cannot.
func (p planner) addConditions(n *joinNode, conjuncts []sql.Expression) (unbound []sql.Expression) {
	for _, conjunct := range conjuncts {
		pair := n.pair.asScan(n.parameters)
		if bound, err := p.bind(pair, conjunct); err == nil {
			n.parameters = pair.parameters
			n.addCondition(p.ctx, bound)
		} else {
			unbound = append(unbound, conjunct)
		}
	}
	return unbound
}

// asScan returns a stand-in to which expressions over rows of this shape can be bound.
func (s shape) asScan(parameters []sql.Expression) *scanNode {
	n := &scanNode{shape: s, parameters: parameters}
	for i, column := range s.schema {
		n.outputs = append(n.outputs, expression.NewGetFieldWithTable(i, 0, column.Type, "", column.Source, column.Name, column.Nullable))
	}
	return n
}

// shapeOf returns a node's columns with the ids by which the engine finds them. An unknown id is 0.
func shapeOf(ctx *sql.Context, n sql.Node) shape {
	s := shape{schema: n.Schema(ctx)}
	if s.ids = idsOf(n); len(s.ids) != len(s.schema) {
		s.ids = make([]sql.ColumnId, len(s.schema))
	}
	return s
}

func idsOf(n sql.Node) (ids []sql.ColumnId) {
	switch n := n.(type) {
	case sql.Projector:
		return expressionIDs(n.ProjectedExprs())
	case *plan.TableAlias:
		if _, ok := n.Child.(sql.TableFunction); !ok {
			return idsOf(n.Child)
		}
		return columnIDs(n.Columns())
	case *plan.SetOp:
		return idsOf(n.Left())
	case plan.TableIdNode:
		return columnIDs(n.Columns())
	case *plan.JoinNode:
		if n.Op.IsPartial() {
			return idsOf(n.Left())
		}
	}
	for _, child := range n.Children() {
		ids = append(ids, idsOf(child)...)
	}
	return ids
}
