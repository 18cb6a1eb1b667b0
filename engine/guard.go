package engine

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/account"
)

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
			if setsGlobal(assignment) && !e.has(ctx, account.Super) {
				return mysql.NewSQLError(mysql.ERSpecifiedAccessDenied, "42000", "Access denied; you need the SUPER privilege to set a global variable")
			}
		}
	}
	return e.authorize(ctx, n)
}

func setsGlobal(assignment sql.Expression) bool {
	set, ok := assignment.(*expression.SetField)
	if !ok {
		return false
	}
	variable, ok := set.LeftChild.(*expression.SystemVar)
	return ok && !variable.Scope.IsSessionOnly()
}
