package writes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// affects runs a statement and checks its count.
func affects(t *testing.T, g *gateway.Gateway, want int64, statement string, args ...any) {
	t.Helper()
	if got := g.Exec(statement, args...); got != want {
		t.Errorf("%s\naffected %d rows, want %d", statement, got, want)
	}
}

// stores checks a table's cells as the stock client reads them, each as key/column=value.
func stores(t *testing.T, g *gateway.Gateway, table string, want ...string) {
	t.Helper()
	var got []string
	for _, cell := range g.Site.Table(t, hbasesource.TableName{Namespace: g.Database, Name: table}).Cells() {
		got = append(got, cell.Key+"/"+cell.Column+"="+cell.Value)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("cells of %s (-want +got):\n%s", table, diff)
	}
}

func TestInsertAndReplace(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Exec("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, n INT NOT NULL DEFAULT 7, s TEXT)")
		affects(t, g, 2, "INSERT INTO t VALUES ('a', 1, 'x'), ('b', DEFAULT, NULL)")
		stores(t, g, "t", "a/d:n=\x00\x00\x00\x01", "a/d:s=x", "b/d:n=\x00\x00\x00\x07")

		g.Fails("INSERT INTO t (k) VALUES ('c'), ('a')", "1062", "Duplicate entry 'a' for key 't.PRIMARY'")
		g.Fails("INSERT INTO t (k) VALUES ('c'), ('c')", "1062")
		g.Fails("INSERT INTO t (k, n) VALUES ('c', 1), ('d', 'x')", "1366", "row 2")
		g.Expect("SELECT k FROM t", "a", "b")

		affects(t, g, 1, "INSERT IGNORE INTO t (k) VALUES ('a'), ('c'), ('c')")
		g.Holds("SHOW WARNINGS", "1062|Duplicate entry 'a'", "1062|Duplicate entry 'c'")
		affects(t, g, 5, "REPLACE INTO t (k, n) VALUES ('a', 2), ('d', 3), ('d', ?)", 4)
		g.Expect("SELECT * FROM t", "a|2|NULL", "b|7|NULL", "c|7|NULL", "d|4|NULL")

		affects(t, g, 5, "INSERT INTO t (k, n) VALUES ('a', 10), ('e', 1), ('e', 2), ('b', 0) ON DUPLICATE KEY UPDATE n = n + VALUES(n)")
		affects(t, g, 2, "INSERT INTO t (k, s) VALUES ('c', 'new') AS v ON DUPLICATE KEY UPDATE s = v.s, k = 'z'")
		g.Expect("SELECT * FROM t", "a|12|NULL", "b|7|NULL", "d|4|NULL", "e|3|NULL", "z|7|new")
		affects(t, g, 5, "INSERT INTO t (k, n) SELECT CONCAT(k, k), n FROM t")
		if got := g.Text("SELECT ROW_COUNT()"); got != "5" {
			t.Errorf("ROW_COUNT() is %s", got)
		}
	})
}

func TestMarkerKeepsRows(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Create("raw", []string{"f", "other"}).Put("c", "other:x", "stays")
		g.Exec("CREATE TABLE m (k VARCHAR(9) PRIMARY KEY, `f:a` TEXT, `f:b` TEXT) COMMENT 'hbase: table=raw'")
		g.Exec("REPLACE INTO m VALUES ('a', 'x', 'y'), ('b', NULL, NULL)")
		g.Exec("INSERT INTO m VALUES ('c', '', NULL)")
		g.Fails("INSERT INTO m VALUES ('a', '', NULL)", "1062")
		g.Exec("UPDATE m SET `f:a` = NULL WHERE k = 'a'")
		stores(t, g, "raw", "a/f:b=y", "b/f:_hsqld=1", "c/f:_hsqld=1", "c/f:a=", "c/other:x=stays")
		g.Exec("UPDATE m SET `f:b` = NULL")
		g.Expect("SELECT * FROM m", "a|NULL|NULL", "b|NULL|NULL", "c||NULL")
		g.Expect("SELECT * FROM raw", "a|NULL|NULL", "b|NULL|NULL", "c||stays")
		g.Fails("UPDATE m SET k = 'd' WHERE k = 'c'", "other:x", "no column shows")
		affects(t, g, 3, "DELETE FROM m")
		stores(t, g, "raw", "c/other:x=stays")

		affects(t, g, 1, "INSERT INTO raw (row_key, `other:x`) VALUES ('e', 'new')")
		affects(t, g, 2, "UPDATE raw SET `other:x` = UPPER(`other:x`)")
		affects(t, g, 1, "DELETE FROM raw WHERE `other:x` = 'NEW'")
		stores(t, g, "raw", "c/other:x=STAYS")
	})
}

func TestWholeFamily(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Create("raw", []string{"f"}).Put("a", "f:old", "1")
		g.Exec("CREATE TABLE m (k VARCHAR(9) PRIMARY KEY, f JSON COMMENT 'hbase: family=f') COMMENT 'hbase: table=raw'")
		g.Exec(`REPLACE INTO m VALUES ('a', '{"x": "1", "y": 2}')`)
		g.Exec(`UPDATE m SET f = JSON_SET(JSON_REMOVE(f, '$.x'), '$.z', 'base64:type15:/w==')`)
		stores(t, g, "raw", "a/f:y=2", "a/f:z=\xff")
	})
}

func TestJSONIsStoredWithoutLoss(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Create("raw", []string{"f"})
		g.Exec("CREATE TABLE m (k VARCHAR(9) PRIMARY KEY, j JSON COMMENT 'hbase: cell=f:j') COMMENT 'hbase: table=raw'")
		g.Exec(`REPLACE INTO m VALUES ('a', ' {"z": [9007199254740993, 18446744073709551615, 1e2], "a": "<"} '), ('b', JSON_OBJECT('n', 1.50)), ('c', 'null')`)
		for _, bad := range []string{"x'22e922'", "CURTIME()", "'[1e999]'", "'[1] ]'", "''"} {
			g.Fails("REPLACE INTO m VALUES ('a', "+bad+")", "3140")
		}
		stores(t, g, "raw", `a/f:j={"a":"<","z":[9007199254740993,18446744073709551615,100]}`, `b/f:j={"n":1.50}`, "c/f:j=null")
	})
}

func TestKeylessTable(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Exec("CREATE TABLE t (n INT)")
		g.Exec("INSERT INTO t VALUES (3), (NULL), (3)")
		g.Exec("REPLACE INTO t VALUES (1)")
		affects(t, g, 1, "UPDATE t SET n = 4 WHERE n = 3 LIMIT 1")
		g.Expect("SELECT * FROM t", "4", "NULL", "3", "1")
		g.Expect("SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE()", "n")
		affects(t, g, 1, "DELETE FROM t WHERE n IS NULL")
		g.Expect("SELECT a.n, b.n FROM t a JOIN t b ON a.n = b.n + 1", "4|3")
	})
}

func TestEncodings(t *testing.T) {
	g := inMemory(t)
	const row = "-5|ab|9223372036854775807|-12.50|1.5|2024-02-29|2024-02-29 01:02:03.456789|1|é|b|a,c|2024"
	for i, comment := range []string{"", "encoding=text separator=:", "encoding=ordered", "salt=4 splits=a,b versions=2 ttl=1000 compression=gz"} {
		g.Exec(fmt.Sprintf(`CREATE TABLE t%d (a INT, b VARCHAR(4), c BIGINT, d DECIMAL(6,2), e DOUBLE, f DATE, g DATETIME(6), h BOOL,
			i CHAR(3), j ENUM('a','b'), k SET('a','b','c'), l YEAR, PRIMARY KEY (a, b)) COMMENT 'hbase: %s'`, i, comment))
		g.Exec(fmt.Sprintf("INSERT INTO t%d VALUES ('%s')", i, strings.ReplaceAll(row, "|", "', '")))
		g.Expect(fmt.Sprintf("SELECT * FROM t%d WHERE a = -5 AND b = 'ab'", i), row)
	}
	g.Fails("INSERT INTO t1 (a, b) VALUES (1, 'a:b')", "1366", "separates")
	g.Exec("CREATE TABLE p (a INT PRIMARY KEY, b VARCHAR(4), c DATETIME(6)) COMMENT 'hbase: encoding=phoenix'")
	g.Exec("INSERT INTO p VALUES (1, 'x', NULL)")
	stores(t, g, "p", "\x80\x00\x00\x01/d:_hsqld=1", "\x80\x00\x00\x01/d:b=x")
}

func TestConversions(t *testing.T) {
	g := inMemory(t)
	for _, c := range []struct{ column, value, code, stored string }{
		{"TINYINT", "127.4", "", "127"},
		{"TINYINT", "127.5", "1264", "127"},
		{"TINYINT", "' -2.5 '", "", "-3"},
		{"TINYINT", "2.5e0", "", "2"},
		{"INT", "'12abc'", "1265", "12"},
		{"INT", "''", "1366", "0"},
		{"INT UNSIGNED", "-1", "1264", "0"},
		{"MEDIUMINT", "8388608", "1264", "8388607"},
		{"BIGINT", "9223372036854775808", "1264", "9223372036854775807"},
		{"BIGINT", "'-9223372036854775808'", "", "-9223372036854775808"},
		{"BIGINT UNSIGNED", "1e30", "1264", "18446744073709551615"},
		{"INT", "DATE('2024-01-02')", "", "20240102"},
		{"INT NOT NULL", "NULL", "1048", "0"},
		{"INT NOT NULL", "DEFAULT", "1364", "0"},
		{"DECIMAL(4,2)", "1.005", "", "1.01"},
		{"DECIMAL(4,2)", "-99.995", "1264", "-99.99"},
		{"DECIMAL(30,2)", "'1234567890123456789012.345'", "", "1234567890123456789012.35"},
		{"FLOAT", "1e39", "1264", ""},
		{"VARCHAR(2)", "'éèe'", "1406", "éè"},
		{"VARCHAR(2)", "'ab  '", "", "ab"},
		{"VARCHAR(9)", "x'61ff'", "1366", "a"},
		{"VARCHAR(20)", "DATE('2024-01-02')", "", "2024-01-02"},
		{"VARCHAR(9)", "1.50", "", "1.50"},
		{"BINARY(2)", "'a'", "", "a\x00"},
		{"DATE", "'2023-02-29'", "1292", "NULL"},
		{"DATE", "'2023-02-01x'", "1292", "NULL"},
		{"DATE", "20240229", "", "2024-02-29"},
		{"DATETIME", "'2024-12-31 23:59:59.5'", "", "2025-01-01 00:00:00"},
		{"TIMESTAMP", "'2040-01-01'", "1292", "NULL"},
		{"ENUM('a')", "'b'", "1265", "NULL"},
		{"BIT(3)", "b'101'", "", "\x05"},
		{"JSON", `'{"a":1}'`, "", `{"a": 1}`},
		{"JSON", "CAST(1.25 AS JSON)", "", "1.25"},
	} {
		g.Exec("CREATE TABLE t (v " + c.column + ")")
		ignore := ""
		if c.code != "" {
			g.Fails("INSERT INTO t VALUES ("+c.value+")", "Error "+c.code)
			ignore = "IGNORE"
		}
		g.Exec("INSERT " + ignore + " INTO t VALUES (" + c.value + ")")
		if warnings := g.Rows("SHOW WARNINGS"); c.code != "" && len(warnings) != 1 {
			t.Errorf("%s into %s warns %q", c.value, c.column, warnings)
		}
		if got := g.Text("SELECT v FROM t"); got != c.stored && c.stored != "" {
			t.Errorf("%s into %s gives %q, want %q", c.value, c.column, got, c.stored)
		}
		g.Exec("DROP TABLE t")
	}
}

// series yields the numbers from 0 below a power of ten, as n.
func series(digits int) string {
	const ten = "(SELECT 0 d UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9)"
	sum, tables := "t0.d", ten+" t0"
	for i := 1; i < digits; i++ {
		sum, tables = fmt.Sprintf("(%s) * 10 + t%d.d", sum, i), fmt.Sprintf("%s, %s t%d", tables, ten, i)
	}
	return fmt.Sprintf("(SELECT %s AS n FROM %s) series", sum, tables)
}

func TestManyRows(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Exec("CREATE TABLE t (k INT PRIMARY KEY, v INT) COMMENT 'hbase: salt=2'")
		affects(t, g, 17000, "REPLACE INTO t SELECT n % 3000, IF(n % 2, n, NULL) FROM "+series(4)+" ORDER BY n")
		g.Expect("SELECT COUNT(*), COUNT(v), MIN(v) FROM t", "3000|1500|7001")
		affects(t, g, 21000, "REPLACE INTO t SELECT k + 3000 * (n + 1), v FROM t, "+series(1)+" WHERE n < 7")
		g.Expect("SELECT COUNT(*), COUNT(v) FROM t", "24000|12000")
		affects(t, g, 2500, "UPDATE t SET v = -k - 1 WHERE k < 2500")
		g.Fails("INSERT INTO t SELECT 30000 + n, IF(n = 4500, 'x', 1) FROM "+series(4)+" ORDER BY n", "1366", "4000 rows were written, and no more")
		affects(t, g, 4000, "DELETE FROM t WHERE k >= 30000")
	})
}

func TestLargeIntegersInJSONAreReadExactly(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	const document = `{"id": 9007199254740993, "more": [18446744073709551615, -9223372036854775807, 2.5, 7]}`
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY, j JSON, s TEXT)")
	g.Exec("INSERT INTO t VALUES (1, ?, ?)", document, document)
	for _, column := range []string{"j", "s", "CAST(s AS JSON)"} {
		for expression, want := range map[string]string{
			"JSON_REMOVE($c, '$.none')":                                   document,
			"JSON_UNQUOTE(JSON_EXTRACT($c, '$.id'))":                      "9007199254740993",
			"JSON_VALUE($c, '$.id')":                                      "9007199254740993",
			"CAST(JSON_EXTRACT($c, '$.id') AS SIGNED)":                    "9007199254740993",
			"JSON_TYPE(JSON_EXTRACT($c, '$.id'))":                         "INTEGER",
			"JSON_SET($c, '$.more', 1)":                                   `{"id": 9007199254740993, "more": 1}`,
			"JSON_MERGE_PATCH($c, '{\"more\": 9007199254740995}')":        `{"id": 9007199254740993, "more": 9007199254740995}`,
			"JSON_CONTAINS($c, '7', '$.more')":                            "1",
			"JSON_OVERLAPS(JSON_EXTRACT($c, '$.more'), '[7]')":            "1",
			"JSON_LENGTH($c, '$.more') + JSON_DEPTH($c) + JSON_VALID($c)": "8",
		} {
			g.Expect("SELECT "+strings.ReplaceAll(expression, "$c", column)+" FROM t", want)
		}
	}
	g.Expect("SELECT j, j->>'$.id', s->>'$.id' FROM t", document+"|9007199254740993|9007199254740993")
}
