package transfer

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Existing says what becomes of a row whose key is in the table, or earlier in the input.
type Existing string

// Each is the statement that does it.
const (
	Refuse  Existing = "INSERT"
	Replace Existing = "REPLACE"
	Ignore  Existing = "INSERT IGNORE"
)

// Spelling says how files are to be read. Its zero value suits most. The tags make it the command's flags.
type Spelling struct {
	Columns   []string `placeholder:"NAME" help:"The columns of a file with no header, in order; - skips one. Also HBASE_ROW_KEY,family:qualifier."`
	Skip      int      `placeholder:"N" help:"Pass over each file's first N lines."`
	Sheet     string   `placeholder:"NAME" help:"The sheet to read, if a workbook has several."`
	Delimiter string   `placeholder:"CHAR" help:"The character between fields, or 'tab'; by default found from the file."`
	NoQuotes  bool     `help:"Read a double quote like any other character."`
	Encoding  string   `placeholder:"NAME" help:"Of files with no byte-order mark, such as windows-1252; by default UTF-8."`
	Decimal   string   `enum:",point,comma" default:"" placeholder:"point|comma" help:"The decimal mark, where a column leaves it open."`
	Dates     string   `enum:",dmy,mdy,ymd" default:"" placeholder:"dmy|mdy|ymd" help:"The order of a date's parts, where a column leaves it open."`
	Null      []string `placeholder:"TEXT" help:"Texts that stand for NULL, such as NA."`
	Raw       bool     `help:"Keep the apostrophe before text such as '=1+1."`
}

// Import describes one import.
type Import struct {
	Table    string   // perhaps after its database and a dot or a colon
	Paths    []string // files and folders; "-" is Stdin
	Stdin    func() io.Reader
	Files    bool // each file is one row, (name, body)
	Key      []string
	Existing Existing
	Spelling

	// Note gets what the user should see, such as the DDL of a new table.
	Note func(text string)
	// Progress, if set, gets the rows checked with a total of -1, then the rows sent. Calls do not overlap.
	Progress func(rows, total int64)
}

// Outcome counts the rows of an import that succeeded.
type Outcome struct{ Written, Ignored int64 }

type importer struct {
	Import
	inputs  []*input
	table   *table
	columns []*column // those that the input fills
}

// Run imports on all the connections at once, and changes their sessions' settings.
// Whatever their number, repeated keys take effect in the order of the input.
func (i Import) Run(ctx context.Context, conns []*sql.Conn) (outcome Outcome, err error) {
	im := &importer{Import: i}
	defer func() { err = errors.Join(err, im.cleanUp(ctx, conns[0])) }()
	total, err := im.prepare(ctx, conns)
	if err != nil {
		return outcome, fmt.Errorf("%w; no rows were written", err)
	}
	return im.load(ctx, conns, total)
}

// prepare does everything but write rows, and returns how many there are.
func (im *importer) prepare(ctx context.Context, conns []*sql.Conn) (total int64, err error) {
	for _, conn := range conns {
		if _, err := conn.ExecContext(ctx, inUTC+", sql_mode = 'STRICT_ALL_TABLES'"); err != nil {
			return 0, err
		}
	}
	if err := im.findTable(ctx, conns[0]); err != nil {
		return 0, err
	}
	if err := im.findInputs(ctx); err != nil {
		return 0, err
	}
	if total, err = im.survey(ctx); err != nil || !im.table.isNew() {
		return total, err
	}
	return total, im.createTable(ctx, conns[0])
}

// survey checks every row, and settles how each column is spelled.
func (im *importer) survey(ctx context.Context) (total int64, err error) {
	err = im.eachRow(ctx, func(at place, fields []field) error {
		for i, c := range im.columns {
			if err := c.observe(at, fields[i]); err != nil {
				return err
			}
		}
		if total++; total%batchRows == 0 {
			im.report(total, -1)
		}
		return nil
	})
	if err != nil {
		return 0, err
	} else if im.columns == nil {
		return 0, errors.New("the input is empty")
	}
	decimalCommas := slices.ContainsFunc(im.columns, (*column).hasDecimalCommas)
	for _, c := range im.columns {
		if err := c.settle(decimalCommas); err != nil {
			return 0, err
		}
	}
	return total, nil
}

func (im *importer) report(rows, total int64) {
	if im.Progress != nil {
		im.Progress(rows, total)
	}
}

func (im *importer) cleanUp(ctx context.Context, conn *sql.Conn) error {
	var problems []error
	for _, in := range im.inputs {
		problems = append(problems, in.discard())
	}
	if im.table != nil {
		problems = append(problems, im.table.release(context.WithoutCancel(ctx), conn))
	}
	return errors.Join(problems...)
}
