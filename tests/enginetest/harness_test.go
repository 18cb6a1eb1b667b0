// Package enginetest runs go-mysql-server's own query and write suites on hsqld's engine, over the memory store.
package enginetest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/go-mysql-server/enginetest/scriptgen/setup"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// client is one connection to a fresh gateway.
type client struct{ *gateway.Gateway }

// Fixtures use what hsqld refuses. Their rows do not depend on it.
var (
	unusedClause    = regexp.MustCompile(`(?i),\s*(constraint \S+ )?(unique|foreign|fulltext|spatial)\b[^(]*\([^)]*\)(\s*references[^)]*\)( on (delete|update) (cascade|restrict|set null))*)?|\b(auto_increment|unique( key)?)\b`)
	unusedStatement = regexp.MustCompile(`(?i)^\s*(create unique index|alter table \S+ add (constraint|foreign|unique)|analyze table)|pref_index_|vector_index|auto_increment_tbl`)
	zoneLetter      = regexp.MustCompile(`(:\d\d)Z'`)
)

func newClient(t *testing.T, fixtures ...[]setup.SetupScript) *client {
	c := &client{gateway.Start(t, fixture.Memory(t))}
	c.Exec("DROP DATABASE " + c.Database)
	for _, script := range slices.Concat(fixtures...) {
		for _, statement := range script {
			if unusedStatement.MatchString(statement) {
				continue
			}
			if _, err := c.Try(unusedClause.ReplaceAllString(zoneLetter.ReplaceAllString(statement, "$1'"), "")); err != nil {
				t.Errorf("fixture: %.80q: %v", statement, err)
			}
		}
	}
	return c
}

// query returns the names of a result's types, and its values as text or nil.
func (c *client) query(text string, counts bool) (kinds []string, all []sql.Row, err error) {
	if counts {
		result, err := c.Conn.ExecContext(context.Background(), text)
		if err != nil {
			return nil, nil, err
		}
		affected, err := result.RowsAffected()
		return []string{"BIGINT"}, []sql.Row{{strconv.FormatInt(affected, 10)}}, err
	}
	rows, err := c.Conn.QueryContext(context.Background(), text)
	if err != nil {
		return nil, nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.ColumnTypes()
	var targets []any
	for _, column := range columns {
		kinds, targets = append(kinds, column.DatabaseTypeName()), append(targets, new(*string))
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		row := make(sql.Row, len(targets))
		for i, target := range targets {
			if value := *target.(**string); value != nil {
				row[i] = *value
			}
		}
		all = append(all, row)
	}
	return kinds, all, errors.Join(err, rows.Err())
}

var ordered = regexp.MustCompile(`(?i)order by [^)]*$`)

// differs says how a statement's answer differs from the expected rows, if it does.
func (c *client) differs(text string, want []sql.Row) string {
	kinds, got, err := c.query(text, len(want) == 1 && types.IsOkResult(want[0]))
	if err != nil {
		return err.Error()
	}
	left := slices.Clone(got)
	for _, row := range want {
		at := slices.IndexFunc(left, func(other sql.Row) bool { return sameRow(kinds, row, other) })
		if at < 0 || at > 0 && ordered.MatchString(text) {
			return fmt.Sprintf("got %.420s, want %.420s", fmt.Sprint(got), fmt.Sprint(want))
		}
		left = slices.Delete(left, at, at+1)
	}
	if len(left) > 0 {
		return fmt.Sprintf("also got %.300s", fmt.Sprint(left))
	}
	return ""
}

func sameRow(kinds []string, want, got sql.Row) bool {
	for i := range want {
		if len(want) != len(got) || !sameValue(kinds[i], want[i], got[i]) {
			return false
		}
	}
	return true
}

// sameValue compares by meaning: hsqld gives MySQL's types, where the suites expect go-mysql-server's.
func sameValue(kind string, want, got any) bool {
	text, ok := got.(string)
	if want == nil || !ok {
		return want == nil && !ok
	}
	switch want := want.(type) {
	case time.Time:
		layout := time.DateTime[:min(len(text), len(time.DateTime))]
		parsed, err := time.Parse(layout, text)
		return err == nil && parsed.Equal(want)
	case sql.JSONWrapper:
		document, _, err := types.JSON.Convert(context.Background(), text)
		order, compareErr := types.JSON.Compare(context.Background(), want, document)
		return errors.Join(err, compareErr) == nil && order == 0
	}
	x, errX := strconv.ParseFloat(spell(want), 64)
	y, errY := strconv.ParseFloat(text, 64)
	switch numbers := errX == nil && errY == nil; {
	case spell(want) == text:
		return true
	case kind == "DECIMAL" && numbers: // MySQL's quotients and averages have four more digits, not all
		return math.Abs(x-y) <= 0.5e-4
	case (kind == "FLOAT" || kind == "DOUBLE") && numbers:
		return math.Abs(x-y) <= math.Abs(x)*1e-5
	}
	return kind == "TIME" && strings.TrimSuffix(text, ".000000") == spell(want)
}

func spell(v any) string {
	switch v := v.(type) {
	case bool:
		return map[bool]string{false: "0", true: "1"}[v]
	case []byte:
		return string(v)
	case types.OkResult:
		return strconv.FormatUint(v.RowsAffected, 10)
	}
	return fmt.Sprint(v)
}

func (c *client) check(t *testing.T, text string, want []sql.Row) {
	t.Helper()
	if difference := c.differs(text, want); difference != "" {
		t.Errorf("%.170s => %s", strings.Join(strings.Fields(text), " "), difference)
	}
}

func runQueries(t *testing.T, tests []queries.QueryTest, fixtures ...[]setup.SetupScript) {
	c, ran := newClient(t, fixtures...), 0
	for _, test := range tests {
		if !test.Skip && test.Bindings == nil && test.Dialect != "postgres" && !skipped(test.Query) {
			c.check(t, test.Query, test.Expected)
			ran++
		}
	}
	t.Logf("ran %d of %d", ran, len(tests))
}

func runWrites(t *testing.T, tests []queries.WriteQueryTest, fixtures ...[]setup.SetupScript) {
	ran := 0
	for _, test := range tests {
		if !test.Skip && test.Bindings == nil && !skipped(test.WriteQuery) {
			c := newClient(t, fixtures...)
			if c.check(t, test.WriteQuery, test.ExpectedWriteResult); test.SelectQuery != "" {
				if difference := c.differs(test.SelectQuery, test.ExpectedSelect); difference != "" {
					t.Errorf("after %.170s => %s", strings.Join(strings.Fields(test.WriteQuery), " "), difference)
				}
			}
			ran++
		}
	}
	t.Logf("ran %d of %d", ran, len(tests))
}
