package hbasesource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// writesPerCall stays below the 5,000 actions at which HBase warns of, or refuses, a batch.
	writesPerCall = 1000
	// checksPerCall is smaller: a server syncs its log for each in turn, so only parallel calls share a sync.
	checksPerCall = 125
)

// Mutate applies the mutations durably, those of one key in their order. applied tells, even with
// an error, which are known to have been applied; without an error, the conditions of the others did
// not hold. An error that wraps ErrOutcomeUnknown means that more may have been applied.
func (c *Client) Mutate(ctx context.Context, table TableName, mutations []Mutation) (applied []bool, err error) {
	w := writer{client: c, table: table, mutations: mutations, applied: make([]bool, len(mutations))}
	var rounds [][]int // each has a key at most once, since HBase keeps no order within a batch
	seen := make(map[string]int, len(mutations))
	for i, mutation := range mutations {
		if err := mutation.check(); err != nil {
			return w.applied, table.explain(err)
		}
		round := seen[string(mutation.Key)]
		seen[string(mutation.Key)]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], i)
	}
	if err := outlastMarkerTimes(ctx, mutations); err != nil {
		return w.applied, err
	}
	marksNow := func(i int) bool {
		_, given := mutations[i].MarkerTime()
		return mutations[i].Deletes() && !given
	}
	for _, round := range rounds {
		err := w.write(ctx, round)
		if slices.ContainsFunc(round, marksNow) {
			time.Sleep(time.Millisecond) // a marker hides a put of the same millisecond
		}
		if err != nil {
			return w.applied, table.explain(err)
		}
	}
	return w.applied, nil
}

// outlastMarkerTimes waits until the given times of markers are past. For a cell that the server
// stamped, a millisecond since the reading is proof of that. Only this clock can tell for others.
func outlastMarkerTimes(ctx context.Context, mutations []Mutation) error {
	var wait time.Duration
	for _, m := range mutations {
		if timestamp, given := m.MarkerTime(); given {
			wait = max(wait, time.Millisecond, time.Until(time.UnixMilli(timestamp+1)))
		}
	}
	if wait == 0 {
		return nil
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// writer carries one call of Mutate. It knows mutations by their indexes.
type writer struct {
	client    *Client
	table     TableName
	mutations []Mutation

	mu      sync.Mutex
	applied []bool
	again   []int // known not to have been applied, and worth another attempt
	cause   error // why
	failure error // what ends the writing
}

// batch is one call to one server.
type batch struct {
	server  string
	indexes []int
	regions []string // of each index
	size    int
}

func (w *writer) write(ctx context.Context, pending []int) error {
	retries := w.client.newRetrier(nil)
	for {
		layout, err := w.client.layout(ctx, w.table)
		if err == nil {
			w.attempt(ctx, layout, pending)
			if w.failure != nil || w.cause != nil {
				w.client.distrust(w.table, layout)
			}
			if w.failure != nil || w.cause == nil {
				return w.failure
			}
			if len(w.again) < len(pending) {
				retries.progressed()
			}
			pending, err = w.again, w.cause
		}
		if err = retries.wait(ctx, err); err != nil {
			return err
		}
	}
}

func (w *writer) attempt(ctx context.Context, layout *layout, pending []int) {
	w.again, w.cause = nil, nil
	var group errgroup.Group
	group.SetLimit(w.client.options.CallsPerServer)
	for _, b := range w.batches(layout, pending) {
		group.Go(func() error {
			outcomes, err := w.send(ctx, b)
			w.mu.Lock()
			defer w.mu.Unlock()
			for i, index := range b.indexes {
				if err != nil {
					w.note(index, Outcome{Err: err})
				} else {
					w.note(index, outcomes[i])
				}
			}
			return nil
		})
	}
	_ = group.Wait() // the goroutines report through note
}

func (w *writer) batches(layout *layout, pending []int) []*batch {
	var all []*batch
	filling := map[string]*batch{}
	for _, index := range pending {
		mutation := w.mutations[index]
		region := layout.regions[layout.index(mutation.Key)]
		if err := region.checkAssigned(); err != nil {
			w.note(index, Outcome{Err: err})
			continue
		}
		b := filling[region.Server]
		if b == nil || len(b.indexes) == writesPerCall || mutation.Conditional() && len(b.indexes) >= checksPerCall || b.size >= w.client.options.ResponseBytes {
			b = &batch{server: region.Server}
			filling[region.Server], all = b, append(all, b)
		}
		b.indexes, b.regions = append(b.indexes, index), append(b.regions, region.Name)
		b.size += mutation.size()
	}
	return all
}

func (w *writer) send(ctx context.Context, b *batch) ([]Outcome, error) {
	place, err := w.client.admit(ctx, b.server, len(b.indexes) <= briefRows)
	if err != nil {
		return nil, err
	}
	defer place.leave()
	w.mu.Lock()
	failure := w.failure
	w.mu.Unlock()
	if failure != nil {
		return nil, failure
	}
	writes := make([]Write, len(b.indexes))
	for i, index := range b.indexes {
		writes[i] = Write{b.regions[i], w.mutations[index]}
	}
	return w.client.store.Mutate(ctx, b.server, writes)
}

// note records an outcome. An unknown one outranks any other failure, so that it is never hidden.
func (w *writer) note(index int, outcome Outcome) {
	switch err := outcome.Err; {
	case err == nil:
		w.applied[index] = outcome.Applied
	case errors.Is(w.failure, ErrOutcomeUnknown):
	case errors.Is(err, ErrOutcomeUnknown):
		w.failure = fmt.Errorf("%w; read the rows to see whether they were written", err)
	case errors.Is(err, ErrTransient):
		w.again, w.cause = append(w.again, index), err
	default:
		w.failure = cmp.Or(w.failure, err)
	}
}
