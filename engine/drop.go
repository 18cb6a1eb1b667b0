package engine

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
)

// dropTables takes names exactly as they are spelled, which the engine's own DROP TABLE does not.
// As in MySQL, it drops nothing unless it can drop all.
func (e *Engine) dropTables(ctx *sql.Context, tables ast.TableNames, ifExists bool) error {
	var found []catalog.Name
	var unknown []string
	for _, table := range tables {
		name := catalog.Name{Database: cmp.Or(table.DbQualifier.String(), ctx.GetCurrentDatabase()), Table: table.Name.String()}
		if err := e.require(ctx, name.Database, name.Table, account.Drop); err != nil {
			return err
		}
		switch err := e.catalog.CheckDroppable(ctx, name); {
		case err == nil:
			found = append(found, name)
		case errors.Is(err, catalog.ErrNoTable):
			unknown = append(unknown, name.String())
		default:
			return err
		}
	}
	if len(unknown) > 0 {
		if err := noteOrFail(ctx, ifExists, mysql.NewSQLError(mysql.ERBadTable, "42S02", "Unknown table '%s'", strings.Join(unknown, ","))); err != nil {
			return err
		}
	}
	for _, name := range found {
		if err := e.catalog.DropTable(ctx, name); err != nil {
			return err
		}
	}
	return nil
}
