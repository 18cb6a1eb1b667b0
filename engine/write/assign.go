package write

import (
	"bytes"
	"maps"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

const errGeneratedColumn = 3105

// assignment is one column = expression.
type assignment struct {
	column  *mapping.Column
	value   sql.Expression
	place   int  // where later assignments read the column in their row, or -1
	derived bool // by ON UPDATE, so it runs only if the row has changed
}

func assignmentsOf(table *mapping.Table, exprs *plan.UpdateExprs) (all []assignment, err error) {
	for i, e := range exprs.AllExpressions() {
		set := e.(*expression.SetField)
		field, ok := set.LeftChild.(*expression.GetField)
		if !ok || table.Definition.Index(field.Name()) < 0 {
			return nil, sql.ErrColumnNotFound.New(set.LeftChild.String())
		}
		index := table.Definition.Index(field.Name())
		if table.Columns[index].Role == mapping.CellTime {
			return nil, mysql.NewSQLError(errGeneratedColumn, "", "The column '%s' shows when HBase wrote a cell, and cannot be set", field.Name())
		}
		all = append(all, assignment{table.Columns[index], withoutDefault(set.RightChild), index, i >= len(exprs.ExplicitUpdateExprs())})
	}
	return all, nil
}

// withoutDefault replaces the word DEFAULT by what it stands for.
func withoutDefault(e sql.Expression) sql.Expression {
	if wrapper, ok := e.(*expression.Wrapper); ok {
		e = wrapper.Unwrap()
	}
	if value, ok := e.(*sql.ColumnDefaultValue); ok && value != nil {
		return value.Expr
	} else if ok || e == nil {
		return expression.NewLiteral(nil, types.Null)
	}
	return e
}

// assign returns a row as the assignments leave it. They read, and change, inputs.
func (t *Target) assign(ctx *sql.Context, c *converter, assignments []assignment, old image, inputs sql.Row) (image, error) {
	next, parts := old.clone(), map[int]codec.Value{}
	for _, a := range assignments {
		if a.derived && len(parts) == 0 && next.equal(old) {
			break
		}
		result, err := a.value.Eval(ctx, inputs)
		if err != nil {
			return next, err
		}
		v, err := c.convert(ctx, a.column, result, a.value.Type(ctx))
		if err != nil {
			return next, err
		}
		if a.place >= 0 {
			inputs[a.place] = t.box(a.column, v)
		}
		// A value that stays keeps its bytes, which may be another spelling of it.
		before, undecoded := t.decode(old, a.column)
		same := undecoded == nil && before.Null == v.Null && before.Word == v.Word && bytes.Equal(before.Bytes, v.Bytes)
		switch {
		case a.column.Role == mapping.KeyPart && same:
			delete(parts, a.column.Part)
		case a.column.Role == mapping.KeyPart:
			parts[a.column.Part] = v
		case same && a.column.Role == mapping.CellValue:
			if next.cells[a.column.Cell] = old.cells[a.column.Cell]; old.cells[a.column.Cell] == nil {
				delete(next.cells, a.column.Cell)
			}
		default:
			if err := t.store(next, a.column, v); err != nil {
				return next, unstorable("column '"+a.column.Name+"'", c.row, err)
			}
		}
	}
	if len(parts) == 0 {
		return next, nil
	}
	return t.rekey(next, parts, c.row)
}

func (t *Target) store(im image, column *mapping.Column, v codec.Value) error {
	if column.Role == mapping.WholeFamily {
		maps.DeleteFunc(im.cells, func(c hbasesource.Column, _ hbasesource.Cell) bool {
			return c.Family == column.Cell.Family && c != t.marker
		})
		cells, err := column.FamilyCells(v)
		for _, cell := range cells {
			im.put(cell.Column, cell.Value)
		}
		return err
	}
	if !column.HasCell(v) {
		delete(im.cells, column.Cell)
		return nil
	}
	cell, err := column.AppendCell(nil, v)
	im.put(column.Cell, cell)
	return err
}

func (t *Target) rekey(im image, changed map[int]codec.Value, row int64) (_ image, err error) {
	parts := make([]codec.Value, len(t.table.KeyColumns))
	for part, index := range t.table.KeyColumns {
		if v, ok := changed[part]; ok {
			parts[part] = v
		} else if parts[part], err = t.decode(im, t.table.Columns[index]); err != nil {
			return im, t.table.DecodeError(t.table.Columns[index], im.key, err)
		}
	}
	if im.key, err = t.table.Key.Append(nil, parts); err != nil {
		return im, unstorable("the key", row, err)
	}
	return im, nil
}
