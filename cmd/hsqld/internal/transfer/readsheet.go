package transfer

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

// maxUnzippedBytes bounds what a workbook may unpack to.
const maxUnzippedBytes = 4 << 30

// excelize streams either a cell's value or its display, and never its type. So a sheet is read
// both ways at once, with its number formats replaced by ones that display only these tags.
const (
	numberTag    = "\uE000"
	dateTag      = "\uE001"
	clockTag     = "\uE002"
	textTag      = "\uE003"
	emptyTextTag = "\uE004"
)

type sheetReader struct {
	values, tags *excelize.Rows
	epochDay     float64 // the number of 1970-01-01
	row          int
}

// readSheet calls use with the rows of the sheet that --sheet names, or else of the first with any.
func (im *importer) readSheet(in *input, use func(recordReader) error) error {
	book, err := excelize.OpenFile(in.path, excelize.Options{UnzipSizeLimit: maxUnzippedBytes})
	if err != nil {
		return fmt.Errorf("%s is no xlsx workbook that can be read (%w): save it as xlsx or CSV", in.name, err)
	}
	defer book.Close()
	sheet, err := im.chooseSheet(book)
	if err == nil && !in.seen {
		err = checkFormulas(book, sheet)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	r := &sheetReader{epochDay: unixEpochDay}
	properties, err := book.GetWorkbookProps()
	if properties.Date1904 != nil && *properties.Date1904 {
		r.epochDay -= 1462
	}
	if err = errors.Join(err, tagFormats(book)); err != nil {
		return fmt.Errorf("%s: %w", in.name, err)
	}
	for _, rows := range []**excelize.Rows{&r.values, &r.tags} {
		if *rows, err = book.Rows(sheet); err != nil {
			return fmt.Errorf("%s: %w", in.name, err)
		}
		defer (*rows).Close()
	}
	return use(r.read)
}

func (im *importer) chooseSheet(book *excelize.File) (string, error) {
	sheets := book.GetSheetList()
	if im.Sheet != "" {
		if !slices.ContainsFunc(sheets, func(name string) bool { return strings.EqualFold(name, im.Sheet) }) {
			return "", fmt.Errorf("there is no sheet %q: the sheets are %q", im.Sheet, sheets)
		}
		return im.Sheet, nil
	}
	filled := slices.DeleteFunc(slices.Clone(sheets), func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		rows, err := book.Rows(name)
		if err != nil {
			return false // reading it says why
		}
		defer rows.Close()
		return !visible || !rows.Next()
	})
	switch len(filled) {
	case 0:
		return "", fmt.Errorf("no visible sheet has rows: name one of %q with --sheet", sheets)
	case 1:
		return filled[0], nil
	}
	return "", fmt.Errorf("the sheets %q all have rows: name one with --sheet", filled)
}

func tagFormats(book *excelize.File) error {
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return nil
	}
	for id := range len(book.Styles.CellXfs.Xf) {
		style, err := book.GetStyle(id)
		if err != nil {
			return err
		}
		code := fmt.Sprintf(`"%s";"%[1]s";"%[1]s";"%s"`, tagOf(style), textTag)
		if style.CustomNumFmt != nil && *style.CustomNumFmt == emptyTextFormat {
			code = strings.Replace(code, textTag, emptyTextTag, 1)
		}
		tagging, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		if err != nil {
			return err
		}
		book.Styles.CellXfs.Xf[id].NumFmtID = book.Styles.CellXfs.Xf[tagging].NumFmtID
	}
	return nil
}

// formatLiterals matches the parts of a number format that say nothing of the value.
var formatLiterals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^hms][^]]*]|\[magenta]|general`)

func tagOf(style *excelize.Style) string {
	id, code := style.NumFmt, ""
	if style.CustomNumFmt != nil {
		id, code = 0, formatLiterals.ReplaceAllString(strings.ToLower(*style.CustomNumFmt), "")
	}
	within := func(first, last int) bool { return id >= first && id <= last }
	switch {
	case strings.ContainsAny(code, "yd"):
		return dateTag
	case strings.ContainsAny(code, "hs") || within(18, 21) || within(32, 33) || within(45, 47):
		return clockTag
	case strings.Contains(code, "m") || within(14, 22) || within(27, 36) || within(50, 58):
		return dateTag
	}
	return numberTag
}

func (r *sheetReader) read() (record, error) {
	r.row++
	if !r.values.Next() || !r.tags.Next() {
		if err := r.values.Error(); err != nil {
			return record{line: r.row}, err
		}
		return record{}, io.EOF
	}
	values, valueErr := r.values.Columns(excelize.Options{RawCellValue: true})
	tags, tagErr := r.tags.Columns()
	width := max(len(values), len(tags))
	values, tags = append(values, make([]string, width-len(values))...), append(tags, make([]string, width-len(tags))...)
	fields := make([]field, width)
	for i := range fields {
		fields[i] = r.fieldOf(values[i], tags[i])
	}
	return record{r.row, fields}, errors.Join(valueErr, tagErr)
}

// fieldOf reads a cell. One with no style has its display in place of a tag.
func (r *sheetReader) fieldOf(value, tag string) field {
	n, err := strconv.ParseFloat(value, 64)
	switch {
	case tag == emptyTextTag && strings.TrimSpace(value) == "":
		return field{text: []byte(value), form: verbatim}
	case value == "":
		return field{form: absent}
	case err != nil || tag == textTag || tag == emptyTextTag || tag == value:
		return field{text: []byte(value)}
	case tag == "TRUE" || tag == "FALSE":
		return field{text: []byte(tag)}
	case tag == clockTag && n < 366: // a greater one is a date that shows only its time
		return field{text: appendClock(nil, time.Duration(math.Round(n*millisPerDay))*time.Millisecond)}
	case tag == dateTag || tag == clockTag:
		if r.epochDay == unixEpochDay && n < 60 { // Excel counts a 29 February 1900
			n++
		}
		return field{text: appendDate(nil, time.UnixMilli(int64(math.Round((n-r.epochDay)*millisPerDay))).UTC())}
	}
	return field{text: strconv.AppendFloat(nil, n, 'f', -1, 64), form: computed}
}

func appendClock(out []byte, d time.Duration) []byte {
	if d < 0 {
		out, d = append(out, '-'), -d
	}
	return time.Time{}.Add(d).AppendFormat(fmt.Appendf(out, "%02d", d/time.Hour), ":04:05.999")
}
