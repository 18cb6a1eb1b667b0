package engine

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog/account"
)

const (
	maxUserName     = 32
	errCannotUser   = 1396
	errWeakPassword = 1819
)

// accountStatement returns what runs a statement about accounts, or nil if node is something else.
func (e *Engine) accountStatement(node any) *statement {
	changing := func(name string, run func(*sql.Context) error) *statement {
		return writing(name, func(ctx *sql.Context) (types.OkResult, error) { return types.OkResult{}, run(ctx) })
	}
	switch n := node.(type) {
	case *ast.CreateUser:
		return changing("CREATE USER", func(ctx *sql.Context) error { return e.createUsers(ctx, n) })
	case *ast.DDL:
		if n.Auth.AuthType == ast.AuthType_ALTER_USER {
			return changing("ALTER USER", func(ctx *sql.Context) error { return e.alterUser(ctx, n) })
		}
	case *ast.DropUser:
		return changing("DROP USER", func(ctx *sql.Context) error { return e.dropUsers(ctx, n) })
	case *ast.RenameUser:
		return changing("RENAME USER", func(ctx *sql.Context) error { return e.renameUsers(ctx, n) })
	case *ast.GrantPrivilege:
		return changing("GRANT", func(ctx *sql.Context) error { return e.grant(ctx, n) })
	case *ast.RevokePrivilege:
		return changing("REVOKE", func(ctx *sql.Context) error { return e.revoke(ctx, n) })
	case *ast.ShowGrants:
		return e.showGrants(n)
	case *ast.Flush: // nothing waits to be flushed
		return &statement{name: "FLUSH", schema: types.OkResultSchema, run: func(*sql.Context, sql.Row) ([]sql.Row, error) { return nil, nil }}
	case *ast.CreateRole, *ast.DropRole, *ast.GrantRole, *ast.RevokeRole, *ast.GrantProxy, *ast.RevokeProxy:
		return changing("role", func(*sql.Context) error { return unsupported("a role or proxy", "grant the rights to each user") })
	}
	return nil
}

func hostOf(name ast.AccountName) string {
	return strings.ToLower(cmp.Or(name.Host, account.AnyHost))
}

// findAccount returns the account that a statement names, or nil. A name without a host matches any.
func findAccount(accounts account.List, name ast.AccountName) *account.Account {
	if found := accounts.Named(name.Name); found != nil && (name.Host == "" || hostOf(name) == found.Host) {
		return found
	}
	return nil
}

func cannot(operation string, name ast.AccountName, why string) *mysql.SQLError {
	return mysql.NewSQLError(errCannotUser, "", "Operation %s failed for '%s'@'%s': %s", operation, name.Name, hostOf(name), why)
}

// changeEach stores what change makes of each named account, for all of them or for none.
func (e *Engine) changeEach(ctx *sql.Context, operation string, names []ast.AccountName, ifExists bool, change func(*account.List, *account.Account) error) error {
	return e.catalog.ChangeAccounts(ctx, func(accounts *account.List) (err error) {
		for i := 0; err == nil && i < len(names); i++ {
			switch found := findAccount(*accounts, names[i]); found {
			case account.Root:
				err = cannot(operation, names[i], "root always has every right, and its password comes from HSQLD_ROOT_PASSWORD")
			case nil:
				err = noteOrFail(ctx, ifExists, cannot(operation, names[i], "there is no such account"))
			default:
				err = change(accounts, found)
			}
		}
		return err
	})
}

func checkNewName(operation string, name ast.AccountName) error {
	switch {
	case name.Name == "" || utf8.RuneCountInString(name.Name) > maxUserName || !utf8.ValidString(name.Name):
		return cannot(operation, name, "a name has 1 to 32 characters")
	case !account.ValidHost(hostOf(name)):
		return cannot(operation, name, "a host is %, localhost, an IP address, or a range such as 10.0.0.0/8 or 10.%")
	}
	return nil
}

func passwordOf(given *ast.Authentication) (account.Password, error) {
	if given == nil || given.Password == "" {
		return account.Password{}, mysql.NewSQLError(errWeakPassword, "", "Every account needs a password: add IDENTIFIED BY and one in quotes")
	}
	method := mysql.AuthMethodDescription(strings.ToLower(given.Plugin))
	if method != "" && method != mysql.MysqlNativePassword && method != mysql.CachingSha2Password {
		return account.Password{}, unsupported("this authentication plugin", "use caching_sha2_password, or name none")
	}
	return account.NewPassword(given.Password, method != mysql.CachingSha2Password)
}

var errAccountOptions = unsupported("an account option other than IDENTIFIED BY", "remove it")

func (e *Engine) createUsers(ctx *sql.Context, n *ast.CreateUser) error {
	if err := e.require(ctx, "", "", account.CreateUser); err != nil {
		return err
	}
	if n.TLSOptions != nil || n.AccountLimits != nil || n.PasswordOptions != nil || n.Locked || len(n.DefaultRoles) > 0 {
		return errAccountOptions
	}
	var fresh account.List
	for _, user := range n.Users {
		if user.Auth2 != nil || user.AuthInitial != nil {
			return errAccountOptions
		}
		password, err := passwordOf(user.Auth1)
		if err := cmp.Or(checkNewName("CREATE USER", user.AccountName), err); err != nil {
			return err
		}
		fresh = append(fresh, &account.Account{ID: rand.Text(), Name: user.Name, Host: hostOf(user.AccountName), Password: password})
	}
	return e.catalog.ChangeAccounts(ctx, func(accounts *account.List) error {
		for i, user := range n.Users {
			if accounts.Named(user.Name) == nil {
				*accounts = append(*accounts, fresh[i])
			} else if err := noteOrFail(ctx, n.IfNotExists, cannot("CREATE USER", user.AccountName, "an account has that name")); err != nil {
				return err
			}
		}
		return nil
	})
}

// isSelf reports whether a name is the user's own. The parser spells CURRENT_USER as an empty one.
func isSelf(user *account.Account, name ast.AccountName) bool {
	return name.Name == "" || name.Name == user.Name
}

func (e *Engine) alterUser(ctx *sql.Context, n *ast.DDL) error {
	user, err := e.user(ctx)
	if err == nil && !isSelf(user, n.User) {
		err = e.require(ctx, "", "", account.CreateUser)
	}
	if err != nil {
		return err
	} else if n.AccountLimits != nil {
		return errAccountOptions
	}
	password, err := passwordOf(n.Authentication)
	if err != nil {
		return err
	}
	name := n.User
	name.Name = cmp.Or(name.Name, user.Name)
	return e.changeEach(ctx, "ALTER USER", []ast.AccountName{name}, n.IfExists, func(_ *account.List, found *account.Account) error {
		keepsNativeOff := n.Authentication.Plugin == "" && found.Password.Native == nil
		if found.Password = password; keepsNativeOff {
			found.Password.Native = nil
		}
		return nil
	})
}

func (e *Engine) dropUsers(ctx *sql.Context, n *ast.DropUser) error {
	if err := e.require(ctx, "", "", account.CreateUser); err != nil {
		return err
	}
	return e.changeEach(ctx, "DROP USER", n.AccountNames, n.IfExists, func(accounts *account.List, found *account.Account) error {
		*accounts = slices.DeleteFunc(*accounts, func(a *account.Account) bool { return a == found })
		return nil
	})
}

func (e *Engine) renameUsers(ctx *sql.Context, n *ast.RenameUser) error {
	const operation = "RENAME USER"
	if err := e.require(ctx, "", "", account.CreateUser); err != nil {
		return err
	}
	return e.catalog.ChangeAccounts(ctx, func(accounts *account.List) error {
		for _, rename := range n.Accounts {
			found := findAccount(*accounts, rename.From)
			if found == nil || found == account.Root {
				return cannot(operation, rename.From, "there is no such stored account")
			} else if other := accounts.Named(rename.To.Name); other != nil && other != found {
				return cannot(operation, rename.To, "an account has that name")
			} else if err := checkNewName(operation, rename.To); err != nil {
				return err
			}
			if found.Name = rename.To.Name; rename.To.Host != "" {
				found.Host = hostOf(rename.To)
			}
		}
		return nil
	})
}
