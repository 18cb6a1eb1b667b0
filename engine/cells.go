package engine

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const cellsFunctionName = "hbase_cells"

var cellsSchema = sql.Schema{
	{Name: "row_key", Type: types.MustCreateBinary(sqltypes.VarBinary, hbasesource.MaxKeyLength)},
	{Name: "family", Type: types.MustCreateStringWithDefaults(sqltypes.VarChar, hbasesource.MaxFamilyLength)},
	{Name: "qualifier", Type: types.LongBlob},
	{Name: "timestamp", Type: types.Int64},
	{Name: "value", Type: types.LongBlob},
}

// cellsFunction is hbase_cells(table [, start_key [, stop_key]]): every version of every cell.
type cellsFunction struct {
	engine    *Engine
	database  sql.Database
	arguments []sql.Expression
}

var (
	_ sql.TableFunction = (*cellsFunction)(nil)
	_ sql.ExecSourceRel = (*cellsFunction)(nil)
)

func (f *cellsFunction) NewInstance(_ *sql.Context, database sql.Database, arguments []sql.Expression) (sql.Node, error) {
	if len(arguments) < 1 || len(arguments) > 3 {
		return nil, sql.ErrInvalidArgumentNumber.New(cellsFunctionName, "1 to 3 (table, start key, stop key)", len(arguments))
	}
	return &cellsFunction{f.engine, database, arguments}, nil
}

func (f *cellsFunction) Name() string                                             { return cellsFunctionName }
func (f *cellsFunction) String() string                                           { return fmt.Sprint(f.Name(), f.arguments) }
func (f *cellsFunction) Resolved() bool                                           { return true }
func (f *cellsFunction) IsReadOnly() bool                                         { return true }
func (f *cellsFunction) Schema(*sql.Context) sql.Schema                           { return cellsSchema }
func (f *cellsFunction) Children() []sql.Node                                     { return nil }
func (f *cellsFunction) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return f, nil }
func (f *cellsFunction) Expressions() []sql.Expression                            { return f.arguments }
func (f *cellsFunction) Database() sql.Database                                   { return f.database }

func (f *cellsFunction) WithExpressions(ctx *sql.Context, arguments ...sql.Expression) (sql.Node, error) {
	return f.NewInstance(ctx, f.database, arguments)
}

func (f *cellsFunction) WithDatabase(database sql.Database) (sql.Node, error) {
	return &cellsFunction{f.engine, database, f.arguments}, nil
}

func (f *cellsFunction) RowIter(ctx *sql.Context, row sql.Row) (sql.RowIter, error) {
	arguments, err := evaluate(ctx, f.arguments, row)
	if err != nil {
		return nil, err
	}
	source, err := findNamed(ctx, f.engine, arguments[0], func(name catalog.Name) (hbasesource.TableName, error) {
		return f.engine.catalog.Source(ctx, name)
	})
	if err != nil {
		return nil, err
	}
	if err := f.engine.requireCells(ctx, source); err != nil {
		return nil, err
	}
	var bounds [2][]byte
	for i, argument := range arguments[1:] {
		key, _, err := types.LongBlob.Convert(ctx, argument)
		if err != nil {
			return nil, err
		}
		bounds[i], _ = key.([]byte)
	}
	return scan.Cells(ctx, f.engine.client, source, span.Span{Start: bounds[0], Stop: bounds[1]}), nil
}
