package transfer

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// MaxChartRows bounds the rows of a sheet with a chart, which are held in memory.
const MaxChartRows = 32_000

// chartable checks that a result can be charted. Excel draws text as zero, so where a number
// has to be written as text, a third column holds the numbers rounded.
func chartable(result Result) (Result, error) {
	if len(result.Columns) != 2 || result.Columns[1].Kind != Number {
		return result, errors.New("a chart needs two columns, a label and a number, as in SELECT page, COUNT(*) .. GROUP BY page")
	}
	var rows []Row
	width := 2
	for row, err := range result.Rows {
		if err != nil {
			return result, err
		} else if len(rows) == MaxChartRows {
			return result, fmt.Errorf("a chart takes up to %d rows: add ORDER BY and LIMIT", MaxChartRows)
		}
		kept := Row{bytes.Clone(row[0]), bytes.Clone(row[1]), nil}
		if row[1] != nil {
			n, exact := excelNumber(row[1])
			if kept[2] = strconv.AppendFloat(nil, n, 'g', excelDigits, 64); !exact {
				width = 3
			}
		}
		rows = append(rows, kept)
	}
	columns := []Column{result.Columns[0], result.Columns[1], {result.Columns[1].Name + " (rounded)", Number}}
	return Result{columns[:width], func(yield func(Row, error) bool) {
		for i := 0; i < len(rows) && yield(rows[i][:width], nil); {
			i++
		}
	}}, nil
}

// addChart draws the last column against the first, beside them.
func (b workbook) addChart(sheet Sheet, columns []Column, rows int) error {
	title := func(text string) excelize.ChartTitle {
		return excelize.ChartTitle{Paragraph: []excelize.RichTextRun{{Text: text}}}
	}
	if sheet.Title == "" {
		sheet.Title = columns[1].Name + " by " + columns[0].Name
	}
	labels := excelize.Font{Color: "404040"} // the default is nearly white
	name, last := strings.ReplaceAll(sheet.Name, "'", "''"), 'A'+len(columns)-1
	return b.AddChart(sheet.Name, fmt.Sprintf("%c2", last+2), &excelize.Chart{
		Type: excelize.Col,
		Series: []excelize.ChartSeries{{
			Name:       fmt.Sprintf("'%s'!$%c$1", name, last),
			Categories: fmt.Sprintf("'%s'!$A$2:$A$%d", name, rows+1),
			Values:     fmt.Sprintf("'%s'!$%c$2:$%[2]c$%d", name, last, rows+1),
		}},
		Title:      title(sheet.Title),
		XAxis:      excelize.ChartAxis{Font: labels, Title: title(columns[0].Name)},
		YAxis:      excelize.ChartAxis{Font: labels, Title: title(columns[1].Name), MajorGridLines: true},
		Legend:     excelize.ChartLegend{Position: "none"},
		VaryColors: new(false),
		Dimension:  excelize.ChartDimension{Width: 800, Height: 450},
	})
}
