package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/engine/scan"
)

// PlanLookup returns the finished plan of a simple query by values, or nil for any other statement and
// for one that the engine would refuse. It keeps nothing, so a change of the table or of rights counts at once.
func (e *Engine) PlanLookup(ctx *sql.Context, statement ast.Statement, bindings map[string]ast.Expr) (sql.Node, error) {
	query, ok := syntax.LookupOf(statement)
	if !ok {
		return nil, nil
	}
	if _, err := e.user(ctx); err != nil {
		return nil, err // here and below: the engine would wait as long again for a cluster that is down
	}
	mayRead := func(database, table string) bool { return e.require(ctx, database, table, account.Select) == nil }
	name := catalog.Name{Database: cmp.Or(query.Table.DbQualifier.String(), ctx.GetCurrentDatabase()), Table: query.Table.Name.String()}
	if name.Database == "" || strings.EqualFold(name.Database, sql.InformationSchemaDatabaseName) || !mayRead(name.Database, name.Table) {
		return nil, nil
	}
	table, err := e.tableUnlessView(ctx, name)
	if errors.Is(err, catalog.ErrNoDatabase) || errors.Is(err, catalog.ErrNoTable) || table != nil && !mayRead(table.Database, table.Name) {
		return nil, nil
	} else if table == nil {
		return nil, err
	}
	return pushdown.PlanLookup(ctx, scan.Source{Client: e.client, Table: table, Cache: e.cache}, query, bindings), nil
}

// tableUnlessView returns nil for a view, which hides a table of its name.
func (e *Engine) tableUnlessView(ctx *sql.Context, name catalog.Name) (_ *mapping.Table, err error) {
	if name.Database, err = e.catalog.FindDatabase(ctx, name.Database); err != nil {
		return nil, err
	}
	if _, view, err := e.catalog.View(ctx, name); view != nil || err != nil {
		return nil, err
	}
	return e.catalog.Table(ctx, name)
}
