package engine

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
)

// showCreateView keeps what the engine's own answer loses: the column list, and whose rights count.
// It names no definer for root, since whoever runs the statement again can only have fewer rights.
func (e *Engine) showCreateView(ctx *sql.Context, bound *plan.SubqueryAlias) (sql.RowIter, error) {
	view := namedBy(ctx).firstView
	definer, err := e.accountWithID(ctx, view.Definer)
	if err != nil {
		return nil, err
	}
	var security, columns string
	if definer == nil {
		security = "SQL SECURITY INVOKER "
	} else if definer != account.Root {
		security = fmt.Sprintf("DEFINER=%s SQL SECURITY DEFINER ", definer)
	}
	parsed, _, _, err := e.SQL.Parser.ParseWithOptions(ctx, view.Statement, ';', false, sql.NewSqlModeFromString(view.SQLMode).ParserOptions())
	if ddl, ok := parsed.(*ast.DDL); ok && len(ddl.ViewSpec.Columns) > 0 {
		columns = " " + ast.String(ddl.ViewSpec.Columns)
	}
	statement := fmt.Sprintf("CREATE %sVIEW %s%s AS %s", security, sql.DefaultMySQLSchemaFormatter.QuoteIdentifier(bound.Name()), columns, view.Query)
	return sql.RowsToRowIter(sql.Row{bound.Name(), statement, "utf8mb4", mapping.ByCodePoint.Name()}), err
}
