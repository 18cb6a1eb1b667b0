package transfer

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

const (
	excelDigits  = 15
	unixEpochDay = 25569 // as Excel counts days
	millisPerDay = 86_400_000
	columnWidth  = 20

	// emptyTextFormat shows text as it is. By it, Import tells empty text, or spaces, from a blank cell.
	emptyTextFormat = `""@`
)

// Sheet is one sheet of a workbook.
type Sheet struct {
	Name string
	// Open is called when the sheets before are written, so that one connection can serve all.
	Open func() (Result, error)
	// Chart adds a column chart. The result must then have two columns: a label and a number.
	Chart bool
	Title string // of the chart; by default "<number> by <label>", from the columns' names
}

// WriteWorkbook writes an xlsx file, and returns how many rows it holds. It writes nothing to w
// until every row is read. What Excel cannot hold is refused, and text never becomes a formula.
func WriteWorkbook(w io.Writer, sheets ...Sheet) (count int64, err error) {
	book := workbook{File: excelize.NewFile(), styles: map[string]int{}}
	defer func() { err = errors.Join(err, book.Close()) }()
	if err := book.SetSheetName(book.GetSheetName(0), sheets[0].Name); err != nil {
		return 0, err
	}
	for _, sheet := range sheets {
		rows, err := book.add(sheet)
		if err != nil {
			return 0, err
		}
		count += int64(rows)
	}
	return count, book.Write(w)
}

type workbook struct {
	*excelize.File
	styles map[string]int // by number format
}

func (b workbook) add(sheet Sheet) (count int, err error) {
	result, err := sheet.Open()
	if err == nil && sheet.Chart {
		result, err = chartable(result)
	}
	if err != nil {
		return 0, err
	}
	stream, err := b.startSheet(sheet.Name, result)
	if err != nil {
		return 0, err
	}
	for row, err := range result.Rows {
		if err != nil {
			return 0, err
		}
		if count++; count >= excelize.TotalRows {
			return 0, fmt.Errorf("the result has more than the %d rows that Excel holds below a header: add a LIMIT, or export CSV", excelize.TotalRows-1)
		}
		if err := b.writeRow(stream, count+1, row, result.Columns); err != nil {
			return 0, fmt.Errorf("row %d, %w", count, err)
		}
	}
	if sheet.Chart && count > 0 {
		if err := b.addChart(sheet, result.Columns, count); err != nil {
			return 0, err
		}
	}
	return count, stream.Flush()
}

func (b workbook) startSheet(name string, result Result) (*excelize.StreamWriter, error) {
	if _, err := b.NewSheet(name); err != nil {
		return nil, err
	}
	stream, err := b.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	header := slices.Clone(result.Columns)
	for i := range header {
		header[i].Kind = Text
	}
	return stream, errors.Join(
		stream.SetColWidth(1, len(header), columnWidth),
		stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		b.writeRow(stream, 1, result.names(), header),
	)
}

func (b workbook) writeRow(stream *excelize.StreamWriter, number int, row Row, columns []Column) error {
	cells := make([]any, len(row))
	for i, value := range row {
		if value == nil {
			continue
		}
		content, format := cellOf(value, columns[i].Kind)
		if text, _ := content.(string); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("column %s: the value is longer than the %d characters that an Excel cell holds: shorten it with LEFT(), or export CSV",
				columns[i].Name, excelize.TotalCellChars)
		}
		style, err := b.style(format)
		if err != nil {
			return err
		}
		cells[i] = excelize.Cell{StyleID: style, Value: content}
	}
	if !slices.ContainsFunc(row, func(value []byte) bool { return value != nil }) {
		cells[0] = nullMark // a blank row is no row
	}
	return stream.SetRow("A"+strconv.Itoa(number), cells)
}

func (b workbook) style(format string) (id int, err error) {
	id, known := b.styles[format]
	if !known && format != "" {
		id, err = b.NewStyle(&excelize.Style{CustomNumFmt: &format})
		b.styles[format] = id
	}
	return id, err
}

// unfitForXML matches what XML cannot hold, and what excelize fails to escape.
var unfitForXML = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x005F_|_x[[:xdigit:]]{4}_x[[:xdigit:]]{4}_`)

// cellOf returns a cell's content and number format. What Excel would change is text.
func cellOf(value []byte, kind Kind) (content any, format string) {
	switch kind {
	case Number:
		if n, exact := excelNumber(value); exact && bytes.ContainsAny(value, ".e") {
			return n, ""
		} else if exact {
			return n, "0" // or long integers show with an exponent
		}
	case Date:
		if days, format := excelDate(value); format != "" {
			return days, format
		}
	}
	if unfitForXML.Match(value) {
		return string(markBytes(value)), "@"
	}
	if value = mark(value, kind); len(bytes.TrimSpace(value)) == 0 {
		return string(value), emptyTextFormat
	}
	return string(value), "@"
}

func excelNumber(value []byte) (n float64, exact bool) {
	n, err := strconv.ParseFloat(string(value), 64)
	mantissa, _, _ := bytes.Cut(value, []byte("e"))
	size := math.Abs(n)
	return n, err == nil && significantDigits(mantissa) <= excelDigits && (n == 0 || size > 1e-307 && size < 1e308)
}

// excelDate returns no format for what is finer than a millisecond, or before Excel's false 29 February 1900.
func excelDate(value []byte) (days float64, format string) {
	layout, format := time.DateOnly, "yyyy-mm-dd"
	if len(value) > len(layout) {
		layout, format = time.DateTime, "yyyy-mm-dd hh:mm:ss"
	}
	t, err := time.Parse(layout, string(value))
	if err != nil || t.Nanosecond()%1e6 != 0 || string(value) < "1900-03" {
		return 0, ""
	}
	if t.Nanosecond() != 0 {
		format += ".000"
	}
	days = float64(t.UnixMilli()+unixEpochDay*millisPerDay) / millisPerDay
	return roundedTo(days, excelDigits, 64), format // excelize would cut the digits, and so a late date by a millisecond
}
