package engine

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/vitess/go/mysql"
)

const errTableAccessDenied = 1142

var errServerFiles = mysql.NewSQLError(mysql.EROptionPreventsStatement, mysql.SSUnknownSQLState,
	"hsqld never reads or writes the server's files for a client; send or save the data on the client's side")

// closeFileAccess is a second lock behind the guard: it confines the engine to a folder that cannot exist.
var closeFileAccess = sync.OnceValue(func() error {
	return sql.SystemVariables.AssignValues(map[string]any{"secure_file_priv": filepath.Join(os.DevNull, "none")})
})

var loadFile = sql.FunctionN{Name: "load_file", Fn: func(*sql.Context, ...sql.Expression) (sql.Expression, error) {
	return nil, errServerFiles
}}

// guard refuses what the stock engine would let any client do to the server.
func (e *Engine) guard(ctx *sql.Context, n sql.Node) error {
	switch n := n.(type) {
	case *plan.Into:
		if len(n.IntoVars) == 0 {
			return errServerFiles
		}
	case *plan.LoadData:
		if !n.Local {
			return errServerFiles
		}
	case *plan.Set:
		for _, assignment := range n.Exprs {
			if setsGlobal(assignment) && !e.may(ctx, sql.PrivilegeCheckSubject{}, sql.PrivilegeType_Super) {
				return mysql.NewSQLError(mysql.ERSpecifiedAccessDenied, "42000", "Access denied; you need the SUPER privilege to set a global variable")
			}
		}
	}
	return nil
}

func setsGlobal(assignment sql.Expression) bool {
	set, ok := assignment.(*expression.SetField)
	if !ok {
		return false
	}
	variable, ok := set.LeftChild.(*expression.SystemVar)
	return ok && !variable.Scope.IsSessionOnly()
}

func (e *Engine) may(ctx *sql.Context, subject sql.PrivilegeCheckSubject, rights ...sql.PrivilegeType) bool {
	accounts := e.SQL.Analyzer.Catalog.MySQLDb
	return !accounts.Enabled() || accounts.UserHasPrivileges(ctx, sql.NewPrivilegedOperation(subject, rights...))
}

// require fails unless the user has the rights on a table.
func (e *Engine) require(ctx *sql.Context, database, table string, rights ...sql.PrivilegeType) error {
	for _, right := range rights {
		if !e.may(ctx, sql.PrivilegeCheckSubject{Database: database, Table: table}, right) {
			return mysql.NewSQLError(errTableAccessDenied, "42000", "%s command denied to user '%s' for table '%s.%s'",
				right, ctx.Client().User, database, table)
		}
	}
	return nil
}
