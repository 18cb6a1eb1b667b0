package hbasesource

import (
	"bytes"
	"context"
	"fmt"
	"sort"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// layout is a table's regions at one time. They cover every key once, and never change.
//
// A stale layout cannot shorten a result: a read stays within its region's keys, and a region that
// has been split, merged or dropped is no longer served under its name.
type layout struct{ regions []Region }

// Regions returns the table's regions in key order, as last seen. The caller must not change them.
func (c *Client) Regions(ctx context.Context, table TableName) ([]Region, error) {
	return c.regions(ctx, table, nil)
}

func (c *Client) regions(ctx context.Context, table TableName, stats *Stats) ([]Region, error) {
	found, err := retry(ctx, c.newRetrier(stats), func(ctx context.Context) (*layout, error) {
		return c.layout(ctx, table)
	})
	if err != nil {
		return nil, table.explain(err)
	}
	return found.regions, nil
}

// layout returns the cached layout, or makes one attempt to read it, shared with other callers.
func (c *Client) layout(ctx context.Context, table TableName) (*layout, error) {
	c.mu.Lock()
	cached := c.layouts[table]
	c.mu.Unlock()
	if cached != nil {
		return cached, nil
	}
	if !table.valid() {
		return nil, ErrNoTable
	}
	select {
	case result := <-c.lookups.DoChan(table.String(), func() (any, error) { return c.lookUp(table) }):
		found, _ := result.Val.(*layout)
		return found, result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Client) lookUp(table TableName) (*layout, error) {
	if err := c.store.Check(c.life, table); err != nil {
		return nil, err
	}
	regions, err := c.store.Regions(c.life, table)
	if err != nil {
		return nil, err
	}
	if !coverAllKeys(regions) {
		return nil, fmt.Errorf("%w: the regions in hbase:meta have a hole or an overlap", ErrTransient)
	}
	found := &layout{regions}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.layouts[table] = found
	return found, nil
}

func coverAllKeys(regions []Region) bool {
	var next []byte
	for i, region := range regions {
		if !bytes.Equal(region.Keys.Start, next) {
			return false
		}
		if next = region.Keys.Stop; len(next) == 0 {
			return i == len(regions)-1
		}
	}
	return false
}

// distrust drops a layout that led to a failure, unless a newer one has replaced it.
func (c *Client) distrust(table TableName, stale *layout) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.layouts[table] == stale {
		delete(c.layouts, table)
	}
}

// forget drops all that is known, or being found out, about a table's regions.
func (c *Client) forget(table TableName) {
	c.lookups.Forget(table.String())
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.layouts, table)
}

// overlapping returns the regions that hold some of keys, which must not be empty.
func (l *layout) overlapping(keys span.Span) []Region {
	end := sort.Search(len(l.regions), func(i int) bool {
		return len(keys.Stop) > 0 && bytes.Compare(l.regions[i].Keys.Start, keys.Stop) >= 0
	})
	return l.regions[l.index(keys.Start):end]
}

// index returns the place of the region that holds key.
func (l *layout) index(key []byte) int {
	return sort.Search(len(l.regions), func(i int) bool { return bytes.Compare(l.regions[i].Keys.Start, key) > 0 }) - 1
}

func (r Region) checkAssigned() error {
	if r.Server == "" {
		return fmt.Errorf("%w: the region %v has no server", ErrTransient, r.Keys)
	}
	return nil
}
