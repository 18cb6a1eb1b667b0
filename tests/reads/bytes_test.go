// Package reads_test checks, through SQL, that tables which other programs wrote are read rightly.
package reads_test

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

var family = []string{"f"}

func long(n int64) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n))) }
func int4(n int32) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }

// eachLayout runs test on both stores, with the table t in one region and cut at the splits.
func eachLayout(t *testing.T, families, splits []string, test func(*gateway.Gateway, *fixture.Table)) {
	t.Parallel()
	for name, splits := range map[string][]string{"one region": nil, "several": splits} {
		t.Run(name, func(t *testing.T) {
			gateway.Each(t, func(_ *testing.T, g *gateway.Gateway) { test(g, g.Create("t", families, splits...)) })
		})
	}
}

// put writes triples of key, column and value.
func put(table *fixture.Table, triples ...string) {
	var cells []fixture.Cell
	for i := 0; i < len(triples); i += 3 {
		cells = append(cells, fixture.Cell{Key: triples[i], Column: triples[i+1], Value: triples[i+2]})
	}
	table.PutAll(cells)
}

// mapT maps the table t: its key k is text, and each column "name type" lies in f:name.
func mapT(g *gateway.Gateway, columns ...string) {
	for i, column := range columns {
		if !strings.Contains(column, "COMMENT") {
			columns[i] += fmt.Sprintf(" COMMENT 'hbase: cell=f:%s'", strings.Fields(column)[0])
		}
	}
	g.Exec("CREATE TABLE t (k VARCHAR(100) PRIMARY KEY, " + strings.Join(columns, ", ") + ") COMMENT 'hbase: table=t'")
}

func TestNegativeNumbersSortFirst(t *testing.T) {
	eachLayout(t, family, []string{"\x00\x00\x00\x05", "\x90"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, int4(-2), "f:n", long(-5), int4(0), "f:n", long(0), int4(7), "f:n", long(9))
		g.Exec("CREATE TABLE t (k INT PRIMARY KEY, n BIGINT COMMENT 'hbase: cell=f:n') COMMENT 'hbase: table=t'")
		g.Expect("SELECT k FROM t WHERE k < 5 ORDER BY k", "-2", "0")
		g.Expect("SELECT k FROM t WHERE n > -1 ORDER BY k", "0", "7")
		g.Expect("SELECT MIN(k), MAX(k) FROM t", "-2|7")
		g.Expect("SELECT k FROM t ORDER BY k LIMIT 1", "-2")
		g.Expect("SELECT k FROM t ORDER BY k DESC", "7", "0", "-2")
	})
}

func TestMissingCellIsNull(t *testing.T) {
	eachLayout(t, family, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:a", "x", "r1", "f:b", "1", "r2", "f:b", "2", "r3", "f:a", "y", "r3", "f:b", "3")
		mapT(g, "a TEXT", "b TEXT")
		g.Expect("SELECT k FROM t WHERE a IS NULL", "r2")
		g.Expect("SELECT k FROM t WHERE a = 'x'", "r1")
		g.Expect("SELECT k FROM t WHERE a <> 'x'", "r3")
		g.Expect("SELECT k FROM t WHERE NOT a <=> 'x'", "r2", "r3")
		g.Expect("SELECT k FROM t WHERE a NOT IN ('x', NULL)")
	})
}

func TestFilterOnAColumnThatIsNotSelected(t *testing.T) {
	eachLayout(t, []string{"f", "g"}, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:a", "x", "r1", "g:b", "one", "r2", "f:a", "y", "r2", "g:b", "two")
		mapT(g, "a TEXT", "b TEXT COMMENT 'hbase: cell=g:b'")
		g.Expect("SELECT b FROM t WHERE a = 'y'", "two")
		g.Expect("SELECT COUNT(*) FROM t WHERE a = 'y'", "1")
	})
}

func TestRowWithOnlyUnselectedCellsStays(t *testing.T) {
	eachLayout(t, []string{"f", "g"}, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:a", "x", "r2", "f:b", "y", "r3", "g:unmapped", "z")
		mapT(g, "a TEXT", "b TEXT")
		g.Expect("SELECT k, a FROM t ORDER BY k", "r1|x", "r2|NULL")
		g.Expect("SELECT COUNT(*), COUNT(a) FROM t", "2|1")
		g.Expect("SELECT a FROM t WHERE k = 'r2'", "NULL")
		g.Expect("SELECT a, COUNT(*) FROM t GROUP BY a ORDER BY a", "NULL|1", "x|1")
		g.Exec("CREATE TABLE keys_only (k VARCHAR(9) PRIMARY KEY) COMMENT 'hbase: table=t'")
		g.Expect("SELECT k FROM keys_only", "r1", "r2", "r3")
	})
}

func TestPrefixThatEndsInFF(t *testing.T) {
	eachLayout(t, family, []string{"\x00\x00\x01", "\xff\xff\xff\xff\x01"}, func(g *gateway.Gateway, table *fixture.Table) {
		for _, key := range [][2]int32{{255, 1}, {256, 1}, {-1, 1}, {-1, -1}} {
			table.Put(int4(key[0])+int4(key[1]), "f:v", "x")
		}
		g.Exec("CREATE TABLE t (p INT, q INT, `f:v` TEXT, PRIMARY KEY (p, q)) COMMENT 'hbase: table=t'")
		g.Expect("SELECT q FROM t WHERE p = 255", "1")
		g.Expect("SELECT q FROM t WHERE p = -1 ORDER BY q", "-1", "1")
		g.Expect("SELECT p, q FROM t ORDER BY p, q", "-1|-1", "-1|1", "255|1", "256|1")
		g.Expect("SELECT COUNT(*) FROM t", "4")
	})
}

func TestNumbersAsText(t *testing.T) {
	eachLayout(t, family, []string{"r3"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:n", "5", "r2", "f:n", "13", "r3", "f:n", "-20", "r4", "f:n", "013")
		g.Fails("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, `f:n` INT) COMMENT 'hbase: table=t'", "f:n", "encoding=text")
		mapT(g, "n INT COMMENT 'hbase: cell=f:n encoding=text'")
		g.Expect("SELECT k FROM t WHERE n > 9 ORDER BY k", "r2", "r4")
		g.Expect("SELECT k FROM t WHERE n = 13 ORDER BY k", "r2", "r4")
		g.Expect("SELECT MIN(n), MAX(n) FROM t", "-20|13")
	})
}

func TestReversedScanCrossesRegions(t *testing.T) {
	eachLayout(t, family, []string{"m"}, func(g *gateway.Gateway, table *fixture.Table) {
		for _, key := range []string{"a", "l" + strings.Repeat("\xff", 9), "m", "z"} {
			table.Put(key, "f:v", "x")
		}
		g.Exec("CREATE TABLE t (k VARBINARY(20) PRIMARY KEY, `f:v` TEXT) COMMENT 'hbase: table=t'")
		g.Expect("SELECT HEX(k) FROM t ORDER BY k DESC", "7A", "6D", "6CFFFFFFFFFFFFFFFFFF", "61")
		g.Expect("SELECT HEX(k) FROM t WHERE k >= x'61' AND k < x'7A' ORDER BY k DESC", "6D", "6CFFFFFFFFFFFFFFFFFF", "61")
	})
}

func TestWideRowArrivesWhole(t *testing.T) {
	eachLayout(t, family, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		big := strings.Repeat("x", 1_500_000)
		put(table, "r1", "f:a", big, "r1", "f:b", big, "r1", "f:c", big, "r1", "f:z", "end", "r2", "f:z", "no")
		mapT(g, "a LONGTEXT", "b LONGTEXT", "c LONGBLOB", "z TEXT")
		g.Expect("SELECT k, LENGTH(a) + LENGTH(b) + LENGTH(c), z FROM t ORDER BY k", "r1|4500000|end", "r2|NULL|no")
		g.Expect("SELECT COUNT(*), COUNT(a), COUNT(b), COUNT(c) FROM t", "2|1|1|1")
	})
}

func TestEmptyQualifier(t *testing.T) {
	eachLayout(t, family, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:", "bare", "r1", "f:a:b", "colon", "r2", "f:a:b", "only")
		g.Expect("SELECT row_key, `f:`, `f:a:b` FROM t", "r1|bare|colon", "r2|NULL|only")
		mapT(g, "e TEXT COMMENT 'hbase: cell=f:'", "c TEXT COMMENT 'hbase: cell=f:a:b'")
		g.Expect("SELECT k, e, c FROM t ORDER BY k", "r1|bare|colon", "r2|NULL|only")
		g.Expect("SELECT k FROM t WHERE e = 'only'")
	})
}

func TestValueOfTheWrongWidth(t *testing.T) {
	eachLayout(t, family, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:n", long(7), "r2", "f:n", int4(7), "r3", "f:n", long(7)+"\x00")
		mapT(g, "n BIGINT")
		g.Expect("SELECT n FROM t WHERE k = 'r1'", "7")
		g.Expect("SELECT COUNT(*) FROM t", "3")
		g.BothWays(func(string) {
			for _, query := range []string{"SELECT k, n FROM t", "SELECT k FROM t WHERE n > 0", "SELECT k FROM t WHERE n = 8"} {
				g.Fails(query, `.t row "r2" column n (f:n)`, "needs 8 bytes, found 4", "invalid=null")
			}
		})
		g.Exec("ALTER TABLE t MODIFY n BIGINT COMMENT 'hbase: invalid=null'")
		g.Expect("SELECT k, n FROM t", "r1|7", "r2|NULL", "r3|NULL")
		g.Holds("SHOW WARNINGS", `row "r2" column n`, `row "r3" column n`)
		g.Expect("SELECT k FROM t WHERE n > 0", "r1")
		g.Expect("SELECT k FROM t WHERE n IS NULL", "r2", "r3")
	})
}

func TestMalformedKeyIsReportedInEveryOrder(t *testing.T) {
	eachLayout(t, family, []string{"\x01"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, int4(1), "f:v", "x", int4(-1), "f:v", "x", int4(2), "f:v", "x", "\x80", "f:v", "x")
		g.Exec("CREATE TABLE t (k INT PRIMARY KEY) COMMENT 'hbase: table=t'")
		g.BothWays(func(string) {
			for _, order := range []string{"", "ORDER BY k", "ORDER BY k DESC"} {
				g.Fails("SELECT k FROM t "+order, `row "\x80" column k`)
			}
		})
		g.Exec("ALTER TABLE t MODIFY k INT COMMENT 'hbase: invalid=null'")
		g.Expect("SELECT k FROM t ORDER BY k", "NULL", "-1", "1", "2")
		g.Expect("SELECT COUNT(*), COUNT(k) FROM t WHERE k IS NULL OR k = 2", "2|1")
	})
}

func TestSaltedBucketsAreMerged(t *testing.T) {
	eachLayout(t, family, []string{"\x01", "\x02", "\x03"}, func(g *gateway.Gateway, table *fixture.Table) {
		for _, key := range []string{"\x00a", "\x00e", "\x01b", "\x02c", "\x03d", "\x03h"} {
			table.Put(key, "f:v", "x")
		}
		g.Exec("CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, `f:v` TEXT) COMMENT 'hbase: table=t salt=4'")
		g.Expect("SELECT k FROM t WHERE k >= 'c' ORDER BY k", "c", "d", "e", "h")
		g.Expect("SELECT k FROM t WHERE k = 'h'", "h")
		g.Expect("SELECT k FROM t ORDER BY k LIMIT 3", "a", "b", "c")
		g.Expect("SELECT k FROM t ORDER BY k DESC LIMIT 2 OFFSET 1", "e", "d")
	})
}

func TestNamespacesAreDatabases(t *testing.T) {
	t.Parallel()
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		plain := g.Site.Create(t, "t", family, nil)
		name := plain.Name.Name
		plain.Put("r1", "f:v", "plain")
		g.Create(name, family).Put("r1", "f:v", "named")
		g.Site.CreateExactly(t, hbasesource.TableName{Namespace: "default", Name: name + "2"}, fixture.Families("f"), nil).Put("r2", "f:v", "other")
		g.Expect("SELECT `f:v` FROM `default`."+name, "plain")
		g.Expect("SELECT `f:v` FROM "+g.Database+"."+name, "named")
		g.Expect("SELECT COUNT(*) FROM `default`."+name, "1")
	})
}

func TestTimeZones(t *testing.T) {
	eachLayout(t, family, []string{"r2"}, func(g *gateway.Gateway, table *fixture.Table) {
		put(table, "r1", "f:ts", long(0x18E2AB3A4C0), "r2", "f:ts", long(0x18E2AEA9340))
		mapT(g, "ts TIMESTAMP NULL", "utc DATETIME COMMENT 'hbase: cell=f:ts'")
		const query = "SELECT k, ts FROM t WHERE ts >= '2024-03-11 00:00:00'"
		g.Exec("SET time_zone = '+00:00'")
		g.Expect(query, "r2|2024-03-11 00:30:00")
		g.Exec("SET time_zone = '+08:00'")
		g.Expect(query, "r1|2024-03-11 07:30:00", "r2|2024-03-11 08:30:00")
		g.Expect("SELECT utc, UNIX_TIMESTAMP(ts) FROM t WHERE k = 'r2'", "2024-03-11 00:30:00|1710117000")
		g.Exec("SET time_zone = 'America/Los_Angeles'")
		g.Expect("SELECT k, ts FROM t WHERE ts > '2024-03-10 17:00:00'", "r2|2024-03-10 17:30:00")
	})
}
