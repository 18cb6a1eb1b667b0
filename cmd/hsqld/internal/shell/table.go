package shell

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/tw"
)

// A long result is printed as several tables, each sized to its own rows.
const (
	pageRows  = 1000
	pageBytes = 1 << 20
)

// page gathers the rows of one table.
type page struct {
	header []string
	align  []tw.Align
	rows   [][]string
	bytes  int
}

// printRows prints a result. The count comes last, and only if the result is whole.
func printRows(out io.Writer, columns []*sql.ColumnType, rows *sql.Rows) error {
	p := newPage(columns)
	values, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	var count int64
	for ; rows.Next(); count++ {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		p.add(values)
		if len(p.rows) >= pageRows || p.bytes >= pageBytes {
			if err := p.print(out); err != nil {
				return err
			}
		}
	}
	if err := errors.Join(p.print(out), rows.Err()); err != nil {
		return err
	}
	_, err := fmt.Fprintln(out, countRows(count))
	return err
}

func newPage(columns []*sql.ColumnType) *page {
	p := &page{}
	for _, column := range columns {
		align := tw.AlignLeft
		if name := column.DatabaseTypeName(); strings.HasSuffix(name, "INT") || name == "DECIMAL" || name == "DOUBLE" || name == "FLOAT" {
			align = tw.AlignRight
		}
		p.header, p.align = append(p.header, Printable(column.Name())), append(p.align, align)
	}
	return p
}

func (p *page) add(values []any) {
	row := make([]string, len(values))
	for i, value := range values {
		row[i] = cellText(value)
		p.bytes += len(row[i])
	}
	p.rows = append(p.rows, row)
}

func (p *page) print(out io.Writer) error {
	if len(p.rows) == 0 {
		return nil
	}
	buffered := bufio.NewWriter(out)
	table := tablewriter.NewTable(buffered,
		tablewriter.WithSymbols(tw.NewSymbols(tw.StyleASCII)),
		tablewriter.WithHeaderAutoFormat(tw.Off),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone),
		tablewriter.WithHeaderAlignment(tw.AlignLeft),
		tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: p.align}),
		tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithTrimLine(tw.Off),
	)
	table.Header(p.header)
	err := errors.Join(table.Bulk(p.rows), table.Render(), buffered.Flush())
	p.rows, p.bytes = nil, 0
	return err
}
