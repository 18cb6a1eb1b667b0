// Package pushdown is the analyzer rule that moves the lowest part of a query plan, from filters
// up to aggregates, into reads of HBase, and says in EXPLAIN what it moved and what it could not.
// Declining is always correct: whatever stays in the plan runs in go-mysql-server.
package pushdown

import (
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/scan"
)

// The switches. Neither ever changes an answer.
const (
	Variable      = "hsqld_pushdown" // off leaves every comparison and aggregate to the stock engine
	CacheVariable = "hsqld_cache"    // off reads from HBase every time
)

func isOn(ctx *sql.Context, name string) bool {
	setting, _ := ctx.GetSessionVariable(ctx, name)
	return setting != int8(0)
}

// Table is a table that the rule reads itself.
type Table interface {
	Source() scan.Source
}

// Install adds the rule and its variables to go-mysql-server, whose lists of both are global.
// It must be called before an analyzer is built.
var Install = sync.OnceFunc(func() {
	// The rule borrows the id of the one after it. Subqueries are analyzed without that one, so
	// both see the finished plan once, after joins are ordered and before fields get their indexes.
	next := analyzer.OnceAfterAll[0].Id
	if next.String() != "assignExecIndexes" {
		panic("go-mysql-server no longer assigns field indexes first among its last rules")
	}
	analyzer.OnceAfterAll = slices.Insert(analyzer.OnceAfterAll, 0, analyzer.Rule{Id: next, Apply: apply})
	takeOverJoins()

	for _, name := range []string{Variable, CacheVariable} {
		sql.SystemVariables.AddSystemVariables([]sql.SystemVariable{&sql.MysqlSystemVariable{
			Name:    name,
			Scope:   sql.GetMysqlScope(sql.SystemVariableScope_Both),
			Dynamic: true,
			Type:    types.NewSystemBoolType(name),
			Default: int8(1),
		}})
	}
})

func apply(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	p := planner{ctx: ctx, off: !isOn(ctx, Variable), scans: new(int)}
	rewritten, err := p.rewrite(n)
	if err != nil || *p.scans == 0 {
		return n, transform.SameTree, err
	}
	markUsed(ctx, rewritten, nil)
	return rewritten, transform.NewTree, nil
}

// planner rewrites a plan from its leaves up. Each table becomes a scanNode, which then takes in
// the nodes above it for as long as it can.
type planner struct {
	ctx   *sql.Context
	off   bool
	outer sql.ColSet // columns of enclosing queries, which are constants here
	scans *int       // how many tables have been replaced
}

func (p planner) rewrite(n sql.Node) (sql.Node, error) {
	if resolved, ok := n.(*plan.ResolvedTable); ok {
		return p.scanOf(resolved), nil
	}
	if derived, ok := n.(*plan.SubqueryAlias); ok {
		p.outer = p.outer.Union(derived.Correlated)
	}
	if joined, err := p.joins(n); joined != nil || err != nil {
		return joined, err
	}
	n, _, err := transform.OneNodeExpressions(p.ctx, n, p.rewriteSubquery)
	if err != nil {
		return nil, err
	}
	switch n.(type) {
	case *plan.Update, *plan.DeleteFrom:
		// The engine finds the table to change among their children.
		n, _, err = transform.NodeExprs(p.ctx, n, p.rewriteSubquery)
		return n, err
	}
	if !readsChildren(n) {
		return n, nil
	}
	if n, err = p.rewriteChildren(n); err != nil {
		return nil, err
	}
	return p.lookAhead(p.absorb(n))
}

func (p planner) rewriteSubquery(_ *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
	subquery, ok := e.(*plan.Subquery)
	if !ok {
		return e, transform.SameTree, nil
	}
	p.outer = p.outer.Union(subquery.Correlated())
	query, err := p.rewrite(subquery.Query)
	if err != nil {
		return e, transform.SameTree, err
	}
	return subquery.WithQuery(query), transform.NewTree, nil
}

func (p planner) rewriteChildren(n sql.Node) (sql.Node, error) {
	children, before := slices.Clone(n.Children()), *p.scans
	for i, child := range children {
		var err error
		if children[i], err = p.rewrite(child); err != nil {
			return nil, err
		}
	}
	if *p.scans == before {
		return n, nil
	}
	return n.WithChildren(p.ctx, children...)
}

// readsChildren reports whether a node wants only the rows of its children, unlike DDL or SHOW.
func readsChildren(n sql.Node) bool {
	switch n.(type) {
	case Consumer, *plan.Project, *plan.Filter, *plan.TableAlias, *plan.SubqueryAlias, *plan.JoinNode, *plan.HashLookup,
		*plan.RangeHeap, *plan.CachedResults, *plan.Max1Row, *plan.GroupBy, *plan.Having, *plan.Window,
		*plan.Distinct, *plan.OrderedDistinct, *plan.Sort, *plan.TopN, *plan.Limit, *plan.Offset,
		*plan.SetOp, *plan.RecursiveCte, *plan.Into:
		return true
	}
	return false
}

// overAnyNode is absorb for the nodes that reach further than a scan just below them. For others it returns nil.
func (p planner) overAnyNode(n sql.Node) (sql.Node, error) {
	switch n := n.(type) {
	case *plan.JoinNode:
		if split := p.tokenized(n); split != nil {
			return split, nil
		}
	case *plan.Limit, *plan.SetOp:
		return p.limit(n)
	case *plan.Distinct:
		return p.distinct(n)
	case *plan.TopN:
		if !n.CalcFoundRows && p.rowsOf(n.Limit) == 0 {
			return noRows(n.Child), nil
		}
	case *plan.Having:
		if p.isNeverTrue(n.Cond) {
			return noRows(n), nil
		}
	case *plan.Filter:
		if _, isScan := n.Child.(*scanNode); !isScan {
			return p.filterSides(n), nil
		}
	}
	return nil, nil
}

// absorb returns n, or a node that does the work of n and its child.
func (p planner) absorb(n sql.Node) (sql.Node, error) {
	if !p.off {
		if changed, err := p.overAnyNode(n); changed != nil || err != nil {
			return changed, err
		}
	}
	children := n.Children()
	if len(children) != 1 {
		return n, nil
	}
	child, ok := children[0].(*scanNode)
	if !ok {
		return n, nil
	}
	switch n := n.(type) {
	case *plan.TableAlias:
		return child.renamed(p.ctx, n, nil), nil
	case *plan.Filter:
		return p.filter(n, child), nil
	}
	if p.off {
		return n, nil
	}
	switch n := n.(type) {
	case *plan.SubqueryAlias:
		if !n.IsLateral {
			return child.renamed(p.ctx, n, columnIDs(n.Columns())), nil
		}
	case *plan.Project:
		return p.project(n, child), nil
	case *plan.GroupBy:
		return p.groupBy(n, child)
	case *plan.Sort:
		return p.sort(n, child)
	case *plan.TopN:
		return p.topN(n, child)
	}
	return n, nil
}
