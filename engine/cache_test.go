package engine_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
	"github.com/hsqld/hsqld/tests/must"
)

var actual = regexp.MustCompile(`actual: rows=(\d+) bytes=\d+ calls=\d+ retries=\d+ cache hits=(\d+)`)

// expectWork runs a query and checks how many rows came from HBase, and how many regions from the cache.
func expectWork(t *testing.T, g *gateway.Gateway, query string, rows, hits int) {
	t.Helper()
	plan := g.Text("EXPLAIN ANALYZE " + query)
	if match := actual.FindStringSubmatch(plan); match == nil || match[1] != strconv.Itoa(rows) || match[2] != strconv.Itoa(hits) {
		t.Errorf("%s\nwant rows=%d and cache hits=%d:\n%s", query, rows, hits, plan)
	}
}

func logsTable(t *testing.T, g *gateway.Gateway) *fixture.Table {
	return g.Site.Table(t, hbasesource.TableName{Namespace: g.Database, Name: "logs"})
}

func TestOnlyChangedRegionsAreReadAgain(t *testing.T) {
	g := startWithLogs(t)
	const query = "SELECT page, COUNT(*) FROM logs GROUP BY page HAVING page = '/page/0'"
	expectWork(t, g, query, 10_000, 0)
	expectWork(t, g, query, 0, 4)
	g.Expect(query, "/page/0|1429")
	logsTable(t, g).Put("h002\x00\x00\x00\x01\x00\x00\x00\x00", "d:page", "/page/0")
	expectWork(t, g, query, 2501, 3)
	g.Expect(query, "/page/0|1430")
	g.Exec("SET hsqld_cache = OFF")
	expectWork(t, g, query, 10_001, 0)
	g.Holds("EXPLAIN "+query, "cache: not used: hsqld_cache is off")
}

func TestTopKeepsTheColumnsThatItShowsOnItsSecondReading(t *testing.T) {
	g := startWithLogs(t)
	const top = "SELECT page FROM logs ORDER BY bytes LIMIT "
	expectWork(t, g, top+"1", 10_000, 0)
	expectWork(t, g, "SELECT SUM(bytes) FROM logs", 0, 4)
	expectWork(t, g, top+"2", 10_000, 0)
	expectWork(t, g, top+"3", 0, 4)
}

func TestNewQuestionOnCachedColumns(t *testing.T) {
	g := startWithLogs(t)
	expectWork(t, g, "SELECT host, page, SUM(bytes) FROM logs GROUP BY 1, 2", 10_000, 0)
	for query, hits := range map[string]int{
		"SELECT COUNT(*) FROM logs":                                          4,
		"SELECT MAX(bytes) FROM logs WHERE page = '/page/3'":                 4,
		"SELECT COUNT(DISTINCT page) FROM logs WHERE host = 'h001'":          1,
		"SELECT host, bytes FROM logs ORDER BY bytes DESC, page LIMIT 3":     4,
		"SELECT UPPER(page), AVG(bytes * 2) FROM logs GROUP BY 1 ORDER BY 1": 4,
	} {
		expectWork(t, g, query, 0, hits)
		g.Expect(query, g.Rows(query)...)
	}
	expectWork(t, g, "SELECT SUM(status) FROM logs", 10_000, 0)
	expectWork(t, g, "SELECT page FROM logs", 10_000, 0) // a plain stream never uses the cache
}

func TestOnlyARepeatDropsItsFilter(t *testing.T) {
	g := startWithLogs(t)
	const query = "SELECT SUM(bytes) FROM logs WHERE page = '/page/3'"
	expectWork(t, g, query, 10_000, 0) // the memory store ignores filters, but this run keeps nothing
	expectWork(t, g, query, 10_000, 0)
	expectWork(t, g, query, 0, 4)
	expectWork(t, g, "SELECT SUM(bytes) FROM logs WHERE page = '/page/4'", 0, 4)
}

func TestCacheTellsQuestionsApart(t *testing.T) {
	g := startWithLogs(t)
	g.Exec("CREATE TABLE stamps (`at` TIMESTAMP PRIMARY KEY, `d:host` TEXT) COMMENT 'hbase: table=days'")
	for _, step := range []string{
		"SELECT SUM(bytes + 1) FROM logs", "SELECT SUM(bytes + 2) FROM logs", "SELECT SUM(bytes - 2) FROM logs", "SELECT SUM(ts - 2) FROM logs",
		"SELECT MIN(bytes) FROM logs", "SELECT MAX(bytes) FROM logs", "SELECT COUNT(bytes) FROM logs", "SELECT COUNT(DISTINCT bytes) FROM logs",
		"SELECT SUM(bytes), MAX(ts) FROM logs", "SELECT SUM(ts), MAX(bytes) FROM logs", "SELECT SUM(bytes * 1.0) FROM logs", "SELECT SUM(bytes * 1.00) FROM logs",
		"SELECT SUM(page LIKE '%e/1' ESCAPE 'e') FROM logs", "SELECT SUM(page LIKE '%e/1' ESCAPE '!') FROM logs",
		"SELECT bytes FROM logs ORDER BY bytes LIMIT 1", "SELECT bytes FROM logs ORDER BY bytes DESC LIMIT 1", "SELECT bytes FROM logs ORDER BY bytes DESC LIMIT 2",
		"SET @n = 1", "SELECT SUM(bytes * @n), COUNT(*) FROM logs", "SELECT SUM(bytes) FROM logs WHERE bytes > @n",
		"SET @n = 2", "SELECT SUM(bytes * @n), COUNT(*) FROM logs", "SELECT SUM(bytes) FROM logs WHERE bytes > @n",
		"SET time_zone = '+00:00'", "SELECT MAX(HOUR(`at`)) FROM stamps", "SELECT MAX(UNIX_TIMESTAMP(`at`)), COUNT(host) FROM days",
		"SET time_zone = '+05:00'", "SELECT MAX(HOUR(`at`)) FROM stamps", "SELECT MAX(UNIX_TIMESTAMP(`at`)), COUNT(host) FROM days",
		"SELECT COUNT(page) FROM logs AS OF 1", "SELECT COUNT(page) FROM logs", "SELECT SUM(status) FROM logs",
		"ALTER TABLE logs MODIFY status BIGINT COMMENT 'hbase: cell=d:bytes encoding=bytes'", "SELECT SUM(status) FROM logs",
	} {
		if g.Exec("SET hsqld_cache = OFF"); !strings.HasPrefix(step, "SELECT") {
			g.Exec(step)
			continue
		}
		want := g.Rows(step)
		g.Exec("SET hsqld_cache = ON")
		for range 3 {
			g.Expect(step, want...)
		}
	}
	g.Holds("EXPLAIN SELECT MAX(TIMESTAMPDIFF(MICROSECOND, `at`, NOW(6))) FROM days", "cache: not used: now(6) may differ")
}

func TestCachedAnswerKeepsItsWarning(t *testing.T) {
	g := startWithLogs(t)
	logsTable(t, g).Put("h002\x00\x00\x00\x00\x00\x00\x00\x00", "d:status", "broken")
	g.Exec("ALTER TABLE logs MODIFY status INT COMMENT 'hbase: encoding=text invalid=null'")
	for _, query := range []string{"SELECT COUNT(status) FROM logs", "SELECT COUNT(status) FROM logs", "SELECT COUNT(status), MAX(status) > 0 FROM logs HAVING TRUE"} {
		g.Holds(query, "9999")
		g.Holds("SHOW WARNINGS", "read as NULL", "column status")
	}
}

func TestSmallCacheStillAnswers(t *testing.T) {
	logs := startWithLogs(t)
	g := gateway.StartWith(t, logs.Site, logs.Database, logs.Site.Client(), engine.Options{CacheBytes: 64 << 10})
	const small, large = "SELECT SUM(bytes) FROM logs", "SELECT COUNT(*) FROM (SELECT host, ts FROM logs WHERE bytes + 0 >= 0 GROUP BY 1, 2) x"
	expectWork(t, g, small, 10_000, 0)
	for range 3 {
		expectWork(t, g, large, 10_000, 0)
	}
	expectWork(t, g, small, 0, 4)
	g.Expect(large, "10000")
}

// lazyStore is a cluster whose master has dropped a TTL that the open regions still apply.
type lazyStore struct{ hbasesource.Store }

func (lazyStore) Describe(context.Context, hbasesource.TableName) (hbasesource.Descriptor, error) {
	return fixture.Families("f"), nil
}

func TestCacheTrustsNoTTLAndNoClock(t *testing.T) {
	site := fixture.Memory(t)
	name := hbasesource.TableName{Namespace: site.Namespace(t), Name: "brief"}
	table := site.CreateExactly(t, name, hbasesource.Descriptor{Families: []hbasesource.Family{{Name: "f", TTL: time.Hour}}}, nil)
	g := gateway.StartWith(t, site, name.Namespace, hbasesource.NewClient(lazyStore{site.Store()}, hbasesource.Options{}), engine.Options{CacheBytes: gateway.CacheBytes})
	table.Put("stays", "f:n", "1")
	const query = "SELECT SUM(`f:n`) FROM brief"
	expectWork(t, g, query, 1, 0)
	expectWork(t, g, query, 0, 1)
	end := time.Now().Add(500 * time.Millisecond)
	table.PutAt("goes", "f:n", "2", end.Add(-time.Hour).UnixMilli())
	g.Rows(query)
	time.Sleep(time.Until(end) + 2*time.Millisecond)
	g.Expect(query, "1")
}

// slowStore counts the scans of the table logs, and holds each until the test lets them go.
type slowStore struct {
	hbasesource.Store
	scans   *atomic.Int64
	release chan struct{}
}

func (s slowStore) Open(ctx context.Context, region hbasesource.Region, scan hbasesource.Scan, limit hbasesource.Limit) (hbasesource.Page, error) {
	if scan.Table.Name == "logs" {
		s.scans.Add(1)
		<-s.release
	}
	return s.Store.Open(ctx, region, scan, limit)
}

func TestConcurrentQueriesShareOneScan(t *testing.T) {
	logs := startWithLogs(t)
	store := slowStore{logs.Site.Store(), new(atomic.Int64), make(chan struct{})}
	g := gateway.StartWith(t, logs.Site, logs.Database, hbasesource.NewClient(store, hbasesource.Options{}), engine.Options{CacheBytes: gateway.CacheBytes})
	var clients sync.WaitGroup
	for i := range 8 {
		session := g.Connect(t, "root", gateway.Password)
		clients.Go(func() {
			lines, err := session.Try(fmt.Sprintf("SELECT MAX(bytes) + %d, %s(bytes) >= 0 FROM logs", i, []string{"MIN", "SUM"}[i%2]))
			if got, want := fmt.Sprint(lines, err), fmt.Sprintf("[%d|1] <nil>", 999+i); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	for strings.Count(g.Text("SHOW PROCESSLIST"), "MAX(bytes)") < 8 {
		time.Sleep(time.Millisecond)
	}
	close(store.release)
	clients.Wait()
	if scans := store.scans.Load(); scans != 4 {
		t.Errorf("8 queries scanned 4 regions %d times", scans)
	}
}

func TestCachedResultFollowsItsSubquery(t *testing.T) {
	g := startWithLogs(t)
	g.Exec("CREATE TABLE bound (k INT PRIMARY KEY, host VARCHAR(9), page VARCHAR(9))")
	for _, bound := range [][2]string{{"h000", "/page/1"}, {"h002", "/page/4"}, {"h000", "/page/1"}} {
		g.Exec("REPLACE INTO bound VALUES (1, '" + bound[0] + "', '" + bound[1] + "')")
		for i, column := range []string{"host", "page", "CONCAT(page)"} {
			query := "SELECT COUNT(*), SUM(bytes) FROM logs WHERE " + column + " > "
			g.Expect(query+"(SELECT MAX("+column+") FROM bound)", g.Rows(query+"'"+bound[min(i, 1)]+"'")...)
		}
	}
}

// steppedStore runs a step of the test, once, before a scan of the table pairs and before a look at sentinels.
type steppedStore struct {
	hbasesource.Store
	beforeOpen, beforeHolds chan func()
}

func runStep(steps chan func()) {
	select {
	case step := <-steps:
		step()
	default:
	}
}

func (s steppedStore) Open(ctx context.Context, region hbasesource.Region, scan hbasesource.Scan, limit hbasesource.Limit) (hbasesource.Page, error) {
	if scan.Table.Name == "pairs" {
		runStep(s.beforeOpen)
	}
	return s.Store.Open(ctx, region, scan, limit)
}

func (s steppedStore) Holds(ctx context.Context, server string, sentinels []hbasesource.Sentinel) (bool, error) {
	runStep(s.beforeHolds)
	return s.Store.Holds(context.WithoutCancel(ctx), server, sentinels)
}

// Two queries take the same stamp. The region then changes, and one of them keeps column b of the new rows
// under that stamp, before the other looks for a and b.
func TestColumnsFromBeforeAndAfterAWriteAreNotPaired(t *testing.T) {
	site := fixture.Memory(t)
	store := steppedStore{site.Store(), make(chan func(), 1), make(chan func(), 1)}
	g := gateway.StartWith(t, site, site.Namespace(t), hbasesource.NewClient(store, hbasesource.Options{}), engine.Options{CacheBytes: gateway.CacheBytes})
	g.Exec("CREATE TABLE pairs (k INT PRIMARY KEY, a INT, b INT)")
	g.Exec("INSERT INTO pairs VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3)")
	g.Expect("SELECT SUM(a) FROM pairs", "6")

	filler, writer := g.Connect(t, "root", gateway.Password), g.Connect(t, "root", gateway.Password)
	stamped, written, filled := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	store.beforeOpen <- func() { close(stamped); <-written }
	go func() {
		_, err := filler.Try("SELECT SUM(b) FROM pairs")
		filled <- err
	}()
	<-stamped
	var failure error
	store.beforeHolds <- func() {
		_, deleting := writer.Try("DELETE FROM pairs WHERE k = 2")
		_, inserting := writer.Try("INSERT INTO pairs VALUES (4, 4, 4)")
		close(written)
		failure = errors.Join(deleting, inserting, <-filled)
	}
	g.Expect("SELECT SUM(a = b) FROM pairs", "3")
	must.Succeed(t, failure)
	must.Equal(t, len(store.beforeHolds), 0)
}

func TestColumnsOfEarlierScansArePaired(t *testing.T) {
	g := startWithLogs(t)
	expectWork(t, g, "SELECT SUM(bytes) FROM logs", 10_000, 0)
	expectWork(t, g, "SELECT MAX(page) FROM logs", 10_000, 0)
	expectWork(t, g, "SELECT page, SUM(bytes) FROM logs GROUP BY page", 0, 4)
}
