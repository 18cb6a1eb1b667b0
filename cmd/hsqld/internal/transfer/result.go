package transfer

import (
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"math/big"
	"strconv"
	"strings"

	sqlvalue "github.com/hsqld/hsqld/engine/dialect/value"
)

// Kind is what a writer needs to know of a column's type.
type Kind int

// The kinds of column.
const (
	Text Kind = iota
	Binary
	Number
	Date // with or without a time of day
	JSON
)

// Column describes one column of a Result.
type Column struct {
	Name string
	Kind Kind
}

// Row holds values as MySQL spells them. NULL is nil, and an empty value is not.
type Row [][]byte

// Result is what the writers write.
type Result struct {
	Columns []Column
	// Rows is read once. A row is valid until the next, and an error ends the sequence.
	Rows iter.Seq2[Row, error]
}

// ResultOf streams rows, which the caller closes.
func ResultOf(rows *sql.Rows) (Result, error) {
	described, err := rows.ColumnTypes()
	if err != nil {
		return Result{}, err
	} else if len(described) == 0 {
		return Result{}, errors.New("the statement ran, but has no result to export: give a query, such as SELECT")
	}
	columns, row, targets := make([]Column, len(described)), make(Row, len(described)), make([]any, len(described))
	for i, c := range described {
		columns[i] = Column{c.Name(), kindOf(c.DatabaseTypeName())}
		targets[i] = &speller{value: &row[i], bits: c.DatabaseTypeName() == "BIT", buffer: []byte{}}
	}
	return Result{columns, func(yield func(Row, error) bool) {
		for rows.Next() {
			if err := rows.Scan(targets...); !yield(row, err) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}}, nil
}

func kindOf(typeName string) Kind {
	switch name := strings.TrimPrefix(typeName, "UNSIGNED "); name {
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT", "DECIMAL", "FLOAT", "DOUBLE", "YEAR", "BIT":
		return Number
	case "DATE", "DATETIME", "TIMESTAMP":
		return Date
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY":
		return Binary
	case "JSON":
		return JSON
	}
	return Text
}

// speller turns the driver's values back into text, in one buffer for each column.
type speller struct {
	value  *[]byte
	bits   bool
	buffer []byte
}

func (s *speller) Scan(value any) error {
	switch value := value.(type) {
	case nil:
		*s.value = nil
		return nil
	case []byte:
		if s.buffer = append(s.buffer[:0], value...); s.bits {
			s.buffer = new(big.Int).SetBytes(value).Append(s.buffer[:0], 10)
		}
	case int64:
		s.buffer = strconv.AppendInt(s.buffer[:0], value, 10)
	case float64:
		s.buffer = sqlvalue.AppendDouble(s.buffer[:0], value)
	case float32:
		s.buffer = sqlvalue.AppendDouble(s.buffer[:0], roundedTo(float64(value), -1, 32))
	default:
		s.buffer = fmt.Append(s.buffer[:0], value)
	}
	*s.value = s.buffer
	return nil
}

// roundedTo keeps that many significant digits, or with -1 the fewest that tell n from other floats of that size.
func roundedTo(n float64, digits, bits int) float64 {
	n, _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', digits, bits), 64)
	return n
}

func (r Result) names() Row {
	names := make(Row, len(r.Columns))
	for i, c := range r.Columns {
		names[i] = []byte(c.Name)
	}
	return names
}
