package engine

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// procedure returns one of hsqld's own procedures. They need SELECT on their table, and no EXECUTE.
func (e *Engine) procedure(name string) (statement, bool) {
	onTable := func(schema sql.Schema, run func(*sql.Context, *mapping.Table) ([]sql.Row, error)) statement {
		return statement{name: name, schema: schema, run: func(ctx *sql.Context, arguments sql.Row) ([]sql.Row, error) {
			if len(arguments) != 1 {
				return nil, fmt.Errorf("%s takes one argument, the name of a table, as in CALL %[1]s('access_logs')", name)
			}
			table, err := e.tableNamed(ctx, arguments[0])
			if err != nil {
				return nil, err
			}
			return run(ctx, table)
		}}
	}
	switch name {
	case "hsqld_refresh":
		return onTable(sql.Schema{{Name: "column", Type: types.LongText}, {Name: "type", Type: types.LongText}}, e.refresh), true
	case "hsqld_infer":
		return onTable(sql.Schema{{Name: "statement", Type: types.LongText}}, e.infer), true
	case "hsqld_regions":
		return onTable(sql.Schema{
			{Name: "start_key", Type: types.LongText}, {Name: "end_key", Type: types.LongText}, {Name: "server", Type: types.LongText},
		}, e.regions), true
	}
	return statement{}, false
}

func (e *Engine) refresh(ctx *sql.Context, table *mapping.Table) (rows []sql.Row, err error) {
	if table, err = e.catalog.Refresh(ctx, table); err != nil {
		return nil, err
	}
	for _, column := range table.Definition.Columns {
		rows = append(rows, sql.Row{column.Name, column.Type})
	}
	return rows, nil
}

func (e *Engine) infer(ctx *sql.Context, table *mapping.Table) ([]sql.Row, error) {
	// The sample shows every cell, also those that a mapping leaves out.
	if err := e.requireCells(ctx, table.Source); err != nil {
		return nil, err
	}
	suggestion, err := e.catalog.Suggest(ctx, table)
	return []sql.Row{{suggestion}}, err
}

// regions spells keys as the HBase shell does. The first start and the last end are empty.
func (e *Engine) regions(ctx *sql.Context, table *mapping.Table) (rows []sql.Row, err error) {
	regions, err := e.client.Regions(ctx, table.Source)
	for _, region := range regions {
		rows = append(rows, sql.Row{span.Escape(region.Keys.Start), span.Escape(region.Keys.Stop), region.Server})
	}
	return rows, err
}

// spellings returns what an argument such as 't', 'db.t' or 'namespace:t' may mean, likeliest first.
// Only a dot is ambiguous, since a table's name may hold one.
func spellings(ctx *sql.Context, argument any) ([]catalog.Name, error) {
	converted, _, err := types.LongText.Convert(ctx, argument)
	text, _ := converted.(string)
	if err != nil || text == "" {
		return nil, errors.New("give the name of a table in quotes, such as 'access_logs' or 'shop.orders'")
	}
	if database, table, ok := strings.Cut(text, ":"); ok {
		return []catalog.Name{{Database: database, Table: table}}, nil
	}
	names := []catalog.Name{{Database: ctx.GetCurrentDatabase(), Table: text}}
	if database, table, ok := strings.Cut(text, "."); ok {
		names = append(names, catalog.Name{Database: database, Table: table})
	}
	return names, nil
}

// findNamed returns what find makes of the first spelling of an argument that is a table which the user may read.
func findNamed[T any](ctx *sql.Context, e *Engine, argument any, find func(catalog.Name) (T, error)) (found T, err error) {
	names, err := spellings(ctx, argument)
	if err != nil {
		return found, err
	}
	missing := error(sql.ErrTableNotFound.New(fmt.Sprint(argument)))
	for _, name := range names {
		if denied := e.require(ctx, name.Database, name.Table, account.Select); denied != nil {
			missing = denied
			continue
		}
		if name.Database, err = e.catalog.FindDatabase(ctx, name.Database); err == nil {
			found, err = find(name)
		}
		if !errors.Is(err, catalog.ErrNoTable) && !errors.Is(err, catalog.ErrNoDatabase) {
			return found, err
		}
	}
	return found, missing
}

func (e *Engine) tableNamed(ctx *sql.Context, argument any) (*mapping.Table, error) {
	return findNamed(ctx, e, argument, func(name catalog.Name) (*mapping.Table, error) { return e.readableTable(ctx, name) })
}

// readableTable returns the table that a name leads to, if the user may read it.
func (e *Engine) readableTable(ctx *sql.Context, name catalog.Name) (*mapping.Table, error) {
	table, err := e.catalog.Table(ctx, name)
	if table != nil {
		name.Table = table.Name
	}
	return table, cmp.Or(e.require(ctx, name.Database, name.Table, account.Select), err)
}
