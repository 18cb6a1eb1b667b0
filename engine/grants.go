package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog/account"
)

const errIllegalGrant = 1144

// grantOf reads the rights and scope of a GRANT or REVOKE, which must be the user's to give.
func (e *Engine) grantOf(ctx *sql.Context, privileges []ast.Privilege, level ast.PrivilegeLevel, object ast.GrantObjectType) (grant account.Grant, err error) {
	if grant.Scope, err = scopeOf(ctx, level); err != nil {
		return grant, err
	}
	for _, privilege := range privileges {
		switch right := account.Right(strings.ToUpper(privilege.String())); {
		case len(privilege.Columns) > 0 || object != ast.GrantObjectType_Any && object != ast.GrantObjectType_Table:
			return grant, unsupported("a right on a column or routine", "to open only some columns, grant SELECT on a view of them")
		case privilege.Type == ast.PrivilegeType_All:
			grant.Rights = append(grant.Rights, grant.All()...)
		case right == account.GrantOption || slices.Contains(grant.All(), right):
			grant.Rights = append(grant.Rights, right)
		case privilege.Type != ast.PrivilegeType_Usage:
			return grant, mysql.NewSQLError(errIllegalGrant, "42000", "hsqld has no right %s on %s; it has %v", right, grant.Scope, grant.All())
		}
	}
	return grant, e.require(ctx, grant.Database, grant.Table, slices.Concat([]account.Right{account.GrantOption}, grant.Rights)...)
}

func scopeOf(ctx *sql.Context, level ast.PrivilegeLevel) (scope account.Scope, err error) {
	if level.Database == "*" && level.TableRoutine == "*" {
		return scope, nil
	}
	// To MySQL an underscore is a wildcard here, so careful scripts escape it.
	scope.Database = cmp.Or(strings.ReplaceAll(level.Database, `\_`, "_"), ctx.GetCurrentDatabase())
	if level.TableRoutine != "*" {
		scope.Table = level.TableRoutine
	}
	switch {
	case scope.Database == "":
		return scope, sql.ErrNoDatabaseSelected.New()
	case strings.ContainsAny(scope.Database, "%*") || level.TableRoutine == "":
		return scope, unsupported("a pattern of names in a grant", "name each database")
	}
	return scope, nil
}

func (e *Engine) grant(ctx *sql.Context, n *ast.GrantPrivilege) error {
	grant, err := e.grantOf(ctx, n.Privileges, n.PrivilegeLevel, n.ObjectType)
	if err != nil {
		return err
	} else if n.As != nil {
		return unsupported("GRANT .. AS", "remove it")
	}
	if grant.Table != "" && !slices.Contains(grant.Rights, account.Create) {
		if names, err := e.namesIn(ctx, grant.Database); err != nil {
			return err
		} else if !slices.Contains(names, grant.Table) {
			return mysql.NewSQLError(mysql.ERNoSuchTable, "42S02", "Table '%s.%s' doesn't exist; in a grant, case matters", grant.Database, grant.Table)
		}
	}
	if n.WithGrantOption {
		grant.Rights = append(grant.Rights, account.GrantOption)
	}
	return e.changeEach(ctx, "GRANT", n.To, false, func(_ *account.List, found *account.Account) error {
		found.SetGranted(grant.Scope, append(found.Granted(grant.Scope), grant.Rights...))
		return nil
	})
}

func (e *Engine) revoke(ctx *sql.Context, n *ast.RevokePrivilege) error {
	if n.Auth.AuthType == ast.AuthType_REVOKE_ALL {
		return e.revokeEverything(ctx, n)
	}
	grant, err := e.grantOf(ctx, n.Privileges, n.PrivilegeLevel, n.ObjectType)
	if err != nil {
		return err
	}
	revoked := func(right account.Right) bool { return slices.Contains(grant.Rights, right) }
	return e.changeEach(ctx, "REVOKE", n.From, n.IgnoreUnknownUser, func(_ *account.List, found *account.Account) error {
		if grant.Scope == (account.Scope{}) && n.Privileges[0].Type == ast.PrivilegeType_All {
			found.Grants = nil // as in MySQL, this reaches every level
			return nil
		}
		held := found.Granted(grant.Scope)
		if !slices.ContainsFunc(held, revoked) {
			return noteOrFail(ctx, n.IfExists, noSuchGrant(found.Name))
		}
		found.SetGranted(grant.Scope, slices.DeleteFunc(held, revoked))
		return nil
	})
}

func (e *Engine) revokeEverything(ctx *sql.Context, n *ast.RevokePrivilege) error {
	if err := e.require(ctx, "", "", account.CreateUser); err != nil {
		return err
	}
	return e.changeEach(ctx, "REVOKE", n.From, n.IgnoreUnknownUser, func(_ *account.List, found *account.Account) error {
		found.Grants = nil
		return nil
	})
}

func noSuchGrant(user string) *mysql.SQLError {
	return mysql.NewSQLError(mysql.ERNonExistingGrant, "42000", "There is no such grant defined for user '%s'", user)
}

// visibleAccounts returns all accounts to one who manages them, and otherwise the user's own.
func (e *Engine) visibleAccounts(ctx *sql.Context) (account.List, error) {
	if !e.has(ctx, account.CreateUser) {
		user, err := e.user(ctx)
		return account.List{user}, err
	}
	stored, err := e.catalog.Accounts(ctx)
	return slices.Concat(account.List{account.Root}, stored), err
}

func (e *Engine) showGrants(n *ast.ShowGrants) *statement {
	return &statement{name: "SHOW GRANTS", schema: sql.Schema{{Name: "Grants", Type: types.Text}}, run: func(ctx *sql.Context, _ sql.Row) (rows []sql.Row, err error) {
		shown, err := e.user(ctx)
		if err == nil && n.For != nil && !isSelf(shown, *n.For) {
			shown, err = e.otherAccount(ctx, *n.For)
		}
		if err != nil {
			return nil, err
		}
		for _, line := range shown.Statements() {
			rows = append(rows, sql.Row{line})
		}
		return rows, nil
	}}
}

func (e *Engine) otherAccount(ctx *sql.Context, name ast.AccountName) (*account.Account, error) {
	if err := e.require(ctx, "", "", account.CreateUser); err != nil {
		return nil, err
	}
	accounts, err := e.catalog.Accounts(ctx)
	if found := findAccount(accounts, name); found != nil || err != nil {
		return found, err
	}
	return nil, noSuchGrant(name.Name)
}

// readPrivileges returns the reader of a table such as information_schema.TABLE_PRIVILEGES, whose scopes have so many names.
func (e *Engine) readPrivileges(names int) schemaReader {
	return func(ctx *sql.Context, _ sql.Catalog) (sql.RowIter, error) {
		accounts, err := e.visibleAccounts(ctx)
		if err != nil {
			return nil, err
		}
		var rows []sql.Row
		for _, a := range accounts {
			grantee := "'" + a.Name + "'@'" + a.Host + "'"
			if names == 0 && a.Granted(account.Scope{}) == nil {
				rows = append(rows, sql.Row{grantee, "def", "USAGE", "NO"})
			}
			for _, grant := range a.Grants {
				scope := slices.DeleteFunc(sql.Row{grant.Database, grant.Table}, func(name any) bool { return name == "" })
				for _, right := range grant.Rights {
					if len(scope) == names && right != account.GrantOption {
						grantable := yesOrNo(slices.Contains(grant.Rights, account.GrantOption))
						rows = append(rows, slices.Concat(sql.Row{grantee, "def"}, scope, sql.Row{string(right), grantable}))
					}
				}
			}
		}
		return sql.RowsToRowIter(rows...), nil
	}
}

func yesOrNo(yes bool) string {
	if yes {
		return "YES"
	}
	return "NO"
}
