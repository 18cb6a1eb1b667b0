package hbasesource

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"
)

const sizesLife = 5 * time.Second

// Sizes returns the bytes in each of the table's regions, in files and in memory, by region name.
// HBase counts whole megabytes. A region is missing if its size is unknown, and the map is nil if all are.
// Only the first call waits: later ones get the last figures, and renew them in the background once
// they are some seconds old. The caller must not change the map.
func (c *Client) Sizes(ctx context.Context, table TableName) map[string]int64 {
	if ctx.Err() != nil {
		return nil
	}
	sizes, _ := c.watch.sizes.Get(ctx, table, otter.LoaderFunc[TableName, map[string]int64](c.readSizes))
	return sizes
}

// readSizes never fails, so that a server that does not answer is not asked again by every query.
// It serves all callers, and so does not end with the first one's context.
func (c *Client) readSizes(_ context.Context, table TableName) (sizes map[string]int64, _ error) {
	ctx, cancel := context.WithTimeout(c.life, proofPatience)
	defer cancel()
	regions, _ := c.Regions(ctx, table)
	asked := map[string]bool{"": true}
	var mu sync.Mutex
	var calls sync.WaitGroup
	for _, region := range regions {
		if asked[region.Server] {
			continue
		}
		asked[region.Server] = true
		calls.Go(func() {
			some, _ := c.store.Sizes(ctx, table, region.Server)
			mu.Lock()
			defer mu.Unlock()
			if sizes == nil && len(some) > 0 {
				sizes = map[string]int64{}
			}
			maps.Copy(sizes, some)
		})
	}
	calls.Wait()
	return sizes, nil
}
