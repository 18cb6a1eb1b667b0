// Package gateway runs a gateway inside a test, and asks it questions through a real MySQL client.
package gateway

import (
	"context"
	"database/sql"
	"errors"
	"net"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/google/go-cmp/cmp"
	"github.com/rs/zerolog"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/engine/wire"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/must"
)

// Password is root's.
const Password = "test-password"

// CacheBytes is the size of the cache of a gateway from Start.
const CacheBytes = 64 << 20

// Gateway is a running gateway with one connection of root's, in a database of the test's own.
type Gateway struct {
	*Session
	Site     *fixture.Site
	Address  string
	Database string
	Memory   *usage.Pool
}

// Start runs a gateway on a site until the test ends.
func Start(t testing.TB, site *fixture.Site) *Gateway {
	t.Helper()
	return StartWith(t, site, site.Namespace(t), site.Client(), engine.Options{CacheBytes: CacheBytes})
}

// StartWith is Start with a given database, client and options.
func StartWith(t testing.TB, site *fixture.Site, database string, client *hbasesource.Client, options engine.Options) *Gateway {
	t.Helper()
	e, err := engine.New(client, options)
	must.Succeed(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must.Succeed(t, err)
	log := zerolog.New(zerolog.NewTestWriter(t)).Level(zerolog.ErrorLevel)
	memory := usage.NewPool(1<<30, 512<<20)
	server, err := wire.New(e.SQL, listener, wire.Config{RootPassword: Password, FindAccount: e.FindAccount, NewSession: e.NewSession, Repair: e.Repair, Shortcut: e.PlanLookup, Limits: wire.Limits{Memory: memory}, Log: log})
	must.Succeed(t, err)
	served := make(chan error, 1)
	go func() { served <- server.Serve() }()
	t.Cleanup(func() { must.Succeed(t, errors.Join(server.Close(), <-served, e.Close())) })
	g := &Gateway{Site: site, Address: listener.Addr().String(), Database: database, Memory: memory}
	g.Session = g.Connect(t, "root", Password)
	return g
}

// Each runs test with a gateway on each kind of site, as subtests.
func Each(t *testing.T, test func(*testing.T, *Gateway)) {
	t.Helper()
	fixture.Each(t, func(t *testing.T, site *fixture.Site) { test(t, Start(t, site)) })
}

// Create makes an HBase table in the gateway's database, behind the gateway's back.
func (g *Gateway) Create(name string, families []string, splits ...string) *fixture.Table {
	g.t.Helper()
	return g.Site.CreateExactly(g.t, hbasesource.TableName{Namespace: g.Database, Name: name}, fixture.Families(families...), splits)
}

// Open returns a pool of connections, which is closed when the test ends.
func (g *Gateway) Open(t testing.TB, user, password string) *sql.DB {
	t.Helper()
	config := mysql.NewConfig()
	config.User, config.Passwd, config.Addr, config.DBName, config.Logger = user, password, g.Address, g.Database, &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	must.Succeed(t, err)
	db := sql.OpenDB(connector)
	t.Cleanup(func() { must.Succeed(t, db.Close()) })
	return db
}

// Connect opens another connection.
func (g *Gateway) Connect(t testing.TB, user, password string) *Session {
	t.Helper()
	return NewSession(t, g.Open(t, user, password))
}

// NewSession takes one connection of a pool until the test ends.
func NewSession(t testing.TB, db *sql.DB) *Session {
	t.Helper()
	conn, err := db.Conn(t.Context())
	must.Succeed(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return &Session{Conn: conn, t: t}
}

// Session is one connection. Methods that return no error end the test if they fail.
// Statements with arguments are prepared on the server.
type Session struct {
	Conn *sql.Conn
	t    testing.TB
}

// Exec runs a statement and returns the number of rows that it affected.
func (s *Session) Exec(statement string, args ...any) int64 {
	s.t.Helper()
	result, err := s.Conn.ExecContext(context.Background(), statement, args...)
	if err != nil {
		s.t.Fatalf("%s\n%v", statement, err)
	}
	affected, err := result.RowsAffected()
	must.Succeed(s.t, err)
	return affected
}

// Try returns a query's rows, each as its values joined by "|", with NULL for NULL.
func (s *Session) Try(query string, args ...any) (lines []string, err error) {
	rows, err := s.Conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.Columns()
	values, targets, texts := make([]sql.NullString, len(columns)), make([]any, len(columns)), make([]string, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		for i, v := range values {
			if texts[i] = v.String; !v.Valid {
				texts[i] = "NULL"
			}
		}
		lines = append(lines, strings.Join(texts, "|"))
	}
	return lines, errors.Join(err, rows.Err())
}

// Rows is Try for a query that must succeed.
func (s *Session) Rows(query string, args ...any) []string {
	s.t.Helper()
	lines, err := s.Try(query, args...)
	if err != nil {
		s.t.Fatalf("%s\n%v", query, err)
	}
	return lines
}

// Text is Rows as lines of one string.
func (s *Session) Text(query string, args ...any) string {
	s.t.Helper()
	return strings.Join(s.Rows(query, args...), "\n")
}

// BothWays runs test with pushdown off, and then on.
func (s *Session) BothWays(test func(pushdown string)) {
	s.t.Helper()
	for _, setting := range []string{"OFF", "ON"} {
		s.Exec("SET hsqld_pushdown = " + setting)
		test(setting)
	}
}

// Expect checks a query's rows, with pushdown off and on.
func (s *Session) Expect(query string, want ...string) {
	s.t.Helper()
	s.BothWays(func(pushdown string) {
		s.t.Helper()
		if diff := cmp.Diff(want, s.Rows(query)); diff != "" {
			s.t.Errorf("%s\nwith pushdown %s (-want +got):\n%s", query, pushdown, diff)
		}
	})
}

// Fails checks that a statement gives an error that holds each of the texts. The error's text
// starts with its code, as in "Error 1054 (42S22)".
func (s *Session) Fails(statement string, texts ...string) {
	s.t.Helper()
	lines, err := s.Try(statement)
	if err == nil {
		s.t.Errorf("%s\ngave %q instead of an error", statement, lines)
		return
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			s.t.Errorf("%s\nthe error lacks %q: %v", statement, text, err)
		}
	}
}

// Holds checks that a query's result holds each of the texts.
func (s *Session) Holds(query string, texts ...string) {
	s.t.Helper()
	result := s.Text(query)
	for _, text := range texts {
		if !strings.Contains(result, text) {
			s.t.Errorf("%s\nthe result lacks %q:\n%s", query, text, result)
		}
	}
}
