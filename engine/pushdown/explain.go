package pushdown

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// maxShown is the most characters of an expression that a plan prints.
const maxShown = 200

// note says why something stays above a scan.
type note struct{ what, why any }

func (n note) String() string { return fmt.Sprintf("not pushed: %s: %v", shorten(n.what), n.why) }

func shorten(what any) string {
	text := []rune(fmt.Sprint(what))
	if len(text) > maxShown {
		return string(text[:maxShown]) + "..."
	}
	return string(text)
}

func list[T any](items []T) string {
	shown := make([]string, len(items))
	for i, item := range items {
		shown[i] = shorten(item)
	}
	return strings.Join(shown, ", ")
}

// Explain runs EXPLAIN, and for EXPLAIN ANALYZE the query too.
func Explain(ctx *sql.Context, builder sql.NodeExecBuilder, n *plan.DescribeQuery) (sql.RowIter, error) {
	if err := prepareExplain(ctx, n.Query()); err != nil {
		return nil, err
	}
	if n.Format.Analyze {
		if err := runToEnd(ctx, builder, n.Query()); err != nil {
			return nil, err
		}
	}
	var rows []sql.Row
	for line := range strings.Lines(sql.Describe(ctx, n.Query(), n.Format)) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			rows = append(rows, sql.Row{line})
		}
	}
	return sql.RowsToRowIter(rows...), nil
}

func runToEnd(ctx *sql.Context, builder sql.NodeExecBuilder, query sql.Node) error {
	if !query.IsReadOnly() {
		return errors.New("EXPLAIN ANALYZE runs its statement, so it takes only one that changes nothing; use plain EXPLAIN")
	}
	rows, err := builder.Build(ctx, query, nil)
	if err != nil {
		return err
	}
	return eachRow(ctx, rows, func(sql.Row) bool { return true })
}

// prepareExplain has every scan in a plan describe itself, and count its work if it runs.
func prepareExplain(ctx *sql.Context, n sql.Node) (err error) {
	switch n := n.(type) {
	case *scanNode:
		return n.explain(ctx, n.describeWay)
	case *aggregateNode:
		return n.input.explain(ctx, n.describeWay)
	}
	below := slices.Clone(n.Children())
	eachExpression(ctx, n, func(e sql.Expression) {
		if subquery, ok := e.(*plan.Subquery); ok {
			below = append(below, subquery.Query)
		}
	})
	for i := 0; err == nil && i < len(below); i++ {
		err = prepareExplain(ctx, below[i])
	}
	return err
}

func (n *scanNode) explain(ctx *sql.Context, describeWay func(*read) ([]string, error)) error {
	for _, subquery := range n.constants() {
		if err := prepareExplain(ctx, subquery); err != nil {
			return err
		}
	}
	known := *n
	known.conjuncts = nil
	var perRow []sql.Expression
	for _, conjunct := range n.conjuncts {
		if holds[*parameter](ctx, conjunct) {
			perRow = append(perRow, conjunct)
		} else {
			known.conjuncts = append(known.conjuncts, conjunct)
		}
	}
	r, err := known.newRead(ctx, nil)
	if err != nil {
		return err
	}
	way, err := describeWay(r)
	if err != nil {
		return err
	}
	lines, err := r.describeRequest()
	if err != nil {
		return err
	}
	if len(n.conjuncts) > 0 {
		lines = append(lines, "checked in the gateway: "+list(n.conjuncts))
	}
	if len(perRow) > 0 {
		lines = append(lines, n.describeLate(perRow))
	}
	n.state.explanation, n.state.stats = slices.Concat(lines, way, r.describeVerdicts()), new(hbasesource.Stats)
	return nil
}

func (r *read) describeRequest() ([]string, error) {
	request := r.Request()
	tasks, err := r.Client.Tasks(r.ctx, request)
	if err != nil {
		return nil, err
	}
	regions, err := r.Client.Regions(r.ctx, request.Table)
	keys := "keys: " + request.Keys.String()
	if !request.Keys.Empty() && request.Keys.IsPoints() {
		keys += " (by get)"
	}
	cells := slices.Clone(request.Cells)
	for _, family := range request.WholeFamilies {
		cells = append(cells, hbasesource.Column{Family: family, Qualifier: "*"})
	}
	reached := slices.CompactFunc(tasks, func(a, b hbasesource.Task) bool { return a.Region.Name == b.Region.Name })
	lines := []string{keys, fmt.Sprintf("regions: %d of %d", len(reached), len(regions)), "cells: " + cmp.Or(list(cells), "none, keys only")}
	if request.Filter != nil {
		lines = append(lines, "HBase filter: "+request.Filter.String())
	}
	if r.Words != nil {
		lines = append(lines, "split into words: "+shorten(r.Words.Text))
	}
	if !r.AsOf.IsZero() {
		lines = append(lines, "as of: "+r.AsOf.UTC().Format(time.RFC3339Nano))
	}
	return lines, err
}

// describeWay adds the node's columns to a read, and says how it goes about it.
func (n *scanNode) describeWay(r *read) ([]string, error) {
	if _, err := n.output(r); err != nil {
		return nil, err
	}
	if n.top != nil {
		return r.describeReduction(false, fmt.Sprintf("each region task keeps: the first %d rows by %s", n.limit, r.describeTerms(n.top)))
	}
	lines := r.describeSeeks(false)
	if len(n.order) > 0 {
		lines = append(lines, "in key order: "+r.describeTerms(n.order))
	}
	if n.limit > 0 {
		lines = append(lines, fmt.Sprintf("stops after: %d rows", n.limit))
	}
	return lines, nil
}

func (n *aggregateNode) describeWay(r *read) ([]string, error) {
	if orders := n.extremeOrders(r); orders != nil {
		return []string{"seeks: the first row by each of " + r.describeTerms(orders)}, nil
	}
	a, err := n.prepare(r)
	if err != nil {
		return nil, err
	}
	return r.describeReduction(a.anyOfEqual)
}

func (r *read) describeReduction(anyOfEqual bool, lines ...string) ([]string, error) {
	use, err := r.CacheUse()
	return slices.Concat(r.describeSeeks(anyOfEqual), lines, []string{"cache: " + use}), err
}

func (r *read) describeSeeks(anyOfEqual bool) []string {
	if seeks := r.Seeks(anyOfEqual); seeks != "" {
		return []string{"seeks: " + seeks}
	}
	return nil
}

func (r *read) describeTerms(order []scan.Term) string {
	terms := make([]string, len(order))
	for i, term := range order {
		if terms[i] = r.Table.Columns[r.Column(term.Column).Column].Name; term.Descending {
			terms[i] += " DESC"
		}
	}
	return list(terms)
}

func (r *read) describeVerdicts() (lines []string) {
	for _, v := range r.verdicts {
		for _, in := range leaves(v.predicate) {
			if v.whyNot == "" && in.Column < len(r.Table.Columns) {
				v.whyNot = r.WhyNotNarrowed(in)
			}
		}
		if _, isOr := v.predicate.(vector.Or); isOr && v.whyNot == "" && !r.Narrows(v.predicate) {
			v.whyNot = "its alternatives are neither all on the key nor all on cells"
		}
		if v.whyNot != "" {
			lines = append(lines, note{v.conjunct, v.whyNot}.String())
		}
	}
	return lines
}

// leaves returns the tests that a predicate requires outright.
func leaves(p vector.Predicate) (found []*vector.In) {
	switch p := p.(type) {
	case *vector.In:
		return []*vector.In{p}
	case vector.And:
		for _, part := range p {
			found = append(found, leaves(part)...)
		}
	}
	return found
}

func (n *scanNode) String() string {
	lines := slices.Clone(n.state.explanation)
	for _, note := range n.notes {
		lines = append(lines, note.String())
	}
	if s := n.state.stats; s != nil && n.state.ran {
		lines = append(lines, fmt.Sprintf("actual: rows=%d bytes=%d calls=%d retries=%d cache hits=%d",
			s.Rows.Load(), s.Bytes.Load(), s.Calls.Load(), s.Retries.Load(), n.state.cacheHits.Load()))
	}
	for _, subquery := range n.constants() {
		lines = append(lines, subquery.String())
	}
	return tree("HBaseScan "+n.source.Table.Source.String(), lines...)
}

func (n *aggregateNode) String() string {
	var lines []string
	if len(n.keys) > 0 {
		lines = append(lines, "group by: "+list(n.keys))
	}
	var functions []sql.Expression
	for _, a := range n.selected {
		if a.function != first {
			functions = append(functions, a.original)
		}
	}
	if len(functions) > 0 {
		lines = append(lines, "aggregates: "+list(functions))
	}
	return tree("HBaseAggregate (in each region task, then merged)", append(lines, n.input.String())...)
}

func tree(head string, children ...string) string {
	printer := sql.NewTreePrinter()
	_ = printer.WriteNode("%s", head)
	_ = printer.WriteChildren(children...)
	return printer.String()
}
