package write

import (
	"io"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
)

// Source yields the rows to insert, each value with its type, and then io.EOF itself.
// They are valid until the next call.
type Source interface {
	Next(*sql.Context) (sql.Row, []sql.Type, error)
}

// useDefault in a row stands for the column's default.
type useDefault struct{}

// Values is the source of a VALUES clause.
type Values struct {
	Tuples [][]sql.Expression

	outer  sql.Row // the engine numbers the fields of a subquery as if they followed a tuple
	row    sql.Row
	types  []sql.Type
	packed []any // what is left of the rows that the last tuple stood for
}

// Next implements Source.
func (s *Values) Next(ctx *sql.Context) (sql.Row, []sql.Type, error) {
	if s.row, s.types = s.row[:0], s.types[:0]; len(s.packed) > 0 {
		s.row, s.packed = append(s.row, s.packed[:len(s.outer)]...), s.packed[len(s.outer):]
		for _, v := range s.row {
			s.types = append(s.types, syntax.PackedType(v))
		}
		return s.row, s.types, nil
	}
	if len(s.Tuples) == 0 {
		return nil, nil, io.EOF
	}
	tuple := s.Tuples[0]
	s.Tuples = s.Tuples[1:]
	if s.outer == nil {
		s.outer = make(sql.Row, len(tuple))
	}
	for _, e := range tuple {
		if _, isDefault := e.(*expression.Wrapper); isDefault {
			s.row, s.types = append(s.row, useDefault{}), append(s.types, types.Null)
			continue
		}
		v, err := e.Eval(ctx, s.outer)
		if err != nil {
			return nil, nil, err
		}
		if packed, ok := v.(*syntax.Packed); ok {
			s.packed = packed.Values
			return s.Next(ctx)
		}
		s.row, s.types = append(s.row, v), append(s.types, e.Type(ctx))
	}
	return s.row, s.types, nil
}

// expected returns about how many rows are left.
func (s *Values) expected() int { return len(s.Tuples) + len(s.packed)/max(len(s.outer), 1) }

type query struct {
	rows  sql.RowIter
	types []sql.Type
}

// Query returns the source of a SELECT. The caller closes rows.
func Query(rows sql.RowIter, schema sql.Schema) Source {
	q := query{rows: rows}
	for _, column := range schema {
		q.types = append(q.types, column.Type)
	}
	return q
}

func (q query) Next(ctx *sql.Context) (sql.Row, []sql.Type, error) {
	row, err := q.rows.Next(ctx)
	return row[max(len(row)-len(q.types), 0):], q.types, err
}
