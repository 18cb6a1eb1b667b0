package engine

import (
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/hbasesource"
)

const (
	errDatabaseExists = 1007
	errNoSuchDatabase = 1008
)

// noteOrFail returns an error, unless IF EXISTS or IF NOT EXISTS makes it a note.
func noteOrFail(ctx *sql.Context, allowed bool, err *mysql.SQLError) error {
	if !allowed {
		return err
	}
	ctx.Session.Warn(&sql.Warning{Level: "Note", Code: err.Num, Message: err.Message})
	return nil
}

func (e *Engine) createDatabase(ctx *sql.Context, n *plan.CreateDB) (sql.RowIter, error) {
	err := catalog.ErrExists
	if !strings.EqualFold(n.DbName, "mysql") && !strings.EqualFold(n.DbName, sql.InformationSchemaDatabaseName) {
		err = e.catalog.CreateDatabase(ctx, n.DbName)
	}
	if errors.Is(err, catalog.ErrExists) {
		err = noteOrFail(ctx, n.IfNotExists, mysql.NewSQLError(errDatabaseExists, "", "Can't create database '%s'; database exists", n.DbName))
	}
	return sql.RowsToRowIter(sql.Row{types.NewOkResult(1)}), err
}

// dropDatabase takes the name exactly as it is spelled.
func (e *Engine) dropDatabase(ctx *sql.Context, n *plan.DropDB) (sql.RowIter, error) {
	dropped, err := e.catalog.DropDatabase(ctx, n.DbName)
	if errors.Is(err, hbasesource.ErrNoNamespace) {
		err = noteOrFail(ctx, n.IfExists, mysql.NewSQLError(errNoSuchDatabase, "", "Can't drop database '%s'; database doesn't exist", n.DbName))
	} else if err == nil && ctx.GetCurrentDatabase() == n.DbName {
		ctx.SetCurrentDatabase("")
	}
	return sql.RowsToRowIter(sql.Row{types.NewOkResult(dropped)}), err
}
