package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/engine/write"
)

const errTableReadOnly = 1036

// installWrites makes takeOver the first rule of every statement: simple ones start at the second list.
var installWrites = sync.OnceFunc(func() {
	_ = sql.SystemVariables.AssignValues(map[string]any{"local_infile": int8(1)}) // the variable exists
	rule := analyzer.Rule{Id: -1, Apply: takeOver}
	analyzer.OnceBeforeDefault = slices.Insert(analyzer.OnceBeforeDefault, 0, rule)
	analyzer.AlwaysBeforeDefault = slices.Insert(analyzer.AlwaysBeforeDefault, 0, rule)
})

// takeOver replaces the writes that the engine would plan around its own row-by-row editors.
func takeOver(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	x, ok := a.ExecBuilder.PriorityBuilder.(executor)
	if !ok {
		return n, transform.SameTree, nil
	}
	keepTransaction(ctx, n, flags)
	planner := write.Planner{Builder: a.ExecBuilder, Analyze: func(ctx *sql.Context, n sql.Node) (sql.Node, error) {
		if _, changesRows := n.(pushdown.Consumer); changesRows {
			return x.editAnalyzer().Analyze(ctx, n, nil, flags)
		}
		return a.Analyze(ctx, n, nil, flags)
	}}
	if create, ok := n.(*plan.CreateTable); ok && create.Select() != nil {
		flags.Set(sql.QFlagInsert) // its query is held to the rules of a write
	}
	replacement, err := x.planWrite(ctx, n, planner)
	if replacement == nil || err != nil {
		return n, transform.SameTree, err
	}
	return replacement, transform.NewTree, nil
}

// editAnalyzer lacks the engine's join planner, which cannot cope with the id of a raw row's column.
func (e *Engine) editAnalyzer() *analyzer.Analyzer {
	a := *e.SQL.Analyzer
	a.Batches = slices.Clone(a.Batches)
	for i, batch := range a.Batches {
		if at := stock.RuleIndex(batch.Rules, "optimizeJoins"); at >= 0 {
			a.Batches[i] = &analyzer.Batch{Desc: batch.Desc, Iterations: batch.Iterations, Rules: slices.Delete(slices.Clone(batch.Rules), at, at+1)}
		}
	}
	return &a
}

func (e *Engine) planWrite(ctx *sql.Context, n sql.Node, planner write.Planner) (sql.Node, error) {
	switch n := n.(type) {
	case *plan.InsertInto:
		if into, ok := destinationOf(n); ok && !n.LiteralValueSource {
			into.noteSource(ctx, n.Source)
		}
		return write.Detach(ctx, n, planner)
	case *plan.Truncate:
		if target, ok := tableOf(n.Child); ok {
			return writing("TRUNCATE", func(ctx *sql.Context) (types.OkResult, error) {
				return types.OkResult{}, e.catalog.TruncateTable(ctx, target.catalogName())
			}), e.requireOn(ctx, n.Child, account.Drop)
		}
	case *plan.CreateTable:
		if n.Select() != nil {
			return writing("CREATE TABLE AS", func(ctx *sql.Context) (types.OkResult, error) { return e.createTableAs(ctx, n, planner) }), nil
		}
	}
	edit, err := write.EditOf(ctx, n)
	if edit == nil || err != nil {
		return nil, err
	}
	if err := e.mayEdit(ctx, n, edit.Table); err != nil {
		return nil, err
	}
	found, _ := tableOf(edit.Table)
	change := writing("UPDATE or DELETE", func(ctx *sql.Context) (types.OkResult, error) {
		return e.writeTo(ctx, found, func(target *write.Target) (types.OkResult, error) { return target.Change(ctx, edit, planner) })
	})
	change.explain = func(ctx *sql.Context) (sql.Node, error) {
		query, err := edit.Query(ctx, nil)
		if err != nil {
			return nil, err
		}
		return planner.Analyze(ctx, query)
	}
	return change, nil
}

// explain shows, for an UPDATE or a DELETE, the query that finds its rows.
func (e *Engine) explain(ctx *sql.Context, n *plan.DescribeQuery) (sql.RowIter, error) {
	if change, ok := n.Child.(*statement); ok && change.explain != nil {
		query, err := change.explain(ctx)
		if err != nil {
			return nil, err
		}
		n = n.WithQuery(query).(*plan.DescribeQuery)
	}
	return pushdown.Explain(ctx, e.SQL.Analyzer.ExecBuilder, n)
}

// writing returns a plan that changes something and answers with a count.
func writing(name string, run func(*sql.Context) (types.OkResult, error)) *statement {
	return &statement{name: name, schema: types.OkResultSchema, writes: true, run: func(ctx *sql.Context, _ sql.Row) ([]sql.Row, error) {
		result, err := run(ctx)
		return []sql.Row{{result}}, err
	}}
}

// writeTo runs one statement's writes, and tells the session and the client what became of them.
func (e *Engine) writeTo(ctx *sql.Context, t *table, run func(*write.Target) (types.OkResult, error)) (result types.OkResult, err error) {
	marker, err := e.catalog.Writable(ctx, t.source.Table)
	if errors.Is(err, catalog.ErrReadOnly) {
		return result, mysql.NewSQLError(errTableReadOnly, "", "Table %v", err)
	} else if err != nil {
		return result, err
	}
	target, err := write.NewTarget(ctx, t.source, marker)
	if err != nil {
		return result, err
	}
	if result, err = run(target); target.Touched() {
		noteWrite(ctx)
	}
	ctx.GetLastQueryInfo().RowCount.Store(int64(result.RowsAffected))
	if errors.Is(err, context.Canceled) && target.Touched() {
		err = mysql.NewSQLError(mysql.ERQueryInterrupted, "", "Query execution was interrupted")
	}
	return result, target.Failure(err)
}

func destinationOf(n *plan.InsertInto) (*table, bool) {
	if destination, ok := n.Destination.(*plan.InsertDestination); ok {
		return tableOf(destination.Child)
	}
	return nil, false
}

// noteSource looks at the query that fills the table, before analysis hides what it reads.
func (t *table) noteSource(ctx *sql.Context, query sql.Node) {
	t.feedsItself = t.feedsItself || slices.Contains(write.Reads(ctx, query), t.source.Table.Source)
	pushdown.Walk(ctx, query, func(part any) {
		_, readsCells := part.(*cellsFunction)
		t.feedsItself = t.feedsItself || readsCells
	})
}

// insert runs INSERT, REPLACE and LOAD DATA. It returns nil if the table is one of the engine's own.
func (e *Engine) insert(ctx *sql.Context, n *plan.InsertInto, outer sql.Row) (sql.RowIter, error) {
	into, ok := destinationOf(n)
	if !ok {
		return nil, nil
	}
	if len(n.Returning) > 0 {
		return nil, unsupported("RETURNING", "read the rows with SELECT")
	}
	source := n.Source
	if padded, ok := source.(*plan.Project); ok { // the engine's way to fill in defaults
		source = padded.Child
	}
	insertion := write.Insertion{Schema: n.Destination.Schema(ctx), Columns: n.ColumnNames, Replace: n.IsReplace, Ignore: n.Ignore, OnDuplicate: n.OnDupExprs}
	result, err := e.insertFrom(ctx, into, insertion, source, outer)
	return sql.RowsToRowIter(sql.Row{result}), err
}

func (e *Engine) insertFrom(ctx *sql.Context, into *table, insertion write.Insertion, source sql.Node, outer sql.Row) (types.OkResult, error) {
	return e.writeTo(ctx, into, func(target *write.Target) (result types.OkResult, err error) {
		if file, ok := source.(*plan.LoadData); ok {
			return e.load(ctx, target, insertion, file)
		}
		if values, ok := source.(*plan.Values); ok {
			insertion.Source = &write.Values{Tuples: values.ExpressionTuples}
			return target.Insert(ctx, insertion)
		}
		rows, err := e.SQL.Analyzer.ExecBuilder.Build(ctx, source, outer)
		if err != nil {
			return result, err
		}
		insertion.Source = write.Query(rows, source.Schema(ctx))
		insertion.ReadsTarget = into.feedsItself
		result, err = target.Insert(ctx, insertion)
		if closeErr := rows.Close(ctx); err == nil {
			err = closeErr
		}
		return result, err
	})
}
