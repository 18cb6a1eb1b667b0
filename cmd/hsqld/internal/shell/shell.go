// Package shell runs a script of statements and prints the results for a person to read.
// Its memory does not grow with the script or a result, and nothing that it prints from
// the data can act on a terminal.
package shell

import (
	"bufio"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
)

type shell struct {
	conn          *sql.Conn
	out, messages io.Writer
	warnings      []string // of the previous statement
}

// Run runs script's statements until one fails. Results go to out and warnings to messages.
func Run(ctx context.Context, conn *sql.Conn, script io.Reader, out, messages io.Writer) error {
	s := shell{conn: conn, out: out, messages: messages}
	input := bufio.NewReader(script)
	for {
		next, err := readStatement(input)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if next.ReportsCount() {
			err = s.exec(ctx, next.Text)
		} else {
			err = s.query(ctx, next.Text)
		}
		if err != nil {
			return err
		}
		if err := s.printWarnings(ctx, next.Verb); err != nil {
			return err
		}
	}
}

func (s *shell) exec(ctx context.Context, text string) error {
	result, err := s.conn.ExecContext(ctx, text)
	if err != nil {
		return err
	}
	affected, err := result.RowsAffected()
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(s.out, "OK, %s affected\n", countRows(affected))
	return err
}

func (s *shell) query(ctx context.Context, text string) error {
	rows, err := s.conn.QueryContext(ctx, text)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	if len(columns) == 0 {
		_, err = fmt.Fprintln(s.out, "OK")
		return err
	}
	return printRows(s.out, columns, rows)
}

func (s *shell) printWarnings(ctx context.Context, verb string) error {
	rows, err := s.conn.QueryContext(ctx, "SHOW WARNINGS")
	if err != nil {
		return err
	}
	defer rows.Close()
	earlier := s.warnings
	s.warnings = nil
	for rows.Next() {
		var level, code, message string
		if err := rows.Scan(&level, &code, &message); err != nil {
			return err
		}
		warning := Printable(fmt.Sprintf("%s %s: %s", level, code, message))
		s.warnings = append(s.warnings, warning)
		// SET and SHOW WARNINGS leave the previous statement's warnings in place.
		if stale := (verb == "SET" || verb == "SHOW") && slices.Contains(earlier, warning); !stale {
			fmt.Fprintln(s.messages, warning)
		}
	}
	return rows.Err()
}

func countRows(n int64) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}
