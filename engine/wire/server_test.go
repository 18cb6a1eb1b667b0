package wire

import (
	"context"
	dbsql "database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	driver "github.com/go-sql-driver/mysql"
	"github.com/rs/zerolog"
	"go.uber.org/goleak"
)

const password = "sesame"

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, goleak.IgnoreCurrent()) }

// fixture is a server over the memory provider. Its table `feed` gives the rows of next.
type fixture struct {
	*testing.T
	address string
	engine  *sqle.Engine
	next    func(ctx *sql.Context, n int64) (sql.Row, error)

	mu  sync.Mutex
	log strings.Builder
}

func start(t *testing.T, adjust ...func(*Server)) *fixture {
	f := &fixture{T: t}
	provider := memory.NewDBProvider(memory.NewDatabase("default"), feedDatabase{memory.NewDatabase("feed"), f})
	f.engine = sqle.NewDefault(provider)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.check(err)
	f.address = listener.Addr().String()
	server, err := New(f.engine, listener, Config{
		RootPassword: password, NewSession: memory.NewSessionBuilder(provider), Log: zerolog.New(f),
	})
	f.check(err)
	for _, change := range adjust {
		change(server)
	}
	served := make(chan error)
	go func() { served <- server.Serve() }()
	t.Cleanup(func() { f.check(errors.Join(server.Close(), <-served, f.engine.Close())) })
	return f
}

func (f *fixture) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.Write(p)
}

func (f *fixture) logged() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) open(account, options string) *dbsql.DB {
	db, err := dbsql.Open("mysql", fmt.Sprintf("%s@tcp(%s)/%s", account, f.address, options))
	f.check(err)
	f.Cleanup(func() { _ = db.Close() })
	return db
}

// connect returns one session that never reconnects, so a dropped connection fails the test.
func (f *fixture) connect(options string) *dbsql.Conn {
	conn, err := f.open("root:"+password, options).Conn(context.Background())
	f.check(err)
	f.Cleanup(func() { _ = conn.Close() })
	return conn
}

// ask returns a result as values joined by commas and rows by semicolons.
func ask(conn *dbsql.Conn, query string, args ...any) (string, error) {
	rows, err := conn.QueryContext(context.Background(), query, args...)
	if err != nil {
		return "", err
	}
	defer rows.Close()
	var lines []string
	for more := true; more; more = rows.NextResultSet() {
		names, _ := rows.Columns()
		for rows.Next() {
			values, targets := make([]string, len(names)), make([]any, len(names))
			for i := range targets {
				targets[i] = &dbsql.NullString{}
			}
			if err := rows.Scan(targets...); err != nil {
				return "", err
			}
			for i, target := range targets {
				if values[i] = "NULL"; target.(*dbsql.NullString).Valid {
					values[i] = target.(*dbsql.NullString).String
				}
			}
			lines = append(lines, strings.Join(values, ","))
		}
	}
	return strings.Join(lines, ";"), rows.Err()
}

func (f *fixture) want(conn *dbsql.Conn, want, query string, args ...any) {
	f.Helper()
	if got, err := ask(conn, query, args...); err != nil || got != want {
		f.Errorf("%.200s:\n got %.500q, %v\nwant %.500q", query, got, err, want)
	}
}

// wantError checks the start of "code (state): message".
func (f *fixture) wantError(err error, want string) {
	f.Helper()
	if _, ok := errors.AsType[*driver.MySQLError](err); !ok || !strings.HasPrefix(err.Error(), "Error "+want) {
		f.Errorf("got %v, want error %s", err, want)
	}
}

func (f *fixture) wantFailure(conn *dbsql.Conn, want, query string, args ...any) {
	f.Helper()
	_, err := ask(conn, query, args...)
	f.wantError(err, want)
}

// feedDatabase is at once the database `feed`, its table, and that table's one partition.
type feedDatabase struct {
	sql.ViewDatabase
	f *fixture
}

func (feedDatabase) Name() string               { return "feed" }
func (feedDatabase) String() string             { return "feed" }
func (feedDatabase) Key() []byte                { return nil }
func (feedDatabase) Collation() sql.CollationID { return sql.Collation_Default }

func (feedDatabase) GetTableNames(*sql.Context) ([]string, error) { return []string{"feed"}, nil }

func (d feedDatabase) GetTableInsensitive(*sql.Context, string) (sql.Table, bool, error) {
	return d, true, nil
}

func (feedDatabase) Schema(*sql.Context) sql.Schema {
	return sql.Schema{{Name: "n", Type: types.Int64, Source: "feed"}, {Name: "s", Type: types.LongText, Source: "feed"}}
}

func (d feedDatabase) Partitions(*sql.Context) (sql.PartitionIter, error) {
	return sql.PartitionsToPartitionIter(d), nil
}

func (d feedDatabase) PartitionRows(*sql.Context, sql.Partition) (sql.RowIter, error) {
	return &feedRows{f: d.f}, nil
}

type feedRows struct {
	f *fixture
	n int64
}

func (r *feedRows) Next(ctx *sql.Context) (sql.Row, error) {
	r.n++
	r.f.mu.Lock()
	next := r.f.next
	r.f.mu.Unlock()
	return next(ctx, r.n)
}

func (*feedRows) Close(*sql.Context) error { return nil }

func (f *fixture) feed(next func(ctx *sql.Context, n int64) (sql.Row, error)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.next = next
}

func TestIdentity(t *testing.T) {
	f := start(t)
	f.want(f.connect(""), Version+","+Version+",hsqld,default", "SELECT @@version, VERSION(), @@version_comment, DATABASE()")
}
