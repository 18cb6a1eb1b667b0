package web

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
)

// shownOutcomes bounds an answer: of a longer script, only the last outcomes are sent.
const shownOutcomes = 10

// plannedVerbs open the statements whose plan comes with their result.
var plannedVerbs = []string{"SELECT", "WITH"}

// console is the SQL box's own connection, which keeps USE and SET from one run to the next.
type console struct {
	mu   sync.Mutex
	conn *sql.Conn // nil until the first run
	id   uint64
}

type runRequest struct {
	SQL, Job string
	PlanOnly bool
}

type runAnswer struct {
	Outcomes []outcome `json:"outcomes"`
	Earlier  int       `json:"earlier"` // statements that succeeded before those
}

// outcome is what one statement gave.
type outcome struct {
	SQL      string   `json:"sql"`
	Grid     *grid    `json:"grid,omitempty"`
	Affected *int64   `json:"affected,omitempty"`
	Plan     string   `json:"plan,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	Error    string   `json:"error,omitempty"`
	Millis   float64  `json:"millis"`
}

// run runs the statements of the SQL box until one fails.
func (s *session) run(ctx context.Context, request runRequest) (answer runAnswer, err error) {
	statements, err := shell.Split(request.SQL)
	if err != nil {
		return answer, err
	} else if len(statements) == 0 {
		return answer, errors.New("there is no statement to run: try SHOW TABLES")
	}
	if !s.console.mu.TryLock() {
		return answer, errors.New("the SQL box is still running a statement, perhaps in another tab: wait, or cancel it there")
	}
	defer s.console.mu.Unlock()
	if err := s.console.open(ctx, s.pool); err != nil {
		return answer, err
	}
	j := &job{connection: s.console.id}
	s.jobs.Store(request.Job, j)
	defer s.jobs.Delete(request.Job)

	for i, statement := range statements {
		o := outcome{SQL: shorten(strings.Join(strings.Fields(statement.Text), " "))}
		switch {
		case j.cancelled.Load():
			err = errors.New("cancelled before this statement began")
		case request.PlanOnly:
			o.Plan, err = s.console.plan(ctx, statement)
		default:
			err = s.execute(ctx, statement, &o, i == len(statements)-1)
		}
		if err != nil {
			o.Error = explain(err)
		}
		if answer.Outcomes = append(answer.Outcomes, o); len(answer.Outcomes) > shownOutcomes {
			answer.Outcomes, answer.Earlier = answer.Outcomes[1:], answer.Earlier+1
		}
		if err != nil {
			break
		}
	}
	return answer, nil
}

func (s *session) execute(ctx context.Context, statement shell.Statement, o *outcome, last bool) (err error) {
	start := time.Now()
	if statement.ReportsCount() {
		o.Affected, err = s.console.exec(ctx, statement.Text)
	} else {
		o.Grid, err = s.query(ctx, statement.Text)
	}
	if o.Millis = millisSince(start); err != nil {
		return err
	}
	if statement.Verb != "SET" && statement.Verb != "SHOW" { // these leave earlier warnings in place
		o.Warnings, err = s.console.warnings(ctx)
	}
	// Between statements, EXPLAIN would change what FOUND_ROWS() and the like give.
	if last && slices.Contains(plannedVerbs, statement.Verb) {
		o.Plan, _ = s.console.plan(ctx, statement) // the result stands without one
	}
	return err
}

// query returns the start of a result, or nil for a statement that has none.
func (s *session) query(ctx context.Context, text string) (*grid, error) {
	rows, err := s.console.conn.QueryContext(ctx, text)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if names, err := rows.Columns(); err != nil || len(names) == 0 {
		return nil, rows.Err()
	}
	g, err := readGrid(rows, maxRows)
	if err == nil && g.More {
		err = s.kill(ctx, s.console.id) // or Close would read the rest
	}
	return g, err
}

func (c *console) exec(ctx context.Context, text string) (*int64, error) {
	result, err := c.conn.ExecContext(ctx, text)
	if err != nil {
		return nil, err
	}
	affected, err := result.RowsAffected()
	return &affected, err
}

func (c *console) warnings(ctx context.Context) (warnings []string, err error) {
	rows, err := readTexts(ctx, c.conn, "SHOW WARNINGS")
	for _, row := range rows {
		warnings = append(warnings, fmt.Sprintf("%s %s: %s", row[0], row[1], row[2]))
	}
	return warnings, err
}

func (c *console) plan(ctx context.Context, statement shell.Statement) (string, error) {
	// After EXPLAIN, another word, such as ANALYZE, could make the statement run.
	if !slices.Contains(plannedVerbs, statement.Verb) && !statement.ReportsCount() && statement.Text[0] != '(' {
		return "", errors.New("this kind of statement has no plan: choose Run")
	}
	rows, err := readTexts(ctx, c.conn, "EXPLAIN "+statement.Text)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.Join(row, " ")
	}
	return strings.Join(lines, "\n"), err
}

// open readies the connection. It never replaces a lost one silently, since a script may rely on USE.
func (c *console) open(ctx context.Context, pool *sql.DB) (err error) {
	if c.conn != nil {
		if c.conn.PingContext(ctx) == nil {
			return nil
		}
		c.discard()
		return errors.New("nothing was run, because the SQL box had lost its connection, and with it any USE and SET: run again for a new one")
	}
	if c.conn, err = pool.Conn(ctx); err != nil {
		return err
	}
	if c.id, err = connectionID(ctx, c.conn); err != nil {
		c.discard()
	}
	return err
}

// discard closes the connection, which must not take its settings back to the pool.
func (c *console) discard() {
	if c.conn != nil {
		_ = c.conn.Raw(func(any) error { return driver.ErrBadConn })
		c.conn = nil
	}
}

func (c *console) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.discard()
}
