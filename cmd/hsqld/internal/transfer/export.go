package transfer

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Format is a kind of file that Export writes.
type Format string

// The formats, named by their files' endings.
const (
	CSV       Format = "csv"
	TSV       Format = "tsv"
	JSONLines Format = "jsonl"
	XLSX      Format = "xlsx"
)

// FormatOf returns the format that a file's ending names, or "".
func FormatOf(path string) Format {
	endings := map[string]Format{".csv": CSV, ".tsv": TSV, ".jsonl": JSONLines, ".ndjson": JSONLines, ".xlsx": XLSX}
	return endings[strings.ToLower(filepath.Ext(path))]
}

// ExportOptions say how Export writes.
type ExportOptions struct {
	Format Format
	Raw    bool   // see WriteDelimited
	Chart  bool   // see Sheet
	Title  string // see Sheet
}

// inUTC makes a TIMESTAMP in a file name one instant, even when clocks go back.
const inUTC = "SET time_zone = '+00:00'"

// Export writes the result of a query, and returns its number of rows. It sets the session's
// time zone to UTC. After an error the connection may be closed.
func Export(ctx context.Context, conn *sql.Conn, query string, w io.Writer, options ExportOptions) (int64, error) {
	if _, err := conn.ExecContext(ctx, inUTC); err != nil {
		return 0, err
	}
	statement, err := conn.PrepareContext(ctx, query) // as text, a FLOAT would come with only six digits
	if err != nil {
		return 0, err
	}
	defer statement.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := statement.QueryContext(ctx)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	count, err := write(w, rows, options)
	if err != nil {
		cancel() // or Close would read the rest
	}
	return count, err
}

func write(w io.Writer, rows *sql.Rows, options ExportOptions) (int64, error) {
	result, err := ResultOf(rows)
	if err != nil {
		return 0, err
	}
	switch options.Format {
	case CSV:
		return WriteDelimited(w, result, ',', options.Raw)
	case TSV:
		return WriteDelimited(w, result, '\t', options.Raw)
	case JSONLines:
		return WriteJSONLines(w, result)
	case XLSX:
		open := func() (Result, error) { return result, nil }
		return WriteWorkbook(w, Sheet{Name: "Result", Open: open, Chart: options.Chart, Title: options.Title})
	}
	return 0, fmt.Errorf("unknown format %q: the formats are csv, tsv, jsonl and xlsx", options.Format)
}

// WriteFile gives path what fill writes, whole or not at all. A file that it replaces keeps its
// permissions. A pipe or a device is written directly.
func WriteFile(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	permissions := os.FileMode(0o666)
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(fill(file), file.Close())
	} else if err == nil {
		permissions = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(path), ".hsqld-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	defer os.Remove(draft)
	if err = fill(file); err == nil && old != nil {
		err = file.Chmod(permissions) // the umask took some away
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
