package hbasesource

import (
	"context"
	"io"
	"iter"
	"sync"
)

const (
	unreadItems = 8 // how far a task may run ahead of the reader
	lonelyCalls = 2 // how many calls the first task of a scan with Expect makes before others start
)

// Ordered gives what the tasks of a scan send, in scan order.
type Ordered[T any] struct {
	ctx    context.Context
	cancel context.CancelFunc
	client *Client
	scan   Scan
	stats  *Stats
	work   func(context.Context, Task, func(T) error) error

	progress progress

	mu      sync.Mutex // held throughout Next
	begun   bool
	waiting []Task
	running []*feed[T] // in scan order; the reader is at the first
	window  int        // how many tasks may be running
	err     error
}

// feed is the output of one task.
type feed[T any] struct {
	next func() (T, bool)
	stop func() // waits for the task, which must have ended or been cancelled
	err  error  // set before next reports the end
}

// Stream prepares to run work on each task of the scan. Nothing starts before the first Next.
// Later tasks run ahead in parallel, each until it has sent a few items that are still unread.
// With Scan.Expect, one task runs at first, and only while the reader waits for it.
// send must be called from work's own goroutine, and work must return if it fails.
func Stream[T any](ctx context.Context, c *Client, scan Scan, stats *Stats,
	work func(ctx context.Context, task Task, send func(T) error) error,
) *Ordered[T] {
	ctx, cancel := context.WithCancel(ctx)
	return &Ordered[T]{ctx: ctx, cancel: cancel, client: c, scan: scan, stats: stats, work: work}
}

// Next returns the next item. It ends with io.EOF or the first error in scan order, for good.
func (o *Ordered[T]) Next() (item T, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.begun {
		o.begun, o.err = true, o.begin()
	}
	for o.err == nil {
		if o.err = o.ctx.Err(); o.err != nil {
			break
		}
		if len(o.running) == 0 {
			o.err = io.EOF
			break
		}
		head := o.running[0]
		if item, ok := head.next(); ok {
			return item, nil
		}
		if o.running, o.err = o.running[1:], head.err; o.err == nil {
			o.widen(2 * o.window)
		}
	}
	o.stop()
	return item, o.err
}

// Close stops the tasks and waits for them. It may be called at any time, and more than once.
func (o *Ordered[T]) Close() {
	o.cancel()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}

func (o *Ordered[T]) stop() {
	o.cancel()
	for _, task := range o.running {
		task.stop()
	}
	o.running, o.waiting = nil, nil
}

func (o *Ordered[T]) begin() (err error) {
	if err = o.ctx.Err(); err != nil {
		return err
	}
	if o.waiting, err = o.client.tasks(o.ctx, o.scan, o.stats); len(o.waiting) == 0 {
		return err
	}
	o.progress.start(o.ctx, o.waiting)
	first := o.waiting[0]
	if keys := first.Scan.Keys; len(o.waiting) == 1 && len(keys.Spans()) == 1 && keys.IsPoints() && !o.scan.inPieces() && !o.scan.Multiplies {
		o.running, o.waiting = []*feed[T]{o.atOnce(first)}, nil
		return nil
	}
	if o.scan.Expect == 0 && (len(o.waiting) > 1 || !first.Scan.Keys.IsPoints()) {
		o.widen(o.client.options.ScansPerQuery)
		return nil
	}
	calls := 0
	first.beforeCall = func() {
		if calls++; calls > lonelyCalls && o.ctx.Err() == nil {
			o.widen(o.window + 1)
		}
	}
	o.running, o.waiting, o.window = []*feed[T]{o.onDemand(first)}, o.waiting[1:], 1
	return nil
}

// widen starts tasks until the window is full.
func (o *Ordered[T]) widen(window int) {
	o.window = min(window, o.client.options.ScansPerQuery)
	if o.progress.account.Tight() {
		o.window = 1
	}
	for len(o.running) < o.window && len(o.waiting) > 0 {
		o.running, o.waiting = append(o.running, o.ahead(o.waiting[0])), o.waiting[1:]
	}
}

func (o *Ordered[T]) run(task Task, send func(T) error) error {
	defer o.progress.finish(task)
	return o.client.guard(func() error { return o.work(o.ctx, task, send) })
}

// atOnce runs a task of one row to its end, which spares a point query a goroutine and its stack.
func (o *Ordered[T]) atOnce(task Task) *feed[T] {
	var items []T
	err := o.run(task, func(item T) error { items = append(items, item); return nil })
	return &feed[T]{err: err, stop: func() {}, next: func() (item T, ok bool) {
		if ok = len(items) > 0; ok {
			item, items = items[0], items[1:]
		}
		return item, ok
	}}
}

// onDemand runs a task as a coroutine of the reader, so it makes no call that is not asked for.
func (o *Ordered[T]) onDemand(task Task) *feed[T] {
	out := new(feed[T])
	out.next, out.stop = iter.Pull(func(yield func(T) bool) {
		out.err = o.run(task, func(item T) error {
			if !yield(item) {
				return context.Canceled
			}
			return nil
		})
	})
	return out
}

// ahead runs a task in a goroutine of its own.
func (o *Ordered[T]) ahead(task Task) *feed[T] {
	items := make(chan T, unreadItems)
	out := &feed[T]{
		next: func() (T, bool) { item, ok := <-items; return item, ok },
		stop: func() {
			for open := true; open; {
				_, open = <-items
			}
		},
	}
	go func() {
		defer close(items)
		out.err = o.run(task, func(item T) error {
			if err := o.ctx.Err(); err != nil {
				return err
			}
			select {
			case items <- item:
				return nil
			case <-o.ctx.Done():
				return o.ctx.Err()
			}
		})
	}()
	return out
}
