package engine

import (
	"errors"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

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

func ours(db sql.Database) (*database, bool) {
	found, ok := db.(*database)
	return found, ok
}

func (d *database) Name() string { return d.name }

func (d *database) qualify(table string) catalog.Name {
	return catalog.Name{Database: d.name, Table: table}
}

func (d *database) GetTableNames(ctx *sql.Context) ([]string, error) {
	names, err := d.engine.catalog.TableNames(ctx, d.name)
	return slices.DeleteFunc(names, func(name string) bool { return !d.engine.sees(ctx, d.name, name) }), err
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
	found := name
	if err == nil {
		found = mapped.Name
	}
	if denial := d.engine.mayOpen(ctx, d.qualify(name), found); denial != nil {
		return nil, false, denial
	} else if errors.Is(err, catalog.ErrNoTable) {
		namedBy(ctx).missing = d.qualify(name)
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	noteTable(ctx, mapped)
	return newTable(scan.Source{Client: d.engine.client, Table: mapped, AsOf: asOf, Cache: d.engine.cache}), true, nil
}

// The engine asks every database for its triggers.

func (d *database) GetTriggers(*sql.Context) ([]sql.TriggerDefinition, error) { return nil, nil }

func (d *database) CreateTrigger(*sql.Context, sql.TriggerDefinition) error {
	return unsupported("a trigger", "do its work in the application")
}

func (d *database) DropTrigger(_ *sql.Context, name string) error {
	return sql.ErrTriggerDoesNotExist.New(name)
}
