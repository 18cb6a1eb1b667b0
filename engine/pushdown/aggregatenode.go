package pushdown

import (
	"fmt"
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
)

// aggregateNode is a GROUP BY or DISTINCT that runs inside the region tasks of a scan.
type aggregateNode struct {
	shape
	input     *scanNode
	keys      []sql.Expression // bound
	selected  []aggregate      // one for each output column
	streaming sql.Node         // of a DISTINCT: the plan that gives its first rows at once
}

var _ sql.ExecSourceRel = (*aggregateNode)(nil)

func (n *aggregateNode) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return n, nil }

func (n *aggregateNode) Expressions() []sql.Expression { return n.input.parameters }

func (n *aggregateNode) WithExpressions(_ *sql.Context, parameters ...sql.Expression) (sql.Node, error) {
	changed := *n
	changed.input = n.input.withParameters(parameters)
	return &changed, nil
}

func (p planner) groupBy(group *plan.GroupBy, child *scanNode) (sql.Node, error) {
	if len(child.order) > 0 {
		return group.WithChildren(p.ctx, child.noted("GROUP BY", "its rows must come in order"))
	}
	n := &aggregateNode{shape: shape{group.Schema(p.ctx), expressionIDs(group.SelectDeps)}, input: new(*child)}
	for _, e := range group.GroupByExprs {
		key, err := p.bind(n.input, e)
		if err != nil {
			return group.WithChildren(p.ctx, child.noted("GROUP BY", err))
		}
		n.keys = append(n.keys, key)
	}
	for _, e := range group.SelectDeps {
		selected, err := p.bindAggregate(n.input, e)
		if err != nil {
			return group.WithChildren(p.ctx, child.noted(e, err))
		}
		n.selected = append(n.selected, selected)
	}
	if len(n.keys) == 0 && !slices.ContainsFunc(n.selected, func(a aggregate) bool { return a.function != first }) {
		return group, nil // the engine reads just one row for it
	}
	return n, nil
}

func (p planner) distinct(distinct *plan.Distinct) (sql.Node, error) {
	switch child := distinct.Child.(type) {
	case *scanNode:
		if len(child.order) == 0 {
			n := p.distinctOf(child, child.outputs)
			n.streaming = distinct
			return n, nil
		}
	case *plan.Project:
		if project, ok := p.distinctBeforeSort(child); ok {
			return distinct.WithChildren(p.ctx, project)
		}
	}
	return distinct, nil
}

// distinctBeforeSort drops repeats before SELECT DISTINCT .. ORDER BY sorts them, which the engine does first.
func (p planner) distinctBeforeSort(project *plan.Project) (sql.Node, bool) {
	sort, ok := project.Child.(*plan.Sort)
	if !ok {
		return nil, false
	}
	child, ok := sort.Child.(*scanNode)
	if !ok || len(child.order) > 0 {
		return nil, false
	}
	input := new(*child)
	var keys []sql.Expression
	for _, e := range slices.Concat(project.Projections, sort.SortConditions.ToExpressions()) {
		key, err := p.bind(input, e)
		if err != nil {
			return nil, false
		}
		if !slices.ContainsFunc(keys, func(other sql.Expression) bool { return sameColumn(key, other) }) {
			keys = append(keys, key)
		}
	}
	sorted, _ := sort.WithChildren(p.ctx, p.distinctOf(input, keys))
	projected, err := project.WithChildren(p.ctx, sorted)
	return projected, err == nil
}

// distinctOf returns the first row of input for each value of keys. Outputs that no key reads are NULL.
func (p planner) distinctOf(input *scanNode, keys []sql.Expression) *aggregateNode {
	n := &aggregateNode{shape: input.shape, input: input, keys: keys}
	var read []int
	for _, key := range keys {
		read = append(read, scan.Fields(p.ctx, key)...)
	}
	for _, e := range input.outputs {
		if slices.ContainsFunc(scan.Fields(p.ctx, e), func(i int) bool { return !slices.Contains(read, i) }) {
			e = expression.NewLiteral(nil, types.Null)
		}
		n.selected = append(n.selected, aggregate{function: first, args: []sql.Expression{e}})
	}
	return n
}

func sameColumn(a, b sql.Expression) bool {
	left, ok := a.(*expression.GetField)
	right, alsoOK := b.(*expression.GetField)
	return ok && alsoOK && left.Index() == right.Index()
}

// aggregation is an aggregateNode made ready for one read.
type aggregation struct {
	keys         []vector.Input
	accumulators []func() vector.Accumulator
	results      []func(*vector.Groups, int32) (any, error)
	identity     string // of the keys and accumulators, for the cache
	anyOfEqual   bool
}

func (a *aggregation) newGroups() *vector.Groups {
	accumulators := make([]vector.Accumulator, len(a.accumulators))
	for i, create := range a.accumulators {
		accumulators[i] = create()
	}
	return vector.NewGroups(a.keys, accumulators)
}

func (n *aggregateNode) prepare(r *read) (*aggregation, error) {
	keys, err := r.identities(n.keys)
	a := &aggregation{keys: keys, identity: fmt.Sprint(keys), anyOfEqual: true}
	for i := 0; err == nil && i < len(n.selected); i++ {
		selected := n.selected[i]
		if index, ok := r.native(selected.onlyArg()); ok && selected.function == first {
			if position := slices.Index(keys, r.Column(index)); position >= 0 {
				box := r.boxer(index)
				a.results = append(a.results, func(g *vector.Groups, group int32) (any, error) { return box(g.Key(group, position)), nil })
				continue
			}
		}
		a.identity += fmt.Sprint(" ", selected.function)
		for _, arg := range selected.args { // the query's own digest covers the computed ones
			index, native := r.native(arg)
			a.identity += fmt.Sprint(",", index, native)
		}
		a.anyOfEqual = a.anyOfEqual && selected.function != count && selected.function != sum
		err = selected.addTo(a, r)
	}
	return a, err
}

func (n *aggregateNode) RowIter(ctx *sql.Context, outer sql.Row) (sql.RowIter, error) {
	return n.input.run(ctx, outer, func(r *read) (sql.RowIter, error) {
		if orders := n.extremeOrders(r); orders != nil {
			return &lazyRows{compute: func() ([]sql.Row, error) { return r.seekExtremes(orders) }}, nil
		}
		a, err := n.prepare(r)
		return &groupIter{read: r, aggregation: a}, err
	})
}

// groupIter aggregates at its first Next.
type groupIter struct {
	*aggregation
	read   *read
	groups *vector.Groups
	unread []int32
}

func (it *groupIter) Next(*sql.Context) (row sql.Row, err error) {
	if it.groups == nil {
		groups, err := scan.Reduce(it.read.Query, scan.Reduction[*vector.Groups]{New: it.newGroups, Identity: it.identity, AnyOfEqual: it.anyOfEqual})
		if err != nil {
			return nil, err
		}
		it.groups, it.unread = groups, groups.InOrder()
	}
	if len(it.unread) == 0 {
		return nil, io.EOF
	}
	row = make(sql.Row, len(it.results))
	for i, result := range it.results {
		if row[i], err = result(it.groups, it.unread[0]); err != nil {
			return nil, err
		}
	}
	it.unread = it.unread[1:]
	return row, nil
}

func (it *groupIter) Close(*sql.Context) error {
	it.read.Release()
	return nil
}
