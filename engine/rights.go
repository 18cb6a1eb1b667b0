package engine

import (
	"context"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

const errTableAccessDenied = 1142

// everyRight is what it takes to map a table, or to put another in its place.
var everyRight = []account.Right{account.Select, account.Insert, account.Update, account.Delete, account.Create, account.Alter, account.Drop}

// authority is whose rights the current command runs with. The engine's own grant tables are
// off: they ignore the case of names and live in one process.
type authority struct {
	user *account.Account // as of the command's start
	// definer replaces user while a view's query is bound; entering is that of the view last looked up.
	definer, entering *account.Account

	reads      map[string]bool // the names that the statement selects from, in lower case
	verb       string          // what it does with the table that it named last
	firstView  *catalog.View   // the one that SHOW CREATE VIEW asks about
	unviewable error           // why the user may not see inside one of its views
}

// FindAccount returns the account that a client asks to log in as, or nil.
func (e *Engine) FindAccount(ctx context.Context, name string) (*account.Account, error) {
	return e.catalog.Account(ctx, name)
}

// user returns the session's account. It fails rather than give rights that are over a second old.
func (e *Engine) user(ctx *sql.Context) (*account.Account, error) {
	s, ok := ctx.Session.(*session)
	if !ok { // the gateway's own work
		return account.Root, nil
	}
	if s.user == nil {
		found, err := e.accountWithID(ctx, s.accountID)
		if err != nil {
			return nil, err
		} else if found == nil || found.Name != ctx.Client().User {
			return nil, mysql.NewSQLError(mysql.ERAccessDeniedError, mysql.SSAccessDeniedError, "Access denied for user '%s': the account was dropped or renamed", ctx.Client().User)
		}
		s.user = found
	}
	return s.user, nil
}

func (e *Engine) accountWithID(ctx *sql.Context, id string) (*account.Account, error) {
	if id == account.Root.ID {
		return account.Root, nil
	}
	accounts, err := e.catalog.Accounts(ctx)
	return accounts.WithID(id), err
}

// actor returns the account whose rights count now: the user's, or inside a view its definer's.
func (e *Engine) actor(ctx *sql.Context) (*account.Account, error) {
	if definer := namedBy(ctx).definer; definer != nil {
		return definer, nil
	}
	return e.user(ctx)
}

// has reports whether the actor holds a right on the whole gateway.
func (e *Engine) has(ctx *sql.Context, right account.Right) bool {
	return e.require(ctx, "", "", right) == nil
}

// sees reports whether a table, or with no table a database, belongs in the actor's listings.
func (e *Engine) sees(ctx *sql.Context, database, table string) bool {
	actor, err := e.actor(ctx)
	return err == nil && actor.Sees(account.Scope{Database: database, Table: table})
}

// require fails unless the actor has the rights on a table, on a whole database, or with neither on everything.
func (e *Engine) require(ctx *sql.Context, database, table string, rights ...account.Right) error {
	actor, err := e.actor(ctx)
	if err != nil {
		return err
	}
	scope := account.Scope{Database: database, Table: table}
	for _, right := range rights {
		if !actor.Has(scope, right) {
			return denied(actor, string(right), scope)
		}
	}
	return nil
}

func denied(actor *account.Account, verb string, scope account.Scope) error {
	switch {
	case scope.Database == "":
		return mysql.NewSQLError(mysql.ERSpecifiedAccessDenied, "42000", "Access denied; you need the %s privilege for this operation", verb)
	case scope.Table == "":
		return mysql.NewSQLError(mysql.ERDBAccessDenied, "42000", "Access denied for user '%s' to database '%s'", actor.Name, scope.Database)
	}
	return mysql.NewSQLError(errTableAccessDenied, "42000", "%s command denied to user '%s' for table '%s.%s'", verb, actor.Name, scope.Database, scope.Table)
}

// requireCells fails unless the user may read every cell of an HBase table. A right on a mapping
// covers only the cells that it maps, also where the mapping has taken the HBase table's name.
func (e *Engine) requireCells(ctx *sql.Context, source hbasesource.TableName) error {
	denial := e.require(ctx, source.Namespace, source.Name, account.Select)
	if denial != nil || e.require(ctx, source.Namespace, "", account.Select) == nil {
		return denial
	}
	defined, err := e.catalog.Defined(ctx, catalog.Name{Database: source.Namespace, Table: source.Name})
	if defined != nil && defined.Kind == mapping.Mapped {
		return mysql.NewSQLError(errTableAccessDenied, "42000",
			"SELECT on the mapping '%s' covers only its columns; all cells need SELECT on the database '%s'", source.Name, source.Namespace)
	}
	return err
}

// savedActor is what the engine takes for a set of privileges. Around the binding of a view it
// saves the session's set, installs one of its own and puts the first back: the only sign of a view's extent.
type savedActor struct {
	mysql_db.PrivilegeSet
	definer *account.Account
}

func (s *session) GetPrivilegeSet() (sql.PrivilegeSet, uint64) {
	return savedActor{columnPrivileges(s.user), s.definer}, 1
}

func (s *session) SetPrivilegeSet(set sql.PrivilegeSet, _ uint64) {
	if saved, ok := set.(savedActor); ok {
		s.definer, s.viewDepth = saved.definer, s.viewDepth-1
	} else {
		s.definer, s.viewDepth = s.entering, s.viewDepth+1
	}
}

// columnPrivileges fills the PRIVILEGES of information_schema.COLUMNS, and decides nothing.
func columnPrivileges(user *account.Account) mysql_db.PrivilegeSet {
	set := mysql_db.NewPrivilegeSet()
	if user == nil {
		return set
	}
	for _, grant := range user.Grants {
		for _, right := range grant.Rights {
			switch privilege, ok := sql.PrivilegeTypeFromString(string(right)); {
			case !ok:
			case grant.Table != "":
				set.AddTable(grant.Database, grant.Table, privilege)
			case grant.Database != "":
				set.AddDatabase(grant.Database, privilege)
			default:
				set.AddGlobalStatic(privilege)
			}
		}
	}
	return set
}
