// Package cache keeps what was read from regions, each entry with the stamps that prove which
// contents it came from. An entry is given out only to a caller who shows the same stamps, taken
// during their own query, and who finds its sentinels alive. What to keep is up to the caller.
package cache

import (
	"context"
	"crypto/sha256"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

// entryOverhead is about what an entry takes beside its value and stamps.
const entryOverhead, stampSize, sentinelSize = 400, 150, 100

// unusedLife ends the entries of dropped tables and past questions, whose old frequency would keep new ones out.
const unusedLife = 24 * time.Hour

// Key names an entry. A mapping that changes is a new Table, so its old entries are never found.
type Key struct {
	Table  *mapping.Table
	Region string // empty for a result over several regions
	Digest [sha256.Size]byte
}

// Entry is immutable once it is put.
type Entry struct {
	Stamps    []hbasesource.Stamp
	Value     any // nil in a mere note that the question was asked of these contents
	Size      int
	Sentinels []hbasesource.Sentinel // the value holds for as long as they live
	Warnings  []string               // that reading the value raised
	Read      uint64                 // of a column: the Tick at the end of its scan
}

// History says what a cache knows of a key.
type History uint8

// The histories.
const (
	Unknown   History = iota
	Changed           // it was asked of other contents
	Unchanged         // it was asked of these contents, and has no usable value
	Hit
)

// Cache is safe for concurrent use. It evicts by frequency, so one large scan does not flush it.
type Cache struct {
	capacity int64
	entries  *otter.Cache[Key, *Entry]
	ticks    atomic.Uint64

	mu       sync.Mutex
	filling  map[fill]chan struct{}
	mappings sync.Map // the latest *mapping.Table by name
}

type fill struct {
	key   Key
	stamp hbasesource.Stamp
}

// New returns a cache of at most capacity bytes, which must be positive.
func New(capacity int64) *Cache {
	return &Cache{capacity: capacity, filling: map[fill]chan struct{}{}, entries: otter.Must(&otter.Options[Key, *Entry]{
		MaximumWeight:    uint64(capacity),
		Weigher:          weigh,
		ExpiryCalculator: otter.ExpiryAccessing[Key, *Entry](unusedLife),
	})}
}

// Close stops the background work.
func (c *Cache) Close() { c.entries.StopAllGoroutines() }

func weigh(_ Key, e *Entry) uint32 {
	size := e.Size + entryOverhead + stampSize*len(e.Stamps)
	for _, s := range e.Sentinels {
		size += sentinelSize + len(s.Key) + len(s.Column.Qualifier)
	}
	return uint32(min(size, math.MaxInt32))
}

// QueryShare is the most that one query may put.
func (c *Cache) QueryShare() int64 { return c.capacity / 2 }

// Tick returns a number above all that it has returned, to tell which of two events came first. A nil Cache gives 0.
func (c *Cache) Tick() uint64 {
	if c == nil {
		return 0
	}
	return c.ticks.Add(1)
}

// Size returns the bytes in use.
func (c *Cache) Size() int64 { return int64(c.entries.WeightedSize()) }

// Get returns an entry if the history is Hit. The caller has yet to check its sentinels.
func (c *Cache) Get(key Key, stamps ...hbasesource.Stamp) (*Entry, History) {
	switch e, ok := c.entries.GetIfPresent(key); {
	case !ok:
		return nil, Unknown
	case !slices.Equal(e.Stamps, stamps):
		return nil, Changed
	case e.Value == nil:
		return nil, Unchanged
	default:
		return e, Hit
	}
}

// Put stores an entry, unless one of its stamps proves nothing.
func (c *Cache) Put(key Key, e Entry) {
	c.forgetOtherMappings(key.Table)
	if !slices.Contains(e.Stamps, hbasesource.Stamp{}) && e.Size < math.MaxInt32 {
		c.entries.Set(key, &e)
	}
}

// forgetOtherMappings drops the entries of a table's earlier mapping.
func (c *Cache) forgetOtherMappings(table *mapping.Table) {
	old, known := c.mappings.Swap(table.String(), table)
	if !known || old == table {
		return
	}
	for key := range c.entries.Keys() {
		if key.Table == old {
			c.entries.Invalidate(key)
		}
	}
}

// Lead lets concurrent queries share one scan. If nobody is filling key from these contents, the
// caller is, until it calls done. Otherwise Lead waits for whoever is, and returns a nil done.
func (c *Cache) Lead(ctx context.Context, key Key, stamp hbasesource.Stamp) (done func()) {
	c.mu.Lock()
	finished, busy := c.filling[fill{key, stamp}]
	if !busy {
		finished = make(chan struct{})
		c.filling[fill{key, stamp}] = finished
	}
	c.mu.Unlock()
	if busy {
		select {
		case <-finished:
		case <-ctx.Done():
		}
		return nil
	}
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.filling, fill{key, stamp})
		close(finished)
	}
}
