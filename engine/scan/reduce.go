package scan

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/hsqld/hsqld/engine/cache"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
)

// Partial is a result that is small beside the rows that it comes from. Each task makes one,
// and those of several tasks merge. One that has been merged into another no longer changes.
// A task may make several, which are merged in their order.
type Partial[P any] interface {
	Add(b vector.Batch, rows []int32) error
	Merge(other P, task int) error
	Size() int
}

// Reduction says what to make of a query's rows.
type Reduction[P Partial[P]] struct {
	New func() P
	// Identity tells the reduction from any other of the same columns. It is part of the cache's keys.
	Identity string
	// AnyOfEqual says that repeated rows do not change the result, as with DISTINCT, MIN and MAX.
	AnyOfEqual bool
	// Seldom lists the columns that are decoded for only a few rows.
	Seldom []int
}

// Reduce runs a reduction inside the query's tasks, or takes their results from the cache, and
// merges them. The result may be shared with other queries, so it must not be changed.
func Reduce[P Partial[P]](q *Query, reduction Reduction[P]) (total P, err error) {
	tasks, err := q.Client.Tasks(q.ctx, q.Request())
	if err != nil {
		return total, err
	}
	memory, err := q.newMemory(tasks, reduction.Identity)
	if err != nil {
		return total, err
	}
	if known, ok := memory.recallTotal(); ok {
		return known.(P), nil
	}
	r := reducing[P]{Query: q, Reduction: reduction, memory: memory}
	if r.everyRow = q.Seeks(reduction.AnyOfEqual) == ""; r.everyRow {
		if tasks, err = q.Client.Subdivide(q.ctx, tasks, q.Stats, memory.hasColumns); err != nil {
			return total, err
		}
	}
	total = reduction.New()
	r.total, r.account = total, usage.From(q.ctx)
	q.held = r.account.Hold()
	err = q.Client.EachTask(q.ctx, tasks, func(ctx context.Context, task hbasesource.Task) error {
		worker := reducer[P]{reducing: &r, hold: r.account.Hold()}
		defer worker.hold.Release()
		partial, err := worker.partial(ctx, task)
		if err != nil {
			return err
		}
		return r.merge(partial, task)
	})
	if err == nil {
		memory.keepTotal(total, total.Size())
	}
	return total, err
}

// Release says that the result of Reduce is no longer needed.
func (q *Query) Release() { q.held.Release() }

// reducing is what the tasks of one Reduce share.
type reducing[P Partial[P]] struct {
	*Query
	Reduction[P]
	memory   *memory // nil if the cache is not used
	everyRow bool    // of the keys is read: there is no seeking
	account  *usage.Account

	merging sync.Mutex
	total   P
}

func (r *reducing[P]) merge(partial P, task hbasesource.Task) error {
	r.merging.Lock()
	defer r.merging.Unlock()
	return cmp.Or(r.total.Merge(partial, task.Index), r.held.Set(r.total.Size()))
}

// reducer works on one task.
type reducer[P Partial[P]] struct {
	*reducing[P]
	hold usage.Hold
}

const (
	batchesPerWeighing = 4
	// largestPartial keeps a task from holding a second copy of a large total.
	largestPartial = 48 << 20
)

// weighed adds batches to a partial, and checks its size every few of them.
func (r *reducer[P]) weighed(partial *P, check func(size int) error) func(*batch, []int32) error {
	batches := 0
	return func(b *batch, rows []int32) error {
		err := (*partial).Add(b, rows)
		if batches++; err == nil && batches%batchesPerWeighing == 0 {
			err = check((*partial).Size())
		}
		return err
	}
}

func (r *reducer[P]) reader(task hbasesource.Task) (*taskReader, P) {
	partial := r.New()
	reader := r.newTaskReader(task, r.Where, r.weighed(&partial, r.hold.Set))
	reader.anyOfEqual = r.AnyOfEqual
	return reader, partial
}

// scan returns what is left of a task's result, of which it merges the rest as it grows large.
func (r *reducer[P]) scan(ctx context.Context, task hbasesource.Task) (P, error) {
	reader, partial := r.reader(task)
	reader.use = r.weighed(&partial, func(size int) error {
		if err := r.hold.Set(size); err != nil || int64(size) < min(largestPartial, r.account.Limit()/16) {
			return err
		}
		defer r.hold.Release()
		full := partial
		partial = r.New()
		return r.merge(full, task)
	})
	err := reader.run(ctx)
	return partial, err
}

// partial returns a task's result by the cheapest way that gives what a scan would.
func (r *reducer[P]) partial(ctx context.Context, task hbasesource.Task) (P, error) {
	m := r.memory
	if !m.covers(task) {
		return r.scan(ctx, task)
	}
	for waited := false; ; waited = true {
		known, history := m.recall(task)
		if history == cache.Hit {
			return known.(P), nil
		}
		if stored := m.columns(task); stored != nil {
			reader, partial := r.reader(task)
			err := reader.replay(ctx, stored)
			if err == nil {
				m.keepFromColumns(task, stored, partial, partial.Size())
			}
			return partial, err
		}
		keeper := m.newKeeper(ctx, task, history, r.everyRow, r.Seldom)
		if keeper == nil {
			m.noteAsked(task)
			return r.scan(ctx, task)
		}
		if waited {
			return r.fill(ctx, task, keeper)
		}
		if done := keeper.lead(ctx); done != nil {
			defer done()
			return r.fill(ctx, task, keeper)
		}
	}
}

func (r *reducer[P]) fill(ctx context.Context, task hbasesource.Task, keeper *keeper) (P, error) {
	unfiltered := task
	unfiltered.Scan.Filter, unfiltered.Scan.KeepTags = nil, true
	reader, partial := r.reader(unfiltered)
	reader.keeper = keeper
	err := reader.run(ctx)
	if _, undecoded := errors.AsType[decodeError](err); undecoded && task.Scan.Filter != nil {
		// The filter may hide the bad cell, and a repeat must not fail where the first run did not.
		r.memory.noteUnfillable(task)
		return r.scan(ctx, task)
	}
	if err == nil {
		keeper.finish(partial, partial.Size(), reader.batch.warnings)
	}
	return partial, err
}
