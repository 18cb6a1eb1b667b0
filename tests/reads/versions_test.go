package reads_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

const noon = 1_709_294_400_000 // 2024-03-01 12:00:00 UTC

func TestAsOf(t *testing.T) {
	t.Parallel()
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		table := g.Create("t", family, "r2")
		table.PutAt("r1", "f:v", "old", noon)
		table.PutAt("r1", "f:v", "new", noon+1)
		table.PutAt("r2", "f:v", "late", noon+1)
		mapT(g, "v TEXT", "written DATETIME(3) COMMENT 'hbase: timestamp=f:v'", "millis BIGINT COMMENT 'hbase: timestamp=f:v'")
		g.Exec("SET time_zone = '+01:00'")
		g.Expect("SELECT * FROM t AS OF '2024-03-01 13:00:00'", fmt.Sprint("r1|old|2024-03-01 12:00:00.000|", noon))
		g.Expect("SELECT k FROM t AS OF '2024-03-01 13:00:00' WHERE v IN ('old', 'late')", "r1")
		g.Expect(fmt.Sprint("SELECT v FROM t AS OF ", noon+1), "new", "late")
		g.Expect("SELECT COUNT(*) FROM t AS OF '2024-03-01'", "0")
		g.Expect("SELECT COUNT(*) FROM t AS OF (NOW() - INTERVAL 1 DAY)", "2")
		g.Expect("SELECT was.v, t.v FROM t JOIN t AS OF '2024-03-01 13:00:00' was USING (k)", "old|new")
		g.Expect("SELECT k FROM t WHERE written > '2024-03-01 12:00:00' AND v = 'new'", "r1")
		if got := g.Text("SELECT v FROM t AS OF ? WHERE k = ?", "2024-03-01 13:00:00", "r1"); got != "old" {
			t.Errorf("with a parameter the value was %q", got)
		}
		g.Fails("SELECT * FROM t AS OF 'yesterday'", "AS OF yesterday", "2024-03-01 12:00:00")
	})
}

func TestCellsListsEveryVersion(t *testing.T) {
	t.Parallel()
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		table := g.Create("t", []string{"f", "g"}, "r2")
		table.PutAt("r1", "f:v", "old", 1)
		table.PutAt("r1", "f:v", "new", 2)
		table.PutAt("r2", "g:", "", 3)
		table.PutAt("r3", "f:v", "last", 4)
		g.Expect("SELECT * FROM hbase_cells('t')", "r1|f|v|2|new", "r1|f|v|1|old", "r2|g||3|", "r3|f|v|4|last")
		g.Expect("SELECT c.row_key FROM hbase_cells('"+g.Database+":t', 'r2', 'r3') c", "r2")
		g.Expect("SELECT family, COUNT(*) FROM hbase_cells('"+g.Database+".t', 'r1') GROUP BY 1 ORDER BY 1", "f|3", "g|1")
		g.Expect("SELECT t.row_key, n FROM t, LATERAL (SELECT COUNT(*) n FROM hbase_cells('t', t.row_key, CONCAT(t.row_key, x'00'))) c", "r1|2", "r2|1", "r3|1")
		if got := g.Text("SELECT value FROM hbase_cells(?, ?, NULL)", "t", "r3"); got != "last" {
			t.Errorf("with parameters the value was %q", got)
		}
		g.Fails("SELECT * FROM hbase_cells('nothing')", "Error 1146")
		g.Fails("SELECT * FROM hbase_cells('hsqld:catalog')", "Error 1146")
		g.Fails("SELECT * FROM hbase_cells('hbase:meta')", "Error 1146")
	})
}

func TestRowOfManyCells(t *testing.T) {
	t.Parallel()
	count := 30_000
	if os.Getenv("HSQLD_TEST_LONG") != "" {
		count = 1_000_000
	}
	g := gateway.Start(t, fixture.HBase(t))
	table := g.Create("t", family)
	for from := 0; from < count; from += 10_000 {
		cells := make([]fixture.Cell, 10_000)
		for i := range cells {
			cells[i] = fixture.Cell{Key: "wide", Column: fmt.Sprintf("f:%07d", from+i), Value: fmt.Sprint("reading ", from+i)}
		}
		table.PutAll(cells)
	}
	g.Expect("SELECT COUNT(*), MAX(qualifier) FROM hbase_cells('t')", fmt.Sprintf("%d|%07d", count, count-1))
	g.Holds("DESCRIBE t", "|json|")
	if count < 100_000 {
		g.Expect("SELECT JSON_LENGTH(f), f->>'$.\"0000007\"' FROM t", fmt.Sprint(count, "|reading 7"))
	}
}
