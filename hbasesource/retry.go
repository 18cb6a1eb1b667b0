package hbasesource

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// retrier paces the attempts at one piece of work. Its budget counts only the time lost since the
// last progress, in failed calls and in pauses. The first retry after progress is immediate.
type retrier struct {
	client *Client
	stats  *Stats
	pauses *backoff.ExponentialBackOff // nil until an attempt fails
	lost   time.Duration
	mark   time.Time // time before this is accounted for
}

func (c *Client) newRetrier(stats *Stats) retrier {
	if stats == nil {
		stats = new(Stats)
	}
	return retrier{client: c, stats: stats, mark: time.Now()}
}

// answered notes a call that succeeded, even if it brought nothing.
func (r *retrier) answered() { r.mark = time.Now() }

// progressed restarts the budget.
func (r *retrier) progressed() { r.pauses, r.lost, r.mark = nil, 0, time.Now() }

// wait pauses after a failed attempt at a call that is safe to repeat.
// It returns an error if there should be no further attempt.
func (r *retrier) wait(ctx context.Context, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if !errors.Is(cause, ErrTransient) && !errors.Is(cause, ErrOutcomeUnknown) {
		return cause
	}
	r.lost += time.Since(r.mark)
	r.mark = time.Now()
	var pause time.Duration
	switch budget := r.client.options.RetryBudget; {
	case r.pauses == nil:
		r.pauses = newPauses()
	case r.lost >= budget:
		return fmt.Errorf("gave up after %v: %w; check the health of the HBase cluster", budget, cause)
	default:
		pause = min(r.pauses.NextBackOff(), budget-r.lost)
	}
	pause, err := respectBusy(cause, pause, r.client.options.RetryBudget-r.lost)
	if err != nil {
		return err
	}
	r.stats.Retries.Add(1)
	r.client.options.Log.Debug().Err(cause).Dur("pause", pause).Msg("trying an HBase call again")
	return sleep(ctx, pause)
}

func newPauses() *backoff.ExponentialBackOff {
	return &backoff.ExponentialBackOff{
		InitialInterval: 10 * time.Millisecond, MaxInterval: 500 * time.Millisecond,
		Multiplier: 1.5, RandomizationFactor: 0.3,
	}
}

func sleep(ctx context.Context, pause time.Duration) error {
	select {
	case <-time.After(pause):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// retry repeats a call that is safe to repeat until it succeeds or the budget ends.
func retry[T any](ctx context.Context, r retrier, call func(context.Context) (T, error)) (T, error) {
	for {
		result, err := call(ctx)
		if err == nil {
			return result, nil
		}
		if err = r.wait(ctx, err); err != nil {
			return result, err
		}
	}
}
