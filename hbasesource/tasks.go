package hbasesource

import (
	"bytes"
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// spansPerTask bounds the size of a request, and the cost of cutting a task's keys again.
const spansPerTask = 1024

// Task is the part of a scan in one region, or one batch of that part's spans.
type Task struct {
	Index  int // the task's place in scan order
	Scan   Scan
	Region Region // where the keys were when the scan was cut; Read follows them if they move

	sharesRegion bool       // an earlier task has the same region
	footprint    *footprint // nil if the task reads little of its region
	beforeCall   func()     // if not nil, Read calls it from its own goroutine
}

// Tasks cuts a scan along the table's regions.
func (c *Client) Tasks(ctx context.Context, scan Scan) ([]Task, error) {
	return c.tasks(ctx, scan, nil)
}

func (c *Client) tasks(ctx context.Context, scan Scan, stats *Stats) ([]Task, error) {
	keys := storable(scan.Keys)
	if keys.Empty() {
		return nil, nil
	}
	regions, err := c.regions(ctx, scan.Table, stats)
	if err != nil {
		return nil, err
	}
	var tasks []Task
	for _, region := range (&layout{regions}).overlapping(keys.Hull()) {
		for spans := range slices.Chunk(keys.Intersect(span.Of(region.Keys)).Spans(), spansPerTask) {
			scan.Keys = span.Of(spans...)
			tasks = append(tasks, Task{Scan: scan, Region: region})
		}
	}
	if scan.Reverse {
		slices.Reverse(tasks)
	}
	for i := range tasks {
		tasks[i].Index = i
		tasks[i].sharesRegion = i > 0 && tasks[i].Region.Name == tasks[i-1].Region.Name
	}
	markLargeReads(tasks)
	return tasks, nil
}

// unread returns the keys that come after done in scan order.
func unread(keys span.Set, done span.Span, reverse bool) span.Set {
	switch {
	case reverse:
		return keys.Intersect(span.Below(done.Start))
	case len(done.Stop) == 0:
		return span.Set{}
	}
	return keys.Intersect(span.From(done.Stop))
}

// storable returns a set with the same possible row keys, and with bounds that HBase accepts.
func storable(keys span.Set) span.Set {
	onlyEmptyKey := func(s span.Span) bool { return bytes.Equal(s.Stop, []byte{0}) }
	if !slices.ContainsFunc(keys.Spans(), func(s span.Span) bool {
		return onlyEmptyKey(s) || max(len(s.Start), len(s.Stop)) > MaxKeyLength
	}) {
		return keys
	}
	var spans []span.Span
	for _, s := range keys.Spans() {
		if len(s.Stop) > MaxKeyLength {
			s.Stop = span.PrefixEnd(s.Stop[:MaxKeyLength])
		}
		if len(s.Start) > MaxKeyLength {
			if s.Start = span.PrefixEnd(s.Start[:MaxKeyLength]); s.Start == nil {
				continue
			}
		}
		if !onlyEmptyKey(s) {
			spans = append(spans, s)
		}
	}
	return span.Of(spans...)
}

// ReadAll reads the scan's tasks one after another.
func (c *Client) ReadAll(ctx context.Context, scan Scan, stats *Stats, emit func(Block) error) error {
	tasks, err := c.tasks(ctx, scan, stats)
	for i := 0; err == nil && i < len(tasks); i++ {
		err = c.Read(ctx, tasks[i], stats, emit)
	}
	return err
}

// Each calls work for every task of the scan, several at once and spread over the servers.
// The first error or panic cancels the rest.
func (c *Client) Each(ctx context.Context, scan Scan, stats *Stats, work func(context.Context, Task) error) error {
	tasks, err := c.tasks(ctx, scan, stats)
	if err != nil {
		return err
	}
	return c.EachTask(ctx, tasks, work)
}

// EachTask is Each for tasks that are already cut.
func (c *Client) EachTask(ctx context.Context, tasks []Task, work func(context.Context, Task) error) error {
	var progress progress
	progress.start(ctx, tasks)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.options.ScansPerQuery)
	for _, task := range alternateServers(tasks) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			defer progress.finish(task)
			return c.guard(func() error { return work(ctx, task) })
		})
	}
	return group.Wait()
}

// alternateServers orders tasks so that every server has its first before any has its second.
func alternateServers(tasks []Task) []Task {
	turns, seen := make([]int, len(tasks)), map[string]int{}
	for _, task := range tasks {
		turns[task.Index] = seen[task.Region.Server]
		seen[task.Region.Server]++
	}
	slices.SortStableFunc(tasks, func(a, b Task) int { return turns[a.Index] - turns[b.Index] })
	return tasks
}

// guard turns a panic into an error, and logs its stack.
func (c *Client) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in a region task: %v", cause)
			c.options.Log.Error().Err(err).Bytes("stack", debug.Stack()).Msg("panic")
		}
	}()
	return work()
}
