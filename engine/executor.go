package engine

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/pushdown"
)

// executor is asked first about every node that is about to run. It refuses some, runs some
// itself, and leaves the rest to the engine by returning nothing.
type executor struct{ *Engine }

func (x executor) Build(ctx *sql.Context, n sql.Node, _ sql.Row) (sql.RowIter, error) {
	if err := x.guard(ctx, n); err != nil {
		return nil, err
	}
	if steps := alterations(n); steps != nil {
		return done(x.alterTable(ctx, steps))
	}
	switch n := n.(type) {
	case *plan.DescribeQuery:
		return pushdown.Explain(ctx, x.SQL.Analyzer.ExecBuilder, n)
	case *plan.CreateTable:
		return done(x.createTable(ctx, n))
	case *plan.RenameTable:
		return done(x.renameTables(ctx, n))
	case *plan.CreateView:
		if db, ok := ours(n.Database()); ok && n.IsReplace {
			return done(db.replaceView(ctx, n))
		}
	}
	return nil, x.adjustListing(ctx, n)
}

func done(err error) (sql.RowIter, error) {
	if err != nil {
		return nil, err
	}
	return sql.RowsToRowIter(sql.NewRow(types.NewOkResult(0))), nil
}

func unsupported(what, cure string) error { return value.Unsupported(what, cure) }
