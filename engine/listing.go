package engine

import (
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/scan"
)

// listedDatabase is a database as listings see it. Its tables are sampled only if their columns
// are asked for, and one that cannot be read is listed without any.
type listedDatabase struct{ *database }

func (d listedDatabase) GetTableNames(ctx *sql.Context) ([]string, error) {
	names, err := d.database.GetTableNames(ctx)
	if keep, ok := ctx.Value(tableFilterKey{}).(tableFilter); ok {
		names = slices.DeleteFunc(names, func(name string) bool { return !keep(d.name, name) })
	}
	return names, err
}

func (d listedDatabase) GetTableInsensitive(ctx *sql.Context, name string) (sql.Table, bool, error) {
	listed := &listedTable{name: name, load: sync.OnceValue(func() *table {
		mapped, err := d.engine.catalog.Table(ctx, d.qualify(name))
		if err != nil {
			ctx.Warn(mysql.ERUnknownError, "%s is listed without its columns: %v", d.qualify(name), err)
			mapped = &mapping.Table{Database: d.name, Name: name}
		}
		return withResolvedDefaults(ctx, newTable(scan.Source{Table: mapped}))
	})}
	if defined, _ := d.engine.catalog.Defined(ctx, d.qualify(name)); defined != nil {
		listed.comment = defined.Definition.Comment
	}
	return listed, true, nil
}

func withResolvedDefaults(ctx *sql.Context, t *table) *table {
	for _, column := range t.schema {
		if column.Default == nil {
			continue
		}
		if resolved, err := planbuilder.StringToColumnDefaultValue(ctx, column.Default.Expr.String()); err == nil {
			resolved.OutType, column.Default = column.Type, resolved
		}
	}
	return t
}

// listedTable has no rows. Unlike a table in a query, it shows its key as an index.
type listedTable struct {
	sql.Table
	name, comment string
	load          func() *table
}

var _ sql.IndexAddressableTable = (*listedTable)(nil)

func (t *listedTable) Name() string                                                 { return t.name }
func (t *listedTable) Comment() string                                              { return t.comment }
func (t *listedTable) Collation() sql.CollationID                                   { return mapping.ByCodePoint }
func (t *listedTable) Schema(*sql.Context) sql.Schema                               { return t.load().schema }
func (t *listedTable) GetIndexes(*sql.Context) ([]sql.Index, error)                 { return t.load().indexes(), nil }
func (t *listedTable) IndexedAccess(*sql.Context, sql.IndexLookup) sql.IndexedTable { return nil }
func (t *listedTable) PreciseMatch() bool                                           { return false }

// listedCatalog lets SHOW TABLE STATUS see tables as listings do.
type listedCatalog struct {
	sql.Catalog
	database listedDatabase
}

func (c listedCatalog) Table(ctx *sql.Context, _, name string) (sql.Table, sql.Database, error) {
	table, _, err := c.database.GetTableInsensitive(ctx, name)
	return table, c.database, err
}

// adjustListing adjusts the nodes that list things. They are this statement's own, so it may change them.
func (e *Engine) adjustListing(ctx *sql.Context, n sql.Node) error {
	switch n := n.(type) {
	case *plan.ShowDatabases:
		_, err := e.catalog.Databases(ctx)
		return err
	case *plan.ShowTableStatus:
		if db, ok := ours(n.Database()); ok {
			n.Catalog = listedCatalog{n.Catalog, listedDatabase{db}}
		}
	case *plan.ShowIndexes:
		if table, ok := tableOf(n.Child); ok {
			n.IndexesToShow = table.indexes()
		}
	case *plan.Filter:
		narrowInformationSchema(ctx, n)
	}
	return nil
}
