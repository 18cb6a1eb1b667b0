package engine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/engine/write"
)

// alteration is one clause of ALTER TABLE.
type alteration struct {
	table sql.Node
	apply func(*sql.Context, *mapping.Definition) error
}

// alterations returns the clauses of an ALTER TABLE, or nil if n is something else.
func alterations(n sql.Node) []alteration {
	block, ok := n.(*plan.Block)
	if !ok {
		if step := alterationOf(n); step.apply != nil {
			return []alteration{step}
		}
		return nil
	}
	var steps []alteration
	for _, clause := range block.Children() {
		steps = append(steps, alterationOf(clause))
	}
	if !slices.ContainsFunc(steps, func(step alteration) bool { return step.apply != nil }) {
		return nil
	}
	return steps
}

func alterationOf(n sql.Node) alteration {
	switch n := n.(type) {
	case *plan.AddColumn:
		return alteration{n.Table, func(ctx *sql.Context, d *mapping.Definition) error {
			if err := placeColumn(ctx, d, len(d.Columns), n.Column(), n.Order(ctx)); err != nil || d.Kind() != mapping.Owned {
				return err
			}
			return fillOldRows(ctx, d, n.Column())
		}}
	case *plan.DropColumn:
		return onColumn(n.Table, n.Column, func(_ *sql.Context, d *mapping.Definition, at int) error { return d.Drop(at) })
	case *plan.RenameColumn:
		return onColumn(n.Table, n.ColumnName, func(_ *sql.Context, d *mapping.Definition, at int) error {
			return d.Rename(at, n.NewColumnName)
		})
	case *plan.ModifyColumn:
		return onColumn(n.Table, n.Column(), func(ctx *sql.Context, d *mapping.Definition, at int) error {
			return modifyColumn(ctx, d, at, n)
		})
	case *plan.AlterIndex:
		if n.Action == plan.IndexAction_Create {
			return alteration{n.Table, func(ctx *sql.Context, _ *mapping.Definition) error {
				return skipIndex(ctx, &sql.IndexDef{Name: n.IndexName, Constraint: n.Constraint})
			}}
		}
		return alteration{n.Table, func(*sql.Context, *mapping.Definition) error { return nil }} // none was built
	case *plan.AlterDefaultSet:
		return setDefault(n.Table, n.ColumnName, n.Default.String())
	case *plan.AlterDefaultDrop:
		return setDefault(n.Table, n.ColumnName, "")
	case *plan.AlterTableComment:
		return alteration{n.Table, func(_ *sql.Context, d *mapping.Definition) error {
			d.Comment = mapping.KeepMapping(d.Comment, n.Comment)
			return nil
		}}
	}
	return alteration{}
}

func onColumn(table sql.Node, name string, apply func(ctx *sql.Context, d *mapping.Definition, at int) error) alteration {
	return alteration{table, func(ctx *sql.Context, d *mapping.Definition) error {
		at := d.Index(name)
		if at < 0 {
			return sql.ErrColumnNotFound.New(name)
		}
		return apply(ctx, d, at)
	}}
}

func setDefault(table sql.Node, name, text string) alteration {
	return onColumn(table, name, func(_ *sql.Context, d *mapping.Definition, at int) error {
		d.Columns[at].Default = text
		return nil
	})
}

// fillOldRows gives the rows that an owned table already has the default of its new column, without writing to them.
func fillOldRows(ctx *sql.Context, d *mapping.Definition, added *sql.Column) error {
	at := d.Index(added.Name)
	compiled, err := mapping.Compile("the", "table", mapping.Owned, *d)
	if err != nil {
		return errors.Unwrap(err)
	}
	column := compiled.Columns[at]
	if column.Role != mapping.CellValue || !column.Absent.Null || added.Default == nil && added.Nullable {
		return nil
	}
	v := write.Zero(column)
	if added.Default != nil {
		if v, err = constantDefault(ctx, column, added.Default.Expr); err != nil {
			return err
		}
	}
	if v.Null {
		return nil
	}
	cell, err := column.Codec.Append(nil, v)
	d.SetAbsent(at, cell)
	return err
}

func constantDefault(ctx *sql.Context, column *mapping.Column, e sql.Expression) (v codec.Value, err error) {
	varies := transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool {
		_, isField := part.(*expression.GetField)
		return isField || pushdown.CheckSteady(part) != nil
	})
	if varies {
		return v, unsupported("adding a column whose default differs from row to row", "add it without one, fill it with UPDATE, then SET DEFAULT")
	}
	zone, err := function.SessionZone(ctx)
	if err != nil {
		return v, err
	}
	result, err := e.Eval(ctx, nil)
	if err != nil {
		return v, err
	}
	return write.Convert(ctx, column, zone, result, e.Type(ctx))
}

// modifyColumn keeps the column on its cell, unless the new definition has a mapping of its own.
func modifyColumn(ctx *sql.Context, d *mapping.Definition, at int, n *plan.ModifyColumn) error {
	column := n.NewColumn().Copy()
	if err := d.Rename(at, column.Name); err != nil {
		return err
	}
	column.Comment = mapping.KeepMapping(d.Columns[at].Comment, column.Comment)
	d.Columns = slices.Delete(d.Columns, at, at+1)
	return placeColumn(ctx, d, at, column, n.Order(ctx))
}

func placeColumn(ctx *sql.Context, d *mapping.Definition, at int, column *sql.Column, order *sql.ColumnOrder) error {
	if d.Index(column.Name) >= 0 {
		return sql.ErrColumnExists.New(column.Name)
	}
	inKey := d.KeyPart(column.Name) >= 0
	if column.PrimaryKey && !inKey {
		return unsupported("changing the primary key", "create another table or mapping")
	}
	switch {
	case order == nil:
	case order.First:
		at = 0
	default:
		if at = d.Index(order.AfterColumn) + 1; at == 0 {
			return sql.ErrColumnNotFound.New(order.AfterColumn)
		}
	}
	defined, err := columnDefinitionOf(ctx, column, inKey)
	defined.NotNull = defined.NotNull || inKey
	if d.Columns = slices.Insert(d.Columns, at, defined); err != nil || d.Kind() != mapping.Owned {
		return err
	}
	return d.Settle(at)
}

// alterTable applies all clauses in one change of the catalog, or none.
func (e *Engine) alterTable(ctx *sql.Context, steps []alteration) error {
	if slices.ContainsFunc(steps, func(step alteration) bool { return step.apply == nil }) {
		return unsupported("this mix of clauses in ALTER TABLE", "change columns in a statement of their own")
	}
	target, ok := tableOf(steps[0].table)
	if !ok {
		return sql.ErrAlterTableNotSupported.New(steps[0].table.String())
	}
	name := target.catalogName()
	return e.catalog.AlterTable(ctx, name, func(definition *mapping.Definition) error {
		if err := e.mayMap(ctx, name, *definition); err != nil {
			return err
		}
		for _, step := range steps {
			if err := step.apply(ctx, definition); err != nil {
				return err
			}
		}
		return e.mayMap(ctx, name, *definition)
	})
}

func tableOf(n sql.Node) (*table, bool) {
	resolved, ok := n.(*plan.ResolvedTable)
	if !ok {
		return nil, false
	}
	found, ok := sql.GetUnderlyingTable(resolved.Table).(*table)
	return found, ok
}

func (e *Engine) renameTables(ctx *sql.Context, n *plan.RenameTable) error {
	db, ok := ours(n.Db)
	if !ok {
		return sql.ErrRenameTableNotSupported.New(n.Db.Name())
	}
	for i, old := range n.OldNames {
		if err := cmp.Or(e.require(ctx, db.name, old, account.Alter, account.Drop), e.mayName(ctx, db.qualify(n.NewNames[i]), account.Create)); err != nil {
			return err
		}
		err := e.catalog.RenameTable(ctx, db.qualify(old), db.qualify(n.NewNames[i]), func(definition mapping.Definition) error {
			return e.mayMap(ctx, db.qualify(old), definition)
		})
		if errors.Is(err, catalog.ErrExists) {
			return alreadyExists(ctx, err, false)
		} else if err != nil {
			return err
		}
	}
	return nil
}
