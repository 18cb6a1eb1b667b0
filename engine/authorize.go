package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/vitess/go/mysql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
)

// Rights are checked against the table that a name resolved to, never against the name as typed,
// which may differ in case or stand for a WITH clause. Reading is checked when a name is looked up,
// and writing when the plan is about to run.

// announcer hears from the engine what a statement means to do with each name, just before it looks it up.
type announcer struct {
	sql.NoopAuthorizationHandler
	*Engine
}

func (a announcer) HandleAuth(ctx *sql.Context, _ sql.AuthorizationQueryState, auth ast.AuthInformation) error {
	s := namedBy(ctx)
	switch auth.AuthType {
	case ast.AuthType_REPLICATION, ast.AuthType_BINLOG:
		return a.require(ctx, "", "", account.Super)
	case ast.AuthType_INSERT, ast.AuthType_REPLACE, ast.AuthType_ALTER, ast.AuthType_DROP, ast.AuthType_INDEX:
		s.verb = auth.AuthType
	case ast.AuthType_FILE: // LOAD DATA
		s.verb = ast.AuthType_INSERT
	default:
		if s.verb = ""; auth.TargetType == ast.AuthTargetType_SingleTableIdentifier {
			if s.reads == nil {
				s.reads = map[string]bool{}
			}
			s.reads[strings.ToLower(auth.TargetNames[1])] = true
		}
	}
	return nil
}

// mayOpen fails unless the statement may look at the table or view that a name has led to.
// The error names it as typed, so that it is the same whether or not there is one.
func (e *Engine) mayOpen(ctx *sql.Context, typed catalog.Name, found string) error {
	actor, err := e.actor(ctx)
	if err != nil {
		return err
	}
	s, scope := namedBy(ctx), account.Scope{Database: typed.Database, Table: found}
	if actor.Has(scope, account.Select) || actor.Sees(scope) && !s.reads[strings.ToLower(typed.Table)] {
		return nil
	}
	return denied(actor, cmp.Or(s.verb, string(account.Select)), account.Scope(typed))
}

// mayOpenDatabase lets a session's current database through: every statement looks it up, and it shows only what the user may see.
func (e *Engine) mayOpenDatabase(ctx *sql.Context, typed, found string) error {
	actor, err := e.actor(ctx)
	if err != nil || typed == ctx.GetCurrentDatabase() || actor.Sees(account.Scope{Database: found}) {
		return err
	}
	return denied(actor, "", account.Scope{Database: typed})
}

// authorize checks the rights that a node needs to run.
func (e *Engine) authorize(ctx *sql.Context, n sql.Node) error {
	if _, err := e.user(ctx); err != nil {
		return err
	}
	for _, step := range alterations(n) {
		if err := e.requireOn(ctx, step.table, account.Alter); err != nil {
			return err
		}
	}
	switch n := n.(type) {
	case *plan.InsertInto:
		return e.mayInsert(ctx, n)
	case *plan.CreateDB:
		return e.require(ctx, n.DbName, "", account.Create)
	case *plan.DropDB:
		return e.require(ctx, n.DbName, "", account.Drop)
	case *plan.ShowCreateTable, *plan.DescribeQuery:
		return namedBy(ctx).unviewable
	case *plan.ShowProcessList:
		e.hideOthersProcesses(ctx)
	case *plan.Kill:
		return e.mayKill(ctx, n.ConnID)
	case *plan.CreateSpatialRefSys, *plan.AnalyzeTable, *plan.UpdateHistogram, *plan.DropHistogram:
		return e.require(ctx, "", "", account.Super) // they change the whole process
	}
	return nil
}

// requireOn is require for the table that a node reads.
func (e *Engine) requireOn(ctx *sql.Context, n sql.Node, rights ...account.Right) error {
	if t, ok := tableOf(n); ok {
		return e.require(ctx, t.catalogName().Database, t.Name(), rights...)
	}
	return nil
}

func (e *Engine) mayInsert(ctx *sql.Context, n *plan.InsertInto) error {
	rights := []account.Right{account.Insert}
	if n.IsReplace {
		rights = append(rights, account.Delete)
	}
	if n.OnDupExprs.HasUpdates() {
		rights = append(rights, account.Update, account.Select)
	}
	if destination, ok := n.Destination.(*plan.InsertDestination); ok {
		return e.requireOn(ctx, destination.Child, rights...)
	}
	return nil
}

// mayEdit checks an UPDATE or a DELETE of the given table.
func (e *Engine) mayEdit(ctx *sql.Context, statement, table sql.Node) error {
	if _, deletes := statement.(*plan.DeleteFrom); deletes {
		return e.requireOn(ctx, table, account.Delete, account.Select)
	}
	return e.requireOn(ctx, table, account.Update, account.Select)
}

// mayName checks that the user may give a new table or view this name. It would draw the queries
// that now reach a discovered table of that name, or anything whose name differs only in case.
func (e *Engine) mayName(ctx *sql.Context, name catalog.Name, right account.Right) error {
	if err := e.require(ctx, name.Database, name.Table, right); err != nil || e.require(ctx, name.Database, "", everyRight...) == nil {
		return err
	}
	taken, err := e.namesIn(ctx, name.Database)
	if err != nil {
		return err
	}
	switch defined, inHBase, err := e.catalog.Taken(ctx, name); {
	case defined || err != nil:
		return err // the statement itself finds that it exists
	case inHBase: // the listing may be a moment old
		taken = append(taken, name.Table)
	}
	for _, other := range taken {
		if strings.EqualFold(other, name.Table) && e.require(ctx, name.Database, other, everyRight...) != nil {
			return mysql.NewSQLError(errTableAccessDenied, "42000", "The name '%s' would hide a table on which you lack some right; choose another", name)
		}
	}
	return nil
}

// namesIn lists all tables and views of a database, whoever asks.
func (e *Engine) namesIn(ctx *sql.Context, database string) ([]string, error) {
	tables, err := e.catalog.TableNames(ctx, database)
	if err != nil {
		return nil, err
	}
	views, err := e.catalog.Views(ctx, database)
	return slices.AppendSeq(tables, maps.Keys(views)), err
}

// ownProcesses is the process list of a user who may not see others'.
type ownProcesses struct {
	sql.ProcessList
	user string
}

func (l ownProcesses) Processes() []sql.Process {
	return slices.DeleteFunc(l.ProcessList.Processes(), func(p sql.Process) bool { return p.User != l.user })
}

func (e *Engine) hideOthersProcesses(ctx *sql.Context) {
	if !e.has(ctx, account.Process) {
		ctx.ProcessList = ownProcesses{ctx.ProcessList, ctx.Client().User}
	}
}

func (e *Engine) mayKill(ctx *sql.Context, connection uint32) error {
	for _, process := range e.SQL.ProcessList.Processes() {
		if process.Connection != connection {
			continue
		}
		if process.User != ctx.Client().User && !e.has(ctx, account.Super) {
			return mysql.NewSQLError(mysql.ERKillDenied, "", "You are not owner of thread %d", connection)
		}
		return nil
	}
	return mysql.NewSQLError(mysql.ERNoSuchThread, "", "Unknown thread id: %d", connection)
}
