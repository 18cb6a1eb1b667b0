package catalog

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"
)

// maxAge keeps the promise that every gateway sees a change within a second.
const maxAge = 800 * time.Millisecond

// recent holds a value whose loading began at most maxAge ago, and after the last forget.
type recent[T any] struct {
	load       func(context.Context) (T, error)
	flights    singleflight.Group
	generation atomic.Int64
	last       atomic.Pointer[loaded[T]]
}

type loaded[T any] struct {
	value      T
	began      time.Time
	generation int64
}

func newRecent[T any](load func(context.Context) (T, error)) *recent[T] {
	return &recent[T]{load: load}
}

func (r *recent[T]) get(ctx context.Context) (T, error) {
	asked, generation := time.Now(), r.generation.Load()
	last := r.last.Load()
	for last == nil || last.generation != generation || asked.Sub(last.began) >= maxAge { // a slow load that was joined may be too old
		var err error
		last, err = shared(ctx, &r.flights, strconv.FormatInt(generation, 10), func(ctx context.Context) (fresh *loaded[T], err error) {
			fresh = &loaded[T]{began: time.Now(), generation: generation}
			if fresh.value, err = r.load(ctx); err == nil {
				r.last.Store(fresh)
			}
			return fresh, err
		})
		if err != nil {
			var zero T
			return zero, err
		}
	}
	return last.value, nil
}

func (r *recent[T]) forget() { r.generation.Add(1) }

// shared runs load once for all who ask for key meanwhile. One caller's leaving does not fail the others.
func shared[T any](ctx context.Context, flights *singleflight.Group, key string, load func(context.Context) (T, error)) (T, error) {
	detached := context.WithoutCancel(ctx)
	flight := flights.DoChan(key, func() (value any, err error) {
		defer func() { // singleflight would end the process
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error while reading the catalog: %v", cause)
			}
		}()
		return load(detached)
	})
	select {
	case result := <-flight:
		value, _ := result.Val.(T)
		return value, result.Err
	case <-ctx.Done():
		var zero T
		return zero, context.Cause(ctx)
	}
}
