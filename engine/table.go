package engine

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/engine/scan"
)

// table is one statement's handle on a table. It offers the engine no index: queries read it
// through the pushdown rule, which plans key ranges itself.
type table struct {
	source     scan.Source
	whole      sql.PrimaryKeySchema
	projection []string // nil for all columns
	schema     sql.Schema

	feedsItself bool // the statement inserts rows that it reads from the same HBase table
}

var (
	_ pushdown.Table      = (*table)(nil)
	_ sql.ProjectedTable  = (*table)(nil)
	_ sql.PrimaryKeyTable = (*table)(nil)
	_ sql.CommentedTable  = (*table)(nil)
	_ sql.TemporaryTable  = (*table)(nil)
)

func newTable(source scan.Source) *table {
	whole := schemaOf(source.Table)
	return &table{source: source, whole: whole, schema: whole.Schema}
}

func schemaOf(mapped *mapping.Table) sql.PrimaryKeySchema {
	schema := make(sql.Schema, len(mapped.Definition.Columns))
	for i, definition := range mapped.Definition.Columns {
		column := mapped.Columns[i]
		schema[i] = &sql.Column{
			Name: column.Name, Type: column.Type, Nullable: column.Nullable, PrimaryKey: column.Role == mapping.KeyPart,
			Source: mapped.Name, DatabaseSource: mapped.Database, Comment: definition.Comment,
		}
		if definition.Default != "" {
			schema[i].Default = sql.NewUnresolvedColumnDefaultValue(definition.Default)
		}
		if definition.OnUpdate != "" {
			schema[i].OnUpdate = sql.NewUnresolvedColumnDefaultValue(definition.OnUpdate)
		}
	}
	for _, column := range mapped.Columns[len(schema):] {
		if column.Role == mapping.RawRow {
			schema = append(schema, &sql.Column{Name: column.Name, Type: column.Type, Source: mapped.Name, DatabaseSource: mapped.Database})
		}
	}
	return sql.PrimaryKeySchema{Schema: schema, PkOrdinals: mapped.KeyColumns[:len(mapped.Definition.Key)]}
}

func (t *table) Name() string                                       { return t.source.Table.Name }
func (t *table) String() string                                     { return t.Name() }
func (t *table) Comment() string                                    { return t.source.Table.Definition.Comment }
func (t *table) Collation() sql.CollationID                         { return mapping.ByCodePoint }
func (t *table) IsTemporary() bool                                  { return false }
func (t *table) Schema(*sql.Context) sql.Schema                     { return t.schema }
func (t *table) PrimaryKeySchema(*sql.Context) sql.PrimaryKeySchema { return t.whole }
func (t *table) Projections() []string                              { return t.projection }
func (t *table) Source() scan.Source                                { return t.source }

func (t *table) WithSource(source scan.Source) sql.Table { return newTable(source) }

func (t *table) catalogName() catalog.Name {
	return catalog.Name{Database: t.source.Table.Database, Table: t.Name()}
}

// The engine accepts an INSERT only into a table that has these. It never calls them: package write does the work.

func (t *table) Inserter(*sql.Context) sql.RowInserter { return nil }
func (t *table) Replacer(*sql.Context) sql.RowReplacer { return nil }
func (t *table) Updater(*sql.Context) sql.RowUpdater   { return nil }

func (t table) WithProjections(_ *sql.Context, names []string) (sql.Table, error) {
	wanted := make(map[string]bool, len(names))
	for _, name := range names {
		wanted[strings.ToLower(name)] = true
	}
	t.projection = names
	t.schema = slices.DeleteFunc(slices.Clone(t.whole.Schema), func(c *sql.Column) bool { return !wanted[strings.ToLower(c.Name)] })
	return &t, nil
}

// wholeTable is the only partition, since the engine would read several one after another.
type wholeTable struct{}

func (wholeTable) Key() []byte { return nil }

func (t *table) Partitions(*sql.Context) (sql.PartitionIter, error) {
	return sql.PartitionsToPartitionIter(wholeTable{}), nil
}

// PartitionRows serves the statements that the pushdown rule leaves alone.
func (t *table) PartitionRows(ctx *sql.Context, _ sql.Partition) (sql.RowIter, error) {
	query, err := scan.NewQuery(ctx, t.source)
	if err != nil {
		return nil, err
	}
	var output scan.Output
	for _, column := range t.schema {
		output.Columns = append(output.Columns, query.Column(slices.Index(t.whole.Schema, column)).Column)
	}
	return query.Rows(output), nil
}
