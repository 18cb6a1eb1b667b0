package wire

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/sirupsen/logrus"
)

func TestErrorCodes(t *testing.T) {
	f := start(t)
	conn := f.connect("")
	f.want(conn, "", "CREATE TABLE t (a INT PRIMARY KEY, b INT)")
	for query, want := range map[string]string{
		"SELEC 1":                            "1064 (42000)",
		"SELECT 1; SELECT 2":                 "1064 (42000)",
		"SELECT c FROM t":                    "1054 (42S22)",
		"SELECT a FROM t, t u":               "1052 (23000)",
		"SELECT absent()":                    "1305 (42000)",
		"SELECT @@absent":                    "1193 (HY000)",
		"SELECT a FROM t GROUP BY b":         "1055 (42000)",
		"SELECT * FROM absent":               "1146 (42S02)",
		"CREATE TABLE t (a INT)":             "1050 (42S01)",
		"INSERT INTO t VALUES (1,1), (1, 2)": "1062 (23000)",
	} {
		f.wantFailure(conn, want, query)
	}
	f.wantFailure(conn, "1064 (42000)", "SELEC ?", 1)
}

func TestFailureAtAnyRowIsAnErrorPacket(t *testing.T) {
	f := start(t)
	conn := f.connect("")
	for want, fail := range map[string]func() error{
		"1105 (HY000): region gone": func() error { return errors.New("region gone") },
		"1105 (HY000): cut: EOF":    func() error { return fmt.Errorf("cut: %w", io.EOF) },
		"1366 (22007): bad cell":    func() error { return fmt.Errorf("scan: %w", mysql.NewSQLError(1366, "22007", "bad cell")) },
		"1815 (HY000): Internal":    func() error { panic("direct") },
		"1815 (HY000)":              func() error { return fmt.Errorf("panic recovered: passed on\n%s", debug.Stack()) },
	} {
		for _, at := range []int64{1, 2, 3000} {
			f.feed(func(_ *sql.Context, n int64) (sql.Row, error) {
				if n == at {
					return nil, fail()
				}
				return sql.Row{n, strings.Repeat("x", 50)}, nil
			})
			f.wantFailure(conn, want, "SELECT * FROM feed.feed")
			f.wantFailure(conn, want, "SELECT * FROM feed.feed WHERE n > ?", 0)
			f.want(conn, "1", "SELECT 1")
		}
	}
	for _, want := range []string{`"panic":"direct","stack":"goroutine`, `passed on","stack":"goroutine`} {
		if !strings.Contains(f.logged(), want) {
			t.Errorf("the log lacks %s", want)
		}
	}
}

func TestLogHoldsNoSQL(t *testing.T) {
	f := start(t)
	f.wantFailure(f.connect(""), "1064", "CREATE USR u IDENTIFIED BY 'secret'")
	logrus.WithField("query", "secret").Errorf("unable to prepare: near 'secret'")
	logrus.Info("secret")
	if log := f.logged(); strings.Contains(log, "secret") || !strings.Contains(log, `"unable to prepare"`) {
		t.Errorf("logged %s", log)
	}
}
