package hbasesource

import (
	"context"
	"slices"
	"sync"

	"github.com/hsqld/hsqld/internal/usage"
)

// briefRows is the most rows in a call that counts as brief.
const briefRows = firstGetKeys

// queue bounds the calls to one server and shares them fairly. A quarter of its places are kept
// for brief calls, so a point query never waits for a scan's page. A place that comes free goes
// to the statement that has the fewest, and among those to the one that has waited longest.
type queue struct {
	mu         sync.Mutex
	free       int
	freeToLong int
	running    map[*usage.Account]int
	waiting    []*waiter
}

// place is one call's turn.
type place struct {
	queue *queue
	owner *usage.Account
	brief bool
}

type waiter struct {
	place
	admitted chan struct{}
}

func newQueue(places int) *queue {
	return &queue{free: places, freeToLong: places - places/4, running: map[*usage.Account]int{}}
}

// admit waits until the server may take one more call. The caller leaves the place.
func (c *Client) admit(ctx context.Context, server string, brief bool) (place, error) {
	c.mu.Lock()
	q := c.servers[server]
	if q == nil {
		q = newQueue(c.options.CallsPerServer)
		c.servers[server] = q
	}
	c.mu.Unlock()
	p := place{q, usage.From(ctx), brief}
	return p, p.enter(ctx)
}

func (p place) enter(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	q := p.queue
	q.mu.Lock()
	if p.fits() {
		p.occupy(1)
		q.mu.Unlock()
		return nil
	}
	w := &waiter{p, make(chan struct{})}
	q.waiting = append(q.waiting, w)
	q.mu.Unlock()
	select {
	case <-w.admitted:
		return nil
	case <-ctx.Done():
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if i := slices.Index(q.waiting, w); i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	} else {
		p.handOver()
	}
	return ctx.Err()
}

func (p place) leave() {
	p.queue.mu.Lock()
	defer p.queue.mu.Unlock()
	p.handOver()
}

func (p place) fits() bool { return p.queue.free > 0 && (p.brief || p.queue.freeToLong > 0) }

func (p place) occupy(places int) {
	q := p.queue
	if q.free -= places; !p.brief {
		q.freeToLong -= places
	}
	if q.running[p.owner] += places; q.running[p.owner] == 0 {
		delete(q.running, p.owner)
	}
}

// handOver frees the place, and admits the waiter whose turn it is.
func (p place) handOver() {
	q := p.queue
	p.occupy(-1)
	next, fewest := -1, 0
	for i, w := range q.waiting {
		if w.fits() && (next < 0 || q.running[w.owner] < fewest) {
			if next, fewest = i, q.running[w.owner]; fewest == 0 {
				break
			}
		}
	}
	if next >= 0 {
		w := q.waiting[next]
		q.waiting = slices.Delete(q.waiting, next, next+1)
		w.occupy(1)
		close(w.admitted)
	}
}

// Calls returns how many calls to region servers are in flight, and how many wait for their turn.
func (c *Client) Calls() (running, waiting int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, q := range c.servers {
		q.mu.Lock()
		running, waiting = running+c.options.CallsPerServer-q.free, waiting+len(q.waiting)
		q.mu.Unlock()
	}
	return running, waiting
}
