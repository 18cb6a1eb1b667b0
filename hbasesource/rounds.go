package hbasesource

import (
	"maps"
	"slices"

	"github.com/maypok86/otter/v2"
)

// watchedTables bounds the tables whose incarnations and sizes are remembered.
const watchedTables = 4096

// round is one proof, shared by the callers that arrived before it began.
type round struct {
	regions  map[string]Region
	stats    *Stats // of the first caller, which is charged for the calls
	findings map[string]finding
	done     chan struct{}
}

// watch holds what a Client needs for Freshness and Sizes. Client.mu guards waiting.
type watch struct {
	// waiting has a key while a table's rounds are being run, and under it the round to come.
	waiting map[TableName]*round
	provers *otter.Cache[TableName, *prover]
	sizes   *otter.Cache[TableName, map[string]int64]
}

func newWatch() watch {
	return watch{
		waiting: map[TableName]*round{},
		provers: otter.Must(&otter.Options[TableName, *prover]{MaximumSize: watchedTables}),
		sizes: otter.Must(&otter.Options[TableName, map[string]int64]{
			MaximumSize:       watchedTables,
			RefreshCalculator: otter.RefreshWriting[TableName, map[string]int64](sizesLife),
		}),
	}
}

// joinRound adds regions to the table's next round, which begins as soon as the last has ended.
func (c *Client) joinRound(table TableName, regions []Region, stats *Stats) *round {
	c.mu.Lock()
	defer c.mu.Unlock()
	next, running := c.watch.waiting[table]
	if next == nil {
		next = &round{regions: make(map[string]Region, len(regions)), stats: stats, done: make(chan struct{})}
	}
	if c.closed && !running {
		close(next.done)
		return next
	}
	for _, region := range regions {
		next.regions[region.Name] = region
	}
	c.watch.waiting[table] = next
	if !running {
		c.background.Go(func() { c.runRounds(table) })
	}
	return next
}

func (c *Client) runRounds(table TableName) {
	p, _ := c.watch.provers.ComputeIfAbsent(table, func() (*prover, bool) {
		return &prover{client: c, table: table, known: map[string]stay{}}, false
	})
	for next := c.takeRound(table); next != nil; next = c.takeRound(table) {
		_ = c.guard(func() error { // which logs; the round then has no findings
			next.findings = p.prove(slices.Collect(maps.Values(next.regions)))
			return nil
		})
		if calls := p.calls.Swap(0); next.stats != nil {
			next.stats.Calls.Add(calls)
		}
		close(next.done)
	}
}

func (c *Client) takeRound(table TableName) *round {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := c.watch.waiting[table]
	if c.watch.waiting[table] = nil; next == nil {
		delete(c.watch.waiting, table)
	}
	return next
}
