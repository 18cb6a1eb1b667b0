package differential

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// answer returns a query's column types and rows on one line, or its error code. Rows are sorted
// unless the query orders them.
func answer(ctx context.Context, conn *sql.Conn, query string) (string, error) {
	result, err := readResult(ctx, conn, query)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return fmt.Sprint("error ", refusal.Number), err
	} else if err != nil {
		return "broken", err
	}
	if !strings.Contains(query, "ORDER BY") && !strings.Contains(query, "ROLLUP") {
		slices.Sort(result[1:])
	}
	return strings.Join(result, " | "), nil
}

func readResult(ctx context.Context, conn *sql.Conn, query string) ([]string, error) {
	rows, err := conn.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	fields, cells := make([]string, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		fields[i], cells[i] = typeName(column), new(sql.NullString)
	}
	result := []string{strings.Join(fields, ",")}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return nil, err
		}
		for i, cell := range cells {
			if fields[i] = "NULL"; cell.(*sql.NullString).Valid {
				quoted := strconv.Quote(cell.(*sql.NullString).String)
				fields[i] = quoted[1 : len(quoted)-1]
			}
		}
		result = append(result, strings.Join(fields, ","))
	}
	return result, rows.Err()
}

// typeName keeps what decides how a client shows a value: the family and the fraction digits.
// Widths, and whether an integer is unsigned, are not compared.
func typeName(column *sql.ColumnType) string {
	name := column.DatabaseTypeName()
	switch {
	case strings.HasSuffix(name, "INT"), name == "YEAR":
		return "INTEGER"
	case strings.HasSuffix(name, "CHAR"), strings.HasSuffix(name, "TEXT"):
		return "TEXT"
	case strings.HasSuffix(name, "BINARY"), strings.HasSuffix(name, "BLOB"):
		return "BINARY"
	case name == "DECIMAL", name == "DATETIME", name == "TIME":
		_, scale, _ := column.DecimalSize()
		return fmt.Sprintf("%s(%d)", name, scale)
	}
	return name
}
