package writes

import (
	"testing"
	"time"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestUpdateAndDelete(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Exec("CREATE TABLE t (k INT PRIMARY KEY, a INT, b INT DEFAULT 9)")
		g.Exec("CREATE TABLE u (k INT PRIMARY KEY, t INT, v INT)")
		g.Exec("INSERT INTO u VALUES (1, 1, 100), (2, 1, 100), (3, 3, 300)")
		g.BothWays(func(string) {
			g.Exec("DELETE FROM t")
			g.Exec("INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, NULL), (4, NULL, 4)")
			shows := func(want string) {
				t.Helper()
				if got := g.Text("SELECT GROUP_CONCAT(CONCAT_WS(':', k, IFNULL(a, '-'), IFNULL(b, '-')) ORDER BY k SEPARATOR ' ') FROM t"); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
			}
			affects(t, g, 2, "UPDATE t SET a = a + 1, b = a WHERE k BETWEEN 2 AND 3")
			affects(t, g, 1, "UPDATE t x SET x.b = 4 WHERE x.k >= 3 OR a = 3 ORDER BY a DESC LIMIT 2")
			shows("1:1:1 2:3:4 3:4:4 4:-:4")
			affects(t, g, 2, "UPDATE t JOIN u ON u.t = t.k SET t.a = t.a + u.v")
			affects(t, g, 2, "UPDATE u RIGHT JOIN t ON u.t = t.k SET t.b = DEFAULT WHERE u.k IS NULL")
			affects(t, g, 2, "UPDATE t SET b = (SELECT COUNT(*) FROM u WHERE u.t = t.k) WHERE k IN (SELECT t FROM u)")
			shows("1:101:2 2:3:9 3:304:1 4:-:9")
			affects(t, g, 4, "UPDATE t SET a = (SELECT SUM(b) FROM t o WHERE o.k <= t.k), b = 0")
			shows("1:2:0 2:11:0 3:12:0 4:21:0")

			g.Fails("UPDATE t SET k = k + 1", "1062")
			affects(t, g, 4, "UPDATE t SET k = k + 1, b = NULL ORDER BY k DESC")
			affects(t, g, 1, "UPDATE IGNORE t SET k = k + 1 WHERE k > 3")
			shows("2:2:- 3:11:- 4:12:- 6:21:-")
			affects(t, g, 1, "DELETE t FROM t JOIN u ON u.t = t.k")
			affects(t, g, 1, "DELETE FROM t ORDER BY a DESC LIMIT 1")
			affects(t, g, 1, "DELETE FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE u.k = t.k)")
			shows("2:2:-")
		})
		g.Fails("UPDATE t, u SET t.a = 1, u.v = 1", "1235", "several tables")
		g.Exec("CREATE VIEW v AS SELECT * FROM t")
		g.Fails("UPDATE v SET a = 1", "1288")
		g.Fails("INSERT INTO v (a) VALUES (1)", "1471", "view")
		g.Exec("DROP VIEW v")
		g.Holds("EXPLAIN FORMAT=TREE UPDATE u SET v = 1 WHERE k = 2", "Update ", `\x00\x00\x00\x02`, "d:v")
	})
}

func TestRowsAsOthersWroteThem(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		raw := g.Create("raw", []string{"f"})
		raw.Put("013", "f:n", "05")
		raw.Put("013", "f:bad", "x")
		raw.Put("7", "f:bad", "x")
		g.Exec("CREATE TABLE m (k INT PRIMARY KEY, `f:n` INT, `f:bad` INT) COMMENT 'hbase: table=raw encoding=text'")
		affects(t, g, 0, "UPDATE m SET `f:n` = 5 WHERE `f:n` = 5")
		affects(t, g, 1, "UPDATE m SET `f:n` = `f:n` + 1 WHERE `f:n` = 5")
		affects(t, g, 1, "DELETE FROM m WHERE k = 7")
		g.Fails("UPDATE m SET `f:n` = `f:bad`", "f:bad")
		affects(t, g, 1, "UPDATE m SET `f:bad` = NULL")
		stores(t, g, "raw", "013/f:n=6")

		raw.PutAt("8", "f:n", "1", time.Now().Add(time.Hour).UnixMilli())
		g.Fails("UPDATE m SET `f:n` = 2 WHERE k = 8", "later than now")
		g.Fails("DELETE FROM m WHERE k = 8", "later than now")
		raw.PutAt("10", "f:n", "1", time.Now().Add(300*time.Millisecond).UnixMilli())
		affects(t, g, 1, "DELETE FROM m WHERE k = 10")
		g.Exec("INSERT INTO m (k, `f:n`) VALUES (10, 2)")
		g.Expect("SELECT `f:n` FROM m WHERE k = 10", "2")
	})
}

func TestOnUpdate(t *testing.T) {
	g := inMemory(t)
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY, v INT, at DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3))")
	g.Exec("INSERT INTO t VALUES (1, 1, '2000-01-01'), (2, 2, '2000-01-01'), (3, 3, DEFAULT), (4, 4, '2000-01-01')")
	g.Exec("UPDATE t SET v = 2 WHERE k < 3")
	g.Exec("INSERT INTO t (k) VALUES (4) ON DUPLICATE KEY UPDATE v = 5")
	g.Expect("SELECT k FROM t WHERE at > '2001-01-01'", "1", "3", "4")
}

// Readers of history, and copies by time range, must find a deletion at about the time that it was made.
func TestMarkersAreRecent(t *testing.T) {
	g := gateway.Start(t, fixture.HBase(t))
	raw := g.Create("raw", []string{"f"})
	raw.PutAt("k", "f:a", "old", 5)
	affects(t, g, 1, "DELETE FROM raw")
	raw.PutAt("k", "f:a", "older than the marker", time.Now().Add(-10*time.Minute).UnixMilli())
	g.Expect("SELECT COUNT(*) FROM raw", "0")
}
