package chaos_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
)

const (
	duplicateKey = 1062
	cacheHits    = "groupings that EXPLAIN ANALYZE showed to use the cache"
)

// clients are a writer for each chain, and a reader for each question with the cache on and off.
// Each statement goes to any gateway that is up.
type clients struct {
	t        *testing.T
	seed     uint64
	gateways []*gateway

	mu                 sync.Mutex
	sent, acknowledged lengths
	began              map[string]time.Time // by client, when its last statement that succeeded began
	counts             map[string]int       // by what the summary calls them
}

func newClients(t *testing.T, seed uint64, gateways []*gateway) *clients {
	c := &clients{t: t, seed: seed, gateways: gateways, began: map[string]time.Time{}, counts: map[string]int{}}
	statements := []string{createList}
	for chain := range chains {
		statements = append(statements, insertNodes(chain, 0, largeNodes))
		c.sent[chain], c.acknowledged[chain] = largeNodes, largeNodes
	}
	for _, statement := range statements {
		if _, err := gateways[0].cached.ExecContext(t.Context(), statement); err != nil {
			t.Fatalf("%.200s: %v", statement, err)
		}
	}
	return c
}

// start runs the clients until ctx ends. They finish the statement that they are in.
func (c *clients) start(ctx context.Context, running *sync.WaitGroup) {
	clients := 0
	launch := func(name string, step func(*rand.Rand) (rest time.Duration, ok bool)) {
		clients++
		random := rand.New(rand.NewPCG(c.seed, uint64(clients)))
		c.locked(func() { c.began[name] = time.Time{} })
		running.Go(func() {
			for ctx.Err() == nil && !c.t.Failed() {
				began := time.Now()
				rest, ok := step(random)
				if ok {
					c.locked(func() { c.began[name] = began })
				}
				time.Sleep(rest)
			}
		})
	}
	for chain := range chains {
		launch(fmt.Sprint("writer ", chain), func(random *rand.Rand) (time.Duration, bool) {
			c.extend(chain, random)
			if random.IntN(4) == 0 { // long enough for the cache to hold the chain's regions
				return time.Duration(random.IntN(1200)) * time.Millisecond, true
			}
			return 10 * time.Millisecond, true
		})
	}
	for _, cached := range []bool{true, false} {
		for _, q := range []question{counting, grouping} {
			launch(fmt.Sprint(q.name, cached), func(random *rand.Rand) (time.Duration, bool) {
				return time.Duration(random.IntN(200)) * time.Millisecond, c.read(c.anyGateway(random), q, cached, func() {})
			})
		}
		launch(fmt.Sprint("scans", cached), func(random *rand.Rand) (time.Duration, bool) {
			from := random.IntN(chains - 1)
			return 300 * time.Millisecond, c.read(c.anyGateway(random), scanOf("scans", from, from+2), cached, func() {})
		})
	}
	launch("explainer", func(random *rand.Rand) (time.Duration, bool) {
		return 300 * time.Millisecond, c.explain(c.anyGateway(random))
	})
}

func (c *clients) locked(work func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	work()
}

func (c *clients) count(what string) { c.locked(func() { c.counts[what]++ }) }

func (c *clients) anyGateway(random *rand.Rand) *gateway {
	at := random.IntN(len(c.gateways))
	if c.gateways[at].down() {
		at = (at + 1) % len(c.gateways)
	}
	return c.gateways[at]
}

// progress returns a function that tells whether each client has begun and finished a statement since now.
func (c *clients) progress() func() bool {
	now := time.Now()
	return func() (all bool) {
		c.locked(func() { all = !slices.ContainsFunc(slices.Collect(maps.Values(c.began)), now.After) })
		return all
	}
}

// extend adds a few nodes to a chain. If it cannot know whether it has, it inserts each again
// until it hears that the node is new or that it is a duplicate.
func (c *clients) extend(chain int, random *rand.Rand) {
	var from, to int
	c.locked(func() {
		from, to = c.sent[chain], c.sent[chain]+1+random.IntN(4)
		c.sent[chain] = to
	})
	unknown, err := c.insert(c.anyGateway(random), chain, from, to)
	for seq := from; unknown && err == nil && seq < to && !c.t.Failed(); {
		var again bool
		again, err = c.insert(c.anyGateway(random), chain, seq, seq+1)
		switch refusal, ok := errors.AsType[*mysql.MySQLError](err); {
		case again:
			continue
		case ok && refusal.Number == duplicateKey:
			c.count("inserts of unknown outcome: rows found written")
			err = nil
		case err == nil:
			c.count("inserts of unknown outcome: rows found unwritten")
		}
		seq++
	}
	if err != nil {
		c.t.Errorf("inserting nodes %d to %d of chain %d: %v", from, to-1, chain, err)
		return
	}
	c.locked(func() { c.acknowledged[chain] = to })
}

func (c *clients) insert(g *gateway, chain, from, to int) (unknown bool, err error) {
	lost := g.watch()
	result, err := g.cached.Exec(insertNodes(chain, from, to))
	switch {
	case err == nil:
		if rows, _ := result.RowsAffected(); int(rows) != to-from {
			return false, fmt.Errorf("it reports %d rows", rows)
		}
		c.count("inserts acknowledged")
		return false, nil
	case lost() && !fromGateway(err):
		c.count("inserts of unknown outcome, with their gateway killed")
	case strings.Contains(err.Error(), hbasesource.ErrOutcomeUnknown.Error()):
		c.count("inserts of unknown outcome, not confirmed by HBase")
	default:
		return false, err
	}
	return true, nil
}

func fromGateway(err error) bool {
	_, ok := errors.AsType[*mysql.MySQLError](err)
	return ok
}

// read asks a question and checks the answer. It calls stall before it reads any row.
func (c *clients) read(g *gateway, q question, cached bool, stall func()) bool {
	db, name := g.uncached, q.name+" checked with the cache off"
	if cached {
		db, name = g.cached, q.name+" checked with the cache on"
	}
	b := bounds{most: func() (sent lengths) {
		c.locked(func() { sent = q.within(c.sent) })
		return sent
	}}
	c.locked(func() { b.least = q.within(c.acknowledged) })
	return c.query(g, db, name, q.query, func(rows *sql.Rows) error {
		stall()
		return q.check(rows, b)
	})
}

func (c *clients) query(g *gateway, db *sql.DB, name, query string, check func(*sql.Rows) error) bool {
	lost := g.watch()
	rows, err := db.Query(query) //nolint:rowserrcheck // check does
	if err == nil {
		err = check(rows)
		rows.Close()
	}
	switch _, wrong := errors.AsType[wrongAnswer](err); {
	case err == nil:
		c.count(name)
	case lost() && !wrong && !fromGateway(err):
		c.count("queries lost with a killed gateway")
	default:
		c.t.Errorf("%s, through %s at %s: %v", name, g.Name, time.Now().Format("15:04:05.000"), err)
	}
	return err == nil
}

var someHits = regexp.MustCompile(`cache hits=[1-9]`)

// explain shows that the readers with the cache on are a test of the cache.
func (c *clients) explain(g *gateway) bool {
	return c.query(g, g.cached, "groupings explained", "EXPLAIN ANALYZE "+grouping.query, func(rows *sql.Rows) error {
		for rows.Next() {
			var line string
			if err := rows.Scan(&line); err != nil {
				return err
			}
			if someHits.MatchString(line) {
				c.count(cacheHits)
			}
		}
		return rows.Err()
	})
}

// stallScan begins a scan whose client reads nothing until resume.
func (c *clients) stallScan(g *gateway) (resume func(), ended <-chan struct{}) {
	stalled, resumed, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		c.read(g, scanOf("stalled scans", 0, chains), false, func() {
			close(stalled)
			<-resumed
		})
	}()
	select {
	case <-stalled:
	case <-done:
	}
	return sync.OnceFunc(func() { close(resumed) }), done
}

// checkAtRest asks everything once more, now that the bounds meet, and has HBase's rows counted without hsqld.
func (c *clients) checkAtRest(table *fixture.Table) {
	if c.t.Failed() {
		return
	}
	for _, g := range c.gateways {
		for _, q := range []question{scanOf("scans", 0, chains), counting, grouping} {
			c.read(g, q, true, func() {})
			c.read(g, q, false, func() {})
		}
	}
	rows := map[string]bool{}
	for _, cell := range table.Cells() {
		rows[cell.Key] = true
	}
	if len(rows) != c.acknowledged.sum() {
		c.t.Errorf("HBase holds %d rows, and %d were acknowledged", len(rows), c.acknowledged.sum())
	}
	if c.counts[cacheHits] == 0 {
		c.t.Error("no answer came from the cache")
	}
}

func (c *clients) summary() string {
	text := fmt.Sprintf("%8d rows in the list\n", c.acknowledged.sum())
	for _, what := range slices.Sorted(maps.Keys(c.counts)) {
		text += fmt.Sprintf("%8d %s\n", c.counts[what], what)
	}
	return text
}
