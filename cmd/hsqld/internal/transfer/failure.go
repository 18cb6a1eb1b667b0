package transfer

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// What the gateway's errors say of a statement's rows.
var (
	rowsWritten    = regexp.MustCompile(`\. (\d+) rows? (?:were|was) written, and (no more|more may have been);[^;]*$`)
	rowNumber      = regexp.MustCompile(` at row (\d+)`)
	duplicateEntry = regexp.MustCompile(`(?s)^Duplicate entry '(.*)' for key`)
)

// failure is a statement that the gateway refused, or did not answer.
type failure struct {
	places  []place
	message string
	written int64
	unsure  bool // whether more rows may have been written
}

func (f *failure) Error() string { return f.message }

func failureOf(b batch, err error) *failure {
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return &failure{places: b.places, message: client.Explain(err).Error(), unsure: true}
	}
	f := &failure{places: b.places, message: refusal.Message}
	if match := rowsWritten.FindStringSubmatch(f.message); match != nil {
		f.message, f.written, f.unsure = strings.TrimSuffix(f.message, match[0]), int64(atoi(match[1])), match[2] != "no more"
	}
	return f
}

// locate words a failure with its place in the input, as exactly as that can be found.
func (im *importer) locate(ctx context.Context, conn *sql.Conn, f *failure) error {
	places, message := f.places, f.message
	if match := duplicateEntry.FindStringSubmatch(message); match != nil {
		places = im.rowsWithKey(ctx, conn, places, []byte(match[1]))
		message = fmt.Sprintf("the key %q is in the table or earlier in the input: give --replace or --ignore", match[1])
	} else if match := rowNumber.FindStringSubmatch(message); match != nil && atoi(match[1]) >= 1 && atoi(match[1]) <= len(places) {
		places, message = places[atoi(match[1])-1:][:1], strings.Replace(message, match[0], "", 1)
	}
	if len(places) == 1 {
		return fmt.Errorf("%s: %s", places[0], message)
	}
	return fmt.Errorf("between %s and %s: %s", places[0], places[len(places)-1], message)
}

// rowsWithKey returns the last of the places whose key is entry, or all of them if it finds none.
func (im *importer) rowsWithKey(ctx context.Context, conn *sql.Conn, places []place, entry []byte) []place {
	key, err := im.keyOrder(ctx, conn)
	if err != nil {
		return places
	}
	found, rest := places, places
	_ = im.eachRow(ctx, func(at place, fields []field) error { // it ends early, and can only narrow the answer
		if at != rest[0] {
			return nil
		}
		if im.hasKey(at, fields, key, entry) {
			found = rest[:1]
		}
		if rest = rest[1:]; len(rest) == 0 {
			return context.Canceled
		}
		return nil
	})
	return found
}

// keyOrder returns the place of each part of the key among the importer's columns, or -1.
func (im *importer) keyOrder(ctx context.Context, conn *sql.Conn) (key []int, err error) {
	rows, err := conn.QueryContext(ctx, "SHOW INDEX FROM "+im.table.quoted())
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result, err := ResultOf(rows)
	if err != nil {
		return nil, err
	}
	const columnName = 4
	for row, err := range result.Rows {
		if err != nil {
			return nil, err
		}
		key = append(key, slices.IndexFunc(im.columns, func(c *column) bool { return c.name == string(row[columnName]) }))
	}
	return key, nil
}

// padding matches the zeros that MySQL writes after a plain number or date.
var padding = regexp.MustCompile(`^( 00:00:00)?(\.0+)?`)

// hasKey reports whether entry, which is a key's parts joined by hyphens, is the row's key.
func (im *importer) hasKey(at place, fields []field, key []int, entry []byte) bool {
	entry = append([]byte{'-'}, entry...)
	for _, i := range key {
		if i < 0 {
			return false
		}
		c := im.columns[i]
		plain, _, err := c.value(at, fields[i])
		if c.domain.class == bytesClass {
			plain = []byte(span.Escape(plain))
		}
		var ok bool
		if entry, ok = bytes.CutPrefix(entry, append([]byte{'-'}, plain...)); err != nil || !ok {
			return false
		}
		if c.reading != nil && bytes.IndexByte(plain, '.') >= 0 {
			entry = bytes.TrimLeft(entry, "0")
		} else if c.reading != nil {
			entry = entry[len(padding.Find(entry)):]
		}
	}
	return len(entry) == 0
}
