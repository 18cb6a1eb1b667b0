package engine

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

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
	schema := make(sql.Schema, len(mapped.Columns))
	for i, column := range mapped.Columns {
		definition := mapped.Definition.Columns[i]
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
	return sql.PrimaryKeySchema{Schema: schema, PkOrdinals: mapped.KeyColumns}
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
