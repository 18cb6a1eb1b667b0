// Package usage keeps account of what each statement uses: the memory that it holds, which is
// bounded for the statement and for the process, and how far its reads have come.
//
// Memory is counted by the sizes that its holders state, never by watching the heap. A nil
// *Account counts nothing and refuses nothing, so code outside a statement needs no special case.
package usage

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"

	"github.com/dustin/go-humanize"
)

// allowance is what a statement may hold even when the pool is full, so that small queries,
// KILL among them, outlive a shortage that others have caused.
const allowance = 256 << 10

// Pool is the memory of all statements.
type Pool struct {
	total, perQuery int64
	used, buffers   atomic.Int64
}

// NewPool returns a pool of total bytes, of which one statement may hold perQuery.
func NewPool(total, perQuery int64) *Pool { return &Pool{total: total, perQuery: perQuery} }

// Used returns the bytes that statements hold now.
func (p *Pool) Used() int64 { return p.used.Load() }

// Total returns the most that they may hold.
func (p *Pool) Total() int64 { return p.total }

// Open starts an account, which the caller must close. A nil pool gives one with no bounds.
func (p *Pool) Open() *Account { return &Account{pool: p} }

// Account is what one statement uses. It is safe for concurrent use.
type Account struct {
	Rows, Regions, RegionsDone atomic.Int64 // read from HBase

	pool *Pool

	mu            sync.Mutex
	held, buffers int64
	peak          int64
	closed        bool
	values        largeValues
}

// Exceeded is the error of a statement that needs more memory than it may have.
type Exceeded struct {
	Limit  int64
	Shared bool // the limit is that of all statements together
}

func (e *Exceeded) Error() string {
	limit := humanize.IBytes(uint64(e.Limit))
	if e.Shared {
		return fmt.Sprintf("Out of memory: the running queries together need more than --total-query-memory (%s); "+
			"try again, or raise that setting", limit)
	}
	return fmt.Sprintf("Out of memory: the query needs more than --query-memory (%s); "+
		"make it group, sort or join fewer rows, or raise that setting", limit)
}

type contextKey struct{}

// With returns a context whose work is charged to the account.
func With(ctx context.Context, account *Account) context.Context {
	return context.WithValue(ctx, contextKey{}, account)
}

// From returns the context's account, or nil.
func From(ctx context.Context) *Account {
	account, _ := ctx.Value(contextKey{}).(*Account)
	return account
}

// change moves the account by delta bytes, or fails and leaves it as it was.
func (a *Account) change(delta int64, buffer bool) error {
	if a == nil || a.pool == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	p := a.pool
	switch {
	case a.closed:
		return nil
	case delta > 0 && !buffer && a.held+delta > p.perQuery:
		return &Exceeded{Limit: p.perQuery}
	}
	if p.used.Add(delta) > p.total && delta > 0 && a.held+a.buffers+delta > allowance {
		p.used.Add(-delta)
		return &Exceeded{Limit: p.total, Shared: true}
	}
	if buffer {
		a.buffers += delta
		p.buffers.Add(delta)
	} else {
		a.held += delta
	}
	a.peak = max(a.peak, a.held+a.buffers)
	return nil
}

// Tight reports whether memory is so short that scans should use small buffers and not read ahead.
func (a *Account) Tight() bool {
	if a == nil || a.pool == nil {
		return false
	}
	return a.pool.buffers.Load() > a.pool.total/8 || a.pool.used.Load() > a.pool.total/4*3
}

// Limit returns the most that the statement may hold.
func (a *Account) Limit() int64 {
	if a == nil || a.pool == nil {
		return math.MaxInt64
	}
	return a.pool.perQuery
}

// Peak returns the most bytes that the statement has held at once.
func (a *Account) Peak() int64 {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.peak
}

// Close gives back all that is still held. Later changes are ignored.
func (a *Account) Close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.closed && a.held+a.buffers != 0 {
		a.pool.used.Add(-a.held - a.buffers)
		a.pool.buffers.Add(-a.buffers)
	}
	a.closed = true
}
