package engine_test

import (
	"strconv"
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
	"github.com/hsqld/hsqld/tests/must"
)

func TestVaryingCallsRunForEachRow(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY, v INT)")
	g.Exec("INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400) SELECT i, 0 FROM n")
	aboutHalf := func(what string, count int64) {
		if count < 100 || count > 300 { // by chance, once in 10^23 runs
			t.Errorf("%s: %d rows of 400", what, count)
		}
	}
	for _, rest := range []string{
		"t WHERE RAND() < 0.5",
		"t WHERE RAND(7) < 0.5 AND 1 = 1",
		"t WHERE k > 0 AND FLOOR(RAND() * 2)",
		"t WHERE RAND(FLOOR(RAND() * 1e9)) BETWEEN 0 AND 0.5",
		"t WHERE CRC32(UUID()) % 2 = 0",
		"t WHERE (@n := IFNULL(@n, 0) + 1) % 2 = 0",
		"t WHERE k IN (SELECT k FROM t WHERE RAND() < 0.5)",
		"t WHERE EXISTS (SELECT 1 FROM t u WHERE u.k = t.k AND RAND() < 0.5)",
		"t JOIN t u ON u.k = t.k AND RAND() < 0.5",
		"t JOIN t u ON u.k = t.k WHERE RAND() < 0.5",
		"(SELECT k FROM t WHERE RAND() < 0.5) d",
		"(SELECT k, RAND() AS r FROM t) d WHERE r < 0.5",
		"(SELECT k FROM t GROUP BY k HAVING RAND() < 0.5) d",
	} {
		g.BothWays(func(pushdown string) {
			count, err := strconv.ParseInt(g.Text("SELECT COUNT(*) FROM "+rest), 10, 64)
			must.Succeed(t, err)
			aboutHalf(rest+", pushdown "+pushdown, count)
		})
	}
	g.Expect("SELECT COUNT(*) > 300 FROM (SELECT RAND() AS a, RAND() AS b FROM t) d WHERE a <> b", "1")
	g.Expect("SELECT RAND(3), RAND(k), RAND(NULL) = RAND(0) FROM t WHERE k IN (3, 4) LIMIT 1", "0.9057697559760601|0.9057697559760601|1")
	g.Expect("SELECT RAND(3) FROM t WHERE k < 4", "0.9057697559760601", "0.37307905813034536", "0.14808605345719125")
	aboutHalf("UPDATE", g.Exec("UPDATE t SET v = 1 WHERE RAND() < 0.5"))
	aboutHalf("DELETE", g.Exec("DELETE FROM t WHERE RAND() < 0.5"))
}
