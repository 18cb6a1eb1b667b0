package hbasesource

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/singleflight"
)

// Options tune a Client. A zero field takes its default.
type Options struct {
	ScansPerQuery  int           // tasks of one scan at once; default GOMAXPROCS, at least 4
	CallsPerServer int           // calls at once to one server, across all queries; default 16
	RetryBudget    time.Duration // how long to keep trying with no progress; default 30 s
	ResponseBytes  int           // the size that a response or a batch of writes aims at; default 2 MiB
	// BlockCacheBytes is the most that a scan may read on one server and still fill its block cache; default 1 GiB.
	BlockCacheBytes int64
	Log             zerolog.Logger
}

// Client reads and writes the tables of a Store. It is safe for concurrent use.
type Client struct {
	store   Store
	options Options

	// life bounds the calls that outlast the query that began them.
	life       context.Context
	end        context.CancelFunc
	background sync.WaitGroup
	lookups    singleflight.Group
	watch      watch

	mu      sync.Mutex
	closed  bool
	layouts map[TableName]*layout
	servers map[string]*queue
}

// NewClient returns a client that owns store. It makes no call.
func NewClient(store Store, options Options) *Client {
	options.ScansPerQuery = cmp.Or(options.ScansPerQuery, max(4, runtime.GOMAXPROCS(0)))
	options.CallsPerServer = cmp.Or(options.CallsPerServer, 16)
	options.RetryBudget = cmp.Or(options.RetryBudget, 30*time.Second)
	options.ResponseBytes = cmp.Or(options.ResponseBytes, 2<<20)
	options.BlockCacheBytes = cmp.Or(options.BlockCacheBytes, 1<<30)
	life, end := context.WithCancel(context.Background())
	return &Client{
		store: store, options: options, life: life, end: end, watch: newWatch(),
		layouts: map[TableName]*layout{}, servers: map[string]*queue{},
	}
}

// Close gives abandoned scanners a second to close, and then closes the store.
func (c *Client) Close() error {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	patience := time.AfterFunc(time.Second, c.end)
	c.background.Wait()
	patience.Stop()
	c.end()
	return c.store.Close()
}

// spawn runs work in a goroutine that Close waits for, unless the client is closed.
func (c *Client) spawn(work func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed {
		c.background.Go(work)
	}
	return !c.closed
}
