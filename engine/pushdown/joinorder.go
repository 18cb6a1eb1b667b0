package pushdown

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/scan"
)

// maxStarts is how many of a join's inputs, the smallest first, are tried as the one that drives it.
const maxStarts = 4

// inputs is some nodes side by side.
type inputs struct {
	shape
	nodes  []sql.Node
	owners []int // by column, its node
}

func (p planner) inputsOf(nodes ...sql.Node) inputs {
	all := inputs{nodes: nodes}
	for i, n := range nodes {
		s := shapeOf(p.ctx, n)
		all.schema, all.ids = append(all.schema, s.schema...), append(all.ids, s.ids...)
		all.owners = append(all.owners, slices.Repeat([]int{i}, len(s.schema))...)
	}
	return all
}

// readBy returns the nodes that a conjunct reads, in order. It returns none if it must see whole rows.
func (all inputs) readBy(p planner, conjunct sql.Expression) (nodes []int) {
	whole := all.asScan(nil)
	unknown := transform.InspectExpr(p.ctx, conjunct, func(_ *sql.Context, e sql.Expression) bool {
		switch e := e.(type) {
		case *plan.Subquery:
			for column, id := range all.ids {
				if id == 0 && !e.Correlated().Empty() || id != 0 && e.Correlated().Contains(id) {
					nodes = append(nodes, all.owners[column])
				}
			}
			return e.Volatile()
		case *plan.ExistsSubquery:
			return false
		case *expression.GetField:
			bound, err := p.resolve(whole, e)
			if err == nil {
				for _, column := range scan.Fields(p.ctx, bound) {
					nodes = append(nodes, all.owners[column])
				}
			}
			return err != nil
		}
		return CheckSteady(e) != nil
	})
	if unknown {
		return nil
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// flatten takes apart a tree of filters and inner joins.
func (p planner) flatten(n sql.Node) (nodes []sql.Node, conjuncts []sql.Expression, err error) {
	var condition sql.Expression
	if filter, ok := n.(*plan.Filter); ok {
		condition = filter.Expression
	} else if kindOf(n) == innerJoin {
		condition = n.(*plan.JoinNode).Filter
	} else {
		n, err = p.rewrite(n)
		return []sql.Node{n}, nil, err
	}
	for _, child := range n.Children() {
		moreNodes, more, err := p.flatten(child)
		if err != nil {
			return nil, nil, err
		}
		nodes, conjuncts = append(nodes, moreNodes...), append(conjuncts, more...)
	}
	own, err := p.conjunctsOf(condition)
	return nodes, append(conjuncts, own...), err
}

// link is a conjunct that reads several inputs.
type link struct {
	conjunct sql.Expression
	inputs   []int
}

// innerJoins plans a tree of filters and inner joins as a whole.
func (p planner) innerJoins(root sql.Node) (sql.Node, error) {
	nodes, conjuncts, err := p.flatten(root)
	if err != nil {
		return nil, err
	}
	if len(nodes) == 1 {
		return p.where(nodes[0], conjuncts...)
	}
	all, own := p.inputsOf(nodes...), make([][]sql.Expression, len(nodes))
	var links []link
	var last []sql.Expression
	for _, conjunct := range conjuncts {
		read := all.readBy(p, conjunct)
		if _, err := p.bind(all.asScan(nil), conjunct); err == nil && len(read) > 1 {
			links = append(links, link{conjunct, read})
		} else if len(read) == 1 {
			own[read[0]] = append(own[read[0]], conjunct)
		} else {
			last = append(last, conjunct)
		}
	}
	for i, n := range nodes {
		if nodes[i], err = p.where(n, own[i]...); err != nil {
			return nil, err
		}
	}
	joined, err := p.cheapestOrder(all, links)
	if err != nil {
		return nil, err
	}
	return p.where(joined, last...)
}

func (p planner) cheapestOrder(all inputs, links []link) (best *joinNode, _ error) {
	rows := make([]float64, len(all.nodes))
	for i, n := range all.nodes {
		e, err := p.estimate(n)
		if err != nil {
			return nil, err
		}
		rows[i] = e.rows
	}
	starts := []int{0} // one join chooses between its two sides by itself
	if len(all.nodes) > 2 {
		starts = upTo(len(all.nodes))
		slices.SortStableFunc(starts, func(a, b int) int { return cmp.Compare(rows[a], rows[b]) })
	}
	for _, start := range starts[:min(len(starts), maxStarts)] {
		n, err := p.greedyOrder(all, links, start)
		if err != nil {
			return nil, err
		}
		if best == nil || n.estimate.cost < best.estimate.cost {
			best = n
		}
	}
	return best, nil
}

// greedyOrder joins the inputs one by one, each time the one that leaves the fewest rows.
func (p planner) greedyOrder(all inputs, links []link, start int) (joined *joinNode, err error) {
	order, soFar := []int{start}, all.nodes[start]
	for len(order) < len(all.nodes) {
		var chosen int
		joined = nil
		for _, next := range candidates(len(all.nodes), order, links) {
			n := p.newJoin(innerJoin, soFar, all.nodes[next])
			if unbound := p.addConditions(n, completed(links, order, next)); len(unbound) > 0 {
				return nil, sql.ErrColumnNotFound.New(unbound[0])
			}
			if err := p.plan(n); err != nil {
				return nil, err
			}
			if joined == nil || n.estimate.rows < joined.estimate.rows {
				joined, chosen = n, next
			}
		}
		order, soFar = append(order, chosen), joined
	}
	// The nodes above expect the columns as they were written.
	var owners []int
	for _, input := range order {
		owners = append(owners, slices.Repeat([]int{input}, len(all.nodes[input].Schema(p.ctx)))...)
	}
	columns := upTo(len(owners))
	slices.SortStableFunc(columns, func(a, b int) int { return owners[a] - owners[b] })
	joined.choose(columns)
	return joined, nil
}

// candidates returns the inputs that a condition links with the joined ones, or else all the others.
func candidates(inputs int, joined []int, links []link) []int {
	others := slices.DeleteFunc(upTo(inputs), func(i int) bool { return slices.Contains(joined, i) })
	linked := slices.DeleteFunc(slices.Clone(others), func(i int) bool { return completed(links, joined, i) == nil })
	if len(linked) == 0 {
		return others
	}
	return linked
}

// completed returns the conjuncts that can be tested once next is joined, and not before.
func completed(links []link, joined []int, next int) (conjuncts []sql.Expression) {
	for _, l := range links {
		if slices.Contains(l.inputs, next) && !slices.ContainsFunc(l.inputs, func(i int) bool { return i != next && !slices.Contains(joined, i) }) {
			conjuncts = append(conjuncts, l.conjunct)
		}
	}
	return conjuncts
}
