package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
)

func (e *Engine) createTable(ctx *sql.Context, n *plan.CreateTable) error {
	db, ok := ours(n.Db)
	if !ok {
		return sql.ErrCreateTableNotSupported.New(n.Db.Name())
	}
	definition, err := definitionOf(ctx, n)
	if err != nil {
		return err
	}
	_, err = e.create(ctx, db.qualify(n.Name()), definition, n.IfNotExists())
	return err
}

func (e *Engine) create(ctx *sql.Context, name catalog.Name, definition mapping.Definition, ifNotExists bool) (created bool, err error) {
	if err := e.mayName(ctx, name, account.Create); err != nil {
		return false, err
	}
	if err := e.mayMap(ctx, name, definition); err != nil {
		return false, err
	}
	if err = e.catalog.CreateTable(ctx, name, definition); errors.Is(err, catalog.ErrExists) {
		return false, alreadyExists(ctx, err, ifNotExists)
	}
	return err == nil, err
}

func alreadyExists(ctx *sql.Context, cause error, allowed bool) error {
	return noteOrFail(ctx, allowed, mysql.NewSQLError(mysql.ERTableExists, "42S01", "Table %v", cause))
}

// mayMap checks that a mapping gives its maker nothing that they lack on the table that it names.
func (e *Engine) mayMap(ctx *sql.Context, name catalog.Name, definition mapping.Definition) error {
	if definition.Kind() == mapping.Owned {
		return nil
	}
	mapped, err := mapping.Compile(name.Database, name.Table, mapping.Mapped, definition)
	if err != nil {
		return err
	}
	return e.require(ctx, mapped.Source.Namespace, mapped.Source.Name, everyRight...)
}

func definitionOf(ctx *sql.Context, n *plan.CreateTable) (mapping.Definition, error) {
	return definitionWith(ctx, n, n.PkSchema())
}

// definitionWith refuses what HBase cannot honour, before anything is created.
func definitionWith(ctx *sql.Context, n *plan.CreateTable, schema sql.PrimaryKeySchema) (definition mapping.Definition, err error) {
	switch {
	case n.Temporary():
		return definition, unsupported("a temporary table", "use a view, a WITH clause or an ordinary table")
	case len(n.ForeignKeys()) > 0:
		return definition, unsupported("a foreign key", "HBase cannot enforce one; remove it")
	case len(n.Checks()) > 0:
		return definition, unsupported("a CHECK constraint", "other programs write to HBase unchecked; remove it")
	}
	for _, index := range n.Indexes() {
		if err := skipIndex(ctx, index); err != nil {
			return definition, err
		}
	}
	definition.Comment, _ = n.TableOpts["comment"].(string)
	for _, ordinal := range schema.PkOrdinals {
		definition.Key = append(definition.Key, schema.Schema[ordinal].Name)
	}
	for _, column := range schema.Schema {
		defined, err := columnDefinitionOf(ctx, column, slices.Contains(definition.Key, column.Name))
		if err != nil {
			return definition, err
		}
		definition.Columns = append(definition.Columns, defined)
	}
	return definition, nil
}

// skipIndex accepts an index that changes no answer, without building it.
func skipIndex(ctx *sql.Context, index *sql.IndexDef) error {
	switch {
	case index.IsPrimary() && slices.ContainsFunc(index.Columns, func(c sql.IndexColumn) bool { return c.Length > 0 }):
		return unsupported("a key on a prefix of a column", "the row key holds the whole value; remove the length")
	case index.IsPrimary():
	case index.Constraint != sql.IndexConstraint_None:
		return unsupported("a UNIQUE, FULLTEXT, SPATIAL or VECTOR key", "HBase has only the row key; remove it, or make it the PRIMARY KEY")
	default:
		ctx.Warn(mysql.ERNotSupportedYet, "the secondary key %s is not built: HBase has only the row key", cmp.Or(index.Name, "without a name"))
	}
	return nil
}

func columnDefinitionOf(ctx *sql.Context, column *sql.Column, inKey bool) (mapping.ColumnDefinition, error) {
	defined := mapping.ColumnDefinition{
		Name: column.Name, NotNull: !column.Nullable, Comment: column.Comment,
		Default: spellDefault(ctx, column.Default, column.Type), OnUpdate: spellDefault(ctx, column.OnUpdate, column.Type),
	}
	switch {
	case column.AutoIncrement:
		return defined, unsupported("AUTO_INCREMENT", fmt.Sprintf("give %s its values yourself, for example with UUID()", column.Name))
	case column.Generated != nil:
		return defined, unsupported("a generated column", fmt.Sprintf("compute %s in a view", column.Name))
	}
	if defined.Type, defined.Collation = mapping.Describe(column.Type); inKey && defined.Collation != "" {
		ctx.Warn(mysql.ERUnknownCollation, "the key part %s compares by code point (%s), as HBase does, and not by %s",
			column.Name, mapping.ByCodePoint.Name(), defined.Collation)
		defined.Collation = ""
	}
	return defined, nil
}
