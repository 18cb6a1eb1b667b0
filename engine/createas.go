package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/write"
)

// createTableLike copies an owned table's definition whole, and any other's without its mapping.
func (e *Engine) createTableLike(ctx *sql.Context, n *ast.DDL) error {
	if n.Temporary || n.TableSpec != nil || len(n.OptLike.LikeTables) != 1 {
		return unsupported("this form of CREATE TABLE .. LIKE", "name one table and nothing else")
	}
	name, nameErr := e.qualify(ctx, n.Table)
	modelName, modelErr := e.qualify(ctx, n.OptLike.LikeTables[0])
	if nameErr != nil || modelErr != nil {
		return cmp.Or(nameErr, modelErr)
	}
	model, err := e.readableTable(ctx, modelName)
	if errors.Is(err, catalog.ErrNoTable) {
		return sql.ErrTableNotFound.New(modelName.Table)
	} else if err != nil {
		return err
	}
	definition := model.Definition.Clone()
	if definition.Dropped = nil; model.Kind != mapping.Owned {
		definition = definition.Plain()
	}
	_, err = e.create(ctx, name, definition, n.IfNotExists)
	return err
}

func (e *Engine) qualify(ctx *sql.Context, table ast.TableName) (catalog.Name, error) {
	name := table.DbQualifier.String()
	if name == "" {
		name = ctx.GetCurrentDatabase()
	}
	db, err := provider{e}.Database(ctx, name)
	if err != nil {
		return catalog.Name{}, err
	}
	return catalog.Name{Database: db.Name(), Table: table.Name.String()}, nil
}

// createTableAs creates a table and fills it, or leaves none.
func (e *Engine) createTableAs(ctx *sql.Context, n *plan.CreateTable, planner write.Planner) (result types.OkResult, err error) {
	db, ok := ours(n.Db)
	if !ok {
		return result, sql.ErrCreateTableNotSupported.New(n.Db.Name())
	}
	name := db.qualify(n.Name())
	if err := e.require(ctx, name.Database, name.Table, account.Insert); err != nil {
		return result, err
	}
	query, err := planner.Analyze(ctx, n.Select())
	if err != nil {
		return result, err
	}
	schema, filled, err := schemaWithQuery(n, query.Schema(ctx))
	if err != nil {
		return result, err
	}
	definition, err := definitionWith(ctx, n, schema)
	if err != nil {
		return result, err
	}
	if created, err := e.create(ctx, name, definition, n.IfNotExists()); !created {
		return result, err
	}
	made, err := e.catalog.Table(ctx, name)
	if err == nil {
		into := newTable(scan.Source{Client: e.client, Table: made})
		into.noteSource(ctx, n.Select())
		result, err = e.insertFrom(ctx, into, write.Insertion{Schema: schema.Schema, Columns: filled}, query, nil)
	}
	if err == nil {
		return result, nil
	}
	if dropErr := e.catalog.DropTable(context.WithoutCancel(ctx), name); dropErr != nil {
		return result, fmt.Errorf("%w; the table %s is left and must be dropped: %w", err, name, dropErr)
	}
	if partial, ok := errors.AsType[*write.PartialError](err); ok && definition.Kind() == mapping.Owned {
		return result, partial.Cause
	}
	return result, err
}

// schemaWithQuery returns the declared columns that the query lacks, and then the query's, as MySQL does.
func schemaWithQuery(n *plan.CreateTable, selected sql.Schema) (merged sql.PrimaryKeySchema, filled []string, err error) {
	declared := n.PkSchema()
	if n.TableOpts == nil {
		declared = sql.PrimaryKeySchema{} // where none are declared, the engine repeats the query's
	}
	merged.Schema = slices.DeleteFunc(declared.Copy(), func(c *sql.Column) bool { return selected.IndexOfColName(c.Name) >= 0 })
	for _, column := range selected {
		if merged.IndexOfColName(column.Name) >= 0 {
			return merged, nil, sql.ErrDuplicateColumn.New(column.Name)
		}
		made := &sql.Column{Name: column.Name, Type: storableType(column.Type), Nullable: true}
		if at := declared.IndexOfColName(column.Name); at >= 0 {
			made = declared.Schema[at].Copy()
		}
		merged.Schema, filled = append(merged.Schema, made), append(filled, column.Name)
	}
	for _, name := range keyNames(n, declared) {
		at := merged.IndexOfColName(name)
		if at < 0 {
			return merged, nil, sql.ErrKeyColumnDoesNotExist.New(name)
		}
		merged.Schema[at].Nullable, merged.PkOrdinals = false, append(merged.PkOrdinals, at)
	}
	return merged, filled, nil
}

func keyNames(n *plan.CreateTable, declared sql.PrimaryKeySchema) (names []string) {
	for _, index := range n.Indexes() {
		if index.IsPrimary() {
			return index.ColumnNames()
		}
	}
	for _, column := range declared.Schema {
		if column.PrimaryKey {
			names = append(names, column.Name)
		}
	}
	return names
}

// storableType returns a column's type for the values of an expression.
func storableType(t sql.Type) sql.Type {
	if variable, ok := t.(sql.SystemVariableType); ok {
		return variable.UnderlyingType()
	}
	if t.Type() == sqltypes.Null {
		return types.LongBlob
	}
	return t
}
