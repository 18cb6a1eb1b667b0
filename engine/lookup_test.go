package engine_test

import (
	"context"
	"fmt"
	"net/netip"
	"runtime"
	"strings"
	"testing"

	"github.com/dolthub/vitess/go/mysql"
	querypb "github.com/dolthub/vitess/go/vt/proto/query"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
	"github.com/hsqld/hsqld/tests/must"
)

// outcome is all that a client learns from a query.
func outcome(t *testing.T, g *gateway.Gateway, query string, args ...any) string {
	lines, err := g.Try(query, args...)
	told := fmt.Sprint(lines, err, g.Rows("SHOW WARNINGS"))
	if err != nil {
		return told
	}
	rows, err := g.Conn.QueryContext(context.Background(), query, args...)
	must.Succeed(t, err)
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	must.Succeed(t, err)
	for _, c := range columns {
		nullable, _ := c.Nullable()
		told += fmt.Sprint(" ", c.Name(), ":", c.DatabaseTypeName(), ":", nullable)
	}
	must.Succeed(t, rows.Err())
	return told
}

// With pushdown off, every query goes through the binder and the analyzer.
func TestLookupsAnswerAsPlannedQueriesDo(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE t (Id INT, part VARCHAR(5), day DATE, price DECIMAL(5,2), ci VARCHAR(5) COLLATE utf8mb4_0900_ai_ci, " +
		"size ENUM('s','m'), doc JSON, PRIMARY KEY (Id, part))")
	g.Exec(`INSERT INTO t VALUES (0, '', NULL, 0, '', 's', '0'), (1, 'a', '2024-02-29', 1, 'É', 'm', '"a"'), (1, '1', NULL, 2.5, 'e', NULL, '1')`)
	g.Exec("CREATE VIEW v AS SELECT Id + 1 AS Id FROM t")
	check := func(query string, args ...any) {
		t.Helper()
		var outcomes []string
		g.BothWays(func(string) { outcomes = append(outcomes, outcome(t, g, query, args...)) })
		if outcomes[0] != outcomes[1] {
			t.Errorf("%s %v\n%s", query, args, strings.Join(outcomes, "\n"))
		}
	}
	for _, column := range []string{"id", "part", "day", "price", "ci", "size", "doc"} {
		for _, value := range []any{0, 1, -1, 20240229, uint64(1 << 63), "", "a", "1", "e", "m", "2.50", "2024-02-29", nil, 2.5} {
			check("SELECT id, part FROM t WHERE "+column+" = ?", value)
		}
	}
	for _, query := range []string{
		"SELECT * FROM t WHERE id = 1 AND part = 'a'",
		"SELECT ID, `Part`, t.day, id AS part, part id FROM t WHERE (t.id = 1) AND (part = 'a' AND size = 2)",
		"SELECT x.*, x.id FROM t x WHERE x.id = 1 LIMIT 1",
		"SELECT * FROM T WHERE id = 1 LIMIT 0",
		"SELECT * FROM t LIMIT 2",
		"SELECT 1 FROM dual LIMIT 1",
		"SELECT * FROM dual LIMIT 1",
		"SELECT * FROM " + g.Database + ".t WHERE id = 1 LIMIT 18446744073709551615",
		"SELECT id FROM t WHERE id = 1 LIMIT 1, 1",
		"SELECT DISTINCT id FROM t WHERE id = 1",
		"SELECT id FROM t WHERE id = 1 AND part <> 'a'",
		"SELECT id FROM t WHERE NOT id = 1",
		"SELECT id FROM t WHERE id = 99999999999999999999",
		"SELECT * FROM v WHERE id = 1",
		"SELECT id AS n FROM t WHERE n = 1",
		"SELECT t.id FROM t x WHERE id = 1",
		"SELECT y.* FROM t WHERE id = 1",
		"SELECT nothing FROM t WHERE id = 1",
		"SELECT * FROM nothing WHERE id = 1",
		"SELECT * FROM nowhere.t WHERE id = 1",
		"SELECT table_name FROM information_schema.views WHERE table_name = 'v'",
	} {
		check(query)
	}
	check("SELECT id FROM t WHERE id = ? LIMIT ?", 1, 1)
	check("SELECT id FROM t WHERE id = ? LIMIT ?", 1, -1)
	g.Rows("SELECT part FROM t WHERE id = 1")
	must.Equal(t, g.Text("SELECT FOUND_ROWS()"), "2")
	g.Exec("SET sql_select_limit = 1")
	g.Expect("SELECT part FROM t WHERE id = 1", "1")
}

func TestALookupNeedsTheRightToRead(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY)")
	g.Exec("INSERT INTO t VALUES (1)")
	g.Exec("CREATE USER ann IDENTIFIED BY 'a long password'")
	g.Exec("GRANT INSERT, SELECT ON t TO ann")
	ann := g.Connect(t, "ann", "a long password")
	ann.Expect("SELECT k FROM t WHERE k = 1", "1")
	g.Exec("REVOKE SELECT ON t FROM ann")
	ann.Fails("SELECT k FROM t WHERE k = 1", "1142")
	ann.Fails("SELECT k FROM missing WHERE k = 1", "1142")
	g.Exec("DROP USER ann")
	ann.Fails("SELECT k FROM t WHERE k = 1", "1045", "dropped")
}

// database/sql does not show a column's flags.
func TestALookupMarksKeyColumns(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE t (a INT, v INT, b INT, PRIMARY KEY (a, b))")
	address := netip.MustParseAddrPort(g.Address)
	conn, err := mysql.Connect(t.Context(), &mysql.ConnParams{
		Host: address.Addr().String(), Port: int(address.Port()), Uname: "root", Pass: gateway.Password, DbName: g.Database,
	})
	must.Succeed(t, err)
	defer conn.Close()
	result, err := conn.ExecuteFetch("SELECT * FROM t WHERE a = 1", 1, true)
	must.Succeed(t, err)
	var isKey []bool
	for _, field := range result.Fields {
		isKey = append(isKey, field.Flags&uint32(querypb.MySqlFlag_PRI_KEY_FLAG) != 0)
	}
	must.Equal(t, isKey, []bool{true, false, true})
}

func TestWordsOfOneRowAreStreamed(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE docs (k INT PRIMARY KEY, body LONGTEXT)")
	g.Exec("INSERT INTO docs VALUES (1, REPEAT('a ', 1000000))")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	// DISTINCT SLEEP keeps the LIMIT from the scan.
	g.Expect("SELECT DISTINCT SLEEP(position * 0), word FROM docs, tokenize(body) WHERE k = 1 LIMIT 1", "0|a")
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 60<<20 {
		t.Errorf("the first of a million words took %d bytes", allocated)
	}
}
