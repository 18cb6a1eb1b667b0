package pushdown

import (
	"slices"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// shape is how a leaf node looks to the nodes above it: just like those that it replaced.
type shape struct {
	schema sql.Schema
	ids    []sql.ColumnId
}

func (s shape) Resolved() bool                 { return true }
func (s shape) IsReadOnly() bool               { return true }
func (s shape) Children() []sql.Node           { return nil }
func (s shape) Schema(*sql.Context) sql.Schema { return s.schema }

// ProjectedExprs tells the engine the ids. It also makes it put the outer row first in a subquery.
func (s shape) ProjectedExprs() []sql.Expression {
	fields := make([]sql.Expression, len(s.schema))
	for i, column := range s.schema {
		fields[i] = expression.NewGetField(i, column.Type, column.Name, column.Nullable).WithId(s.ids[i])
	}
	return fields
}

// scanNode is SELECT outputs FROM source WHERE conjuncts ORDER BY order, with bound expressions.
type scanNode struct {
	shape
	source     scan.Source
	off        bool
	outputs    []sql.Expression
	conjuncts  []sql.Expression
	parameters []sql.Expression // fields of the outer row
	order      []scan.Term
	top        []scan.Term // if set, only the first limit rows in this order are wanted
	limit      int         // rows that will be read at most, or 0
	notes      []note
	state      *runState
}

// runState is shared by the copies of one node within a statement.
type runState struct {
	used      []bool // by output; nil if all are
	replay    replay
	batch     *batch // if not nil, it answers for the runs of a correlated subquery
	ran       bool
	cacheHits atomic.Int64

	stats       *hbasesource.Stats // these two only under EXPLAIN
	explanation []string
}

var (
	_ sql.ExecSourceRel = (*scanNode)(nil)
	_ sql.Projector     = (*scanNode)(nil)
	_ sql.Expressioner  = (*scanNode)(nil)
)

func (n *scanNode) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return n, nil }

func (n *scanNode) Expressions() []sql.Expression { return n.parameters }

func (n *scanNode) WithExpressions(_ *sql.Context, parameters ...sql.Expression) (sql.Node, error) {
	return n.withParameters(parameters), nil
}

func (n scanNode) withParameters(parameters []sql.Expression) *scanNode {
	n.parameters = parameters
	return &n
}

func (n *scanNode) RowIter(ctx *sql.Context, outer sql.Row) (sql.RowIter, error) {
	return n.run(ctx, outer, func(r *read) (sql.RowIter, error) {
		output, err := n.output(r)
		if err != nil {
			return nil, err
		}
		if n.top != nil {
			output.Order = n.top
			return &lazyRows{compute: func() ([]sql.Row, error) { return r.Top(output) }}, nil
		}
		return r.Rows(output), nil
	})
}

// run starts a read. One that does not depend on the outer row is not repeated for each of them.
func (n *scanNode) run(ctx *sql.Context, outer sql.Row, start func(*read) (sql.RowIter, error)) (sql.RowIter, error) {
	n.state.ran = true
	open := func() (sql.RowIter, error) {
		values := make(sql.Row, len(n.parameters))
		for i, field := range n.parameters {
			var err error
			if values[i], err = field.Eval(ctx, outer); err != nil {
				return nil, err
			}
		}
		if rows := n.state.batch.rows(ctx, values); rows != nil {
			return rows, nil
		}
		r, err := n.newRead(ctx, values)
		if err != nil {
			return nil, err
		}
		return start(r)
	}
	if len(n.parameters) > 0 {
		return open()
	}
	return n.state.replay.open(ctx, open)
}

// read is one run of a node, with the values of its parameters.
type read struct {
	*scan.Query
	ctx      *sql.Context
	values   sql.Row
	verdicts []verdict // by conjunct
}

func (n *scanNode) newRead(ctx *sql.Context, values sql.Row) (*read, error) {
	query, err := scan.NewQuery(ctx, n.source)
	if err != nil {
		return nil, err
	}
	query.Stats, query.Plain = n.state.stats, n.off
	if query.CacheHits = &n.state.cacheHits; len(n.parameters) > len(n.constants()) {
		query.NoCache = "the read is repeated for each outer row"
	} else if !isOn(ctx, CacheVariable) {
		query.NoCache = CacheVariable + " is off"
	}
	r := &read{Query: query, ctx: ctx, values: values}
	for _, conjunct := range n.conjuncts {
		if conjunct, err = withValues(ctx, conjunct, values); err != nil {
			return nil, err
		}
		r.verdicts = append(r.verdicts, r.translate(conjunct))
	}
	// Tests of the key alone go first, so that a bad cell in a row that they exclude does no harm.
	// Among the rest, the engine's expressions go last: they are the slowest.
	sorted := slices.Clone(r.verdicts)
	slices.SortStableFunc(sorted, func(a, b verdict) int { return r.cost(a) - r.cost(b) })
	parts := make([]vector.Predicate, len(sorted))
	for i, v := range sorted {
		parts[i] = v.predicate
	}
	query.Where = vector.AllOf(parts...)
	return r, nil
}

func (r *read) cost(v verdict) (cost int) {
	if slices.ContainsFunc(scan.Fields(r.ctx, v.conjunct), func(i int) bool { return r.Table.Columns[i].Role != mapping.KeyPart }) {
		cost += 2
	}
	if v.whyNot != "" {
		cost++
	}
	return cost
}

// native returns the column that a bound expression is, if it is one that the batch code compares rightly.
func (r *read) native(e sql.Expression) (index int, ok bool) {
	if field, ok := e.(*expression.GetField); ok && r.Table.Columns[field.Index()].Native {
		return field.Index(), true
	}
	return 0, false
}

// compute adds a column for a bound expression.
func (r *read) compute(e sql.Expression, use scan.Use) (vector.Input, error) {
	e, err := withValues(r.ctx, e, r.values)
	if err != nil {
		return vector.Input{}, err
	}
	return r.Compute(e, use), nil
}

func (n *scanNode) output(r *read) (scan.Output, error) {
	output := scan.Output{Columns: make([]int, len(n.outputs)), Order: n.order, Limit: n.limit}
	for i, e := range n.outputs {
		if n.state.used != nil && !n.state.used[i] {
			output.Columns[i] = scan.Unused
		} else if field, ok := e.(*expression.GetField); ok {
			output.Columns[i] = r.Column(field.Index()).Column
		} else if computed, err := r.compute(e, scan.ValueOnly); err == nil {
			output.Columns[i] = computed.Column
		} else {
			return output, err
		}
	}
	return output, nil
}
