package hbasesource

import (
	"bytes"
	"context"
	"sync"
)

// footprint says how much a scan reads on each server. It asks for sizes only when first needed.
type footprint struct {
	table   TableName
	regions []Region // those that the scan reads a large part of, as far as can be told

	once     sync.Once
	byServer map[string]int64
}

// markLargeReads gives a footprint to the tasks that run to an end of their region. A range that
// lies within one region, such as one customer's rows, is taken to be small.
func markLargeReads(tasks []Task) {
	var shared *footprint
	for i, task := range tasks {
		keys, region := task.Scan.Keys.Hull(), task.Region.Keys
		fromStart := bytes.Equal(keys.Start, region.Start)
		if task.Scan.Keys.IsPoints() || !fromStart && !bytes.Equal(keys.Stop, region.Stop) {
			continue
		}
		if shared == nil {
			shared = &footprint{table: task.Scan.Table}
		}
		if last := len(shared.regions) - 1; last < 0 || shared.regions[last].Name != task.Region.Name {
			shared.regions = append(shared.regions, task.Region)
		}
		tasks[i].footprint = shared
	}
}

// wouldFlushCache reports whether the task's scan reads more on its server than may pass through
// the block cache. Blocks that are not cached are read from the file system by every scan, so a
// scan that fits, or whose size is unknown, is cached.
func (c *Client) wouldFlushCache(ctx context.Context, task Task) bool {
	f := task.footprint
	if f == nil {
		return false
	}
	f.once.Do(func() {
		sizes := c.Sizes(ctx, f.table)
		f.byServer = map[string]int64{}
		for _, region := range f.regions {
			f.byServer[region.Server] += sizes[region.Name]
		}
	})
	return f.byServer[task.Region.Server] > c.options.BlockCacheBytes
}
