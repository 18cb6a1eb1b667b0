package write

import (
	"io"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"golang.org/x/text/encoding/charmap"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

const (
	errTooFewFields  = 1261
	errTooManyFields = 1262
)

// file is the source of a LOAD DATA. Its rows have every column of the table.
type file struct {
	*fieldReader
	names   []string // of each field: a column or a @variable
	columns []int    // of each field, or -1
	ignore  bool

	lines  int64
	fields []any
	row    sql.Row
	types  []sql.Type
}

// File returns the source of a LOAD DATA whose list of columns and variables is names.
func File(content io.Reader, n *plan.LoadData, names []string) (Source, error) {
	switch strings.ToLower(n.Charset) {
	case "", "utf8", "utf8mb3", "utf8mb4", "ascii", "binary":
	case "latin1":
		content = charmap.Windows1252.NewDecoder().Reader(content)
	default:
		return nil, value.Unsupported("LOAD DATA in the character set "+n.Charset, "convert the file to UTF-8")
	}
	f := &file{
		fieldReader: newFieldReader(content, n), names: names, ignore: n.IsIgnore,
		row: make(sql.Row, len(n.DestSch)), types: slices.Repeat([]sql.Type{types.LongText}, len(n.DestSch)),
	}
	for _, name := range names {
		f.columns = append(f.columns, n.DestSch.IndexOfColName(name))
	}
	return f, nil
}

func (f *file) Next(ctx *sql.Context) (_ sql.Row, _ []sql.Type, err error) {
	for skip := true; skip; skip = f.lines <= f.format.IgnoreNum {
		if f.fields, err = f.next(f.fields); err != nil {
			return nil, nil, err
		}
		f.lines++
	}
	if err := f.checkCount(ctx); err != nil {
		return nil, nil, err
	}
	for i := range f.row {
		f.row[i], f.types[i] = useDefault{}, types.LongText
	}
	for i, column := range f.columns {
		var field any
		if i < len(f.fields) {
			field = f.fields[i]
		}
		if column < 0 {
			err = ctx.SetUserVariable(ctx, strings.TrimPrefix(f.names[i], "@"), field, types.LongText)
		} else if i < len(f.fields) {
			f.row[column] = field
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return f.row, f.types, f.set(ctx)
}

func (f *file) checkCount(ctx *sql.Context) error {
	code, message := errTooFewFields, "Row %d doesn't contain data for all columns"
	switch extra := len(f.fields) - len(f.columns); {
	case extra == 0 || extra == 1 && f.fields[len(f.columns)] == "": // a line may end in a field's terminator
		return nil
	case extra > 0:
		code, message = errTooManyFields, "Row %d was truncated; it contained more data than there were input columns"
	}
	row := f.lines - f.format.IgnoreNum
	if !f.ignore {
		return value.Errorf(code, "01000", message, row)
	}
	ctx.Warn(code, message, row)
	return nil
}

// set runs the SET clause, which reads the fields as their columns' types.
func (f *file) set(ctx *sql.Context) (err error) {
	if f.format.SetExprs == nil {
		return nil
	}
	typed := make(sql.Row, len(f.row))
	for i, field := range f.row {
		if text, ok := field.(string); ok {
			typed[i], _, _ = f.format.DestSch[i].Type.Convert(ctx, text) // a bad value is reported when it is stored
		}
	}
	for i, e := range f.format.SetExprs {
		if e != nil && err == nil {
			f.row[i], err = e.Eval(ctx, typed)
			f.types[i] = e.Type(ctx)
		}
	}
	return err
}
