package engine

import (
	"errors"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/mysql_db"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/engine/scan"
)

// database is one namespace.
type database struct {
	engine *Engine
	name   string
}

var (
	_ sql.VersionedDatabase = (*database)(nil)
	_ sql.ViewDatabase      = (*database)(nil)
	_ sql.TriggerDatabase   = (*database)(nil)
)

// unwrap returns a database without the wrapper that checks rights.
func unwrap(db sql.Database) sql.Database {
	if privileged, ok := db.(mysql_db.PrivilegedDatabase); ok {
		return privileged.Unwrap()
	}
	return db
}

func ours(db sql.Database) (*database, bool) {
	found, ok := unwrap(db).(*database)
	return found, ok
}

func (d *database) Name() string { return d.name }

func (d *database) qualify(table string) catalog.Name {
	return catalog.Name{Database: d.name, Table: table}
}

func (d *database) GetTableNames(ctx *sql.Context) ([]string, error) {
	return d.engine.catalog.TableNames(ctx, d.name)
}

func (d *database) GetTableInsensitive(ctx *sql.Context, name string) (sql.Table, bool, error) {
	return d.table(ctx, name, time.Time{})
}

func (d *database) GetTableNamesAsOf(ctx *sql.Context, _ any) ([]string, error) {
	return d.GetTableNames(ctx)
}

func (d *database) GetTableInsensitiveAsOf(ctx *sql.Context, name string, asOf any) (sql.Table, bool, error) {
	instant, err := parseAsOf(ctx, asOf)
	if err != nil {
		return nil, false, err
	}
	return d.table(ctx, name, instant)
}

func (d *database) table(ctx *sql.Context, name string, asOf time.Time) (sql.Table, bool, error) {
	mapped, err := d.engine.catalog.Table(ctx, d.qualify(name))
	if errors.Is(err, catalog.ErrNoTable) {
		namedBy(ctx).missing = d.qualify(name)
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	noteTable(ctx, mapped)
	return newTable(scan.Source{Client: d.engine.client, Table: mapped, AsOf: asOf, Cache: d.engine.cache}), true, nil
}

// With accounts on, the engine asks every database for its triggers.

func (d *database) GetTriggers(*sql.Context) ([]sql.TriggerDefinition, error) { return nil, nil }

func (d *database) CreateTrigger(*sql.Context, sql.TriggerDefinition) error {
	return unsupported("a trigger", "do its work in the application")
}

func (d *database) DropTrigger(_ *sql.Context, name string) error {
	return sql.ErrTriggerDoesNotExist.New(name)
}
