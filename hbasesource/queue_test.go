package hbasesource

import (
	"context"
	"errors"
	"runtime"
	"testing"
	"time"

	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/usage"
)

func TestQueueIsFair(t *testing.T) {
	q := newQueue(4)
	export, other := new(usage.Account), new(usage.Account)
	admitted := make(chan *usage.Account)
	wait := func(ctx context.Context, owner *usage.Account) {
		queued := func() int { q.mu.Lock(); defer q.mu.Unlock(); return len(q.waiting) }
		before := queued()
		go func() {
			if (place{q, owner, false}).enter(ctx) != nil {
				owner = nil
			}
			admitted <- owner
		}()
		for queued() == before {
			runtime.Gosched()
		}
	}
	for range 3 {
		_ = place{q, export, false}.enter(t.Context())
	}
	impatient, giveUp := context.WithCancel(t.Context())
	wait(impatient, export)
	wait(t.Context(), other)

	point := place{q, other, true}
	if !point.fits() || point.enter(t.Context()) != nil || point.fits() {
		t.Fatal("a brief call must get the last place, and no more")
	}
	point.leave()
	if (place{q, export, false}).leave(); <-admitted != other {
		t.Error("the statement with no call must go before the one with two")
	}
	if giveUp(); <-admitted != nil || q.free != 1 || len(q.waiting) != 0 {
		t.Errorf("after a waiter gave up, %d places are free and %d calls wait", q.free, len(q.waiting))
	}
}

type sizedStore struct{ Store }

func (sizedStore) Close() error                           { return nil }
func (sizedStore) Check(context.Context, TableName) error { return nil }

func (sizedStore) Regions(context.Context, TableName) ([]Region, error) {
	return []Region{
		{Name: "a", Server: "one", Keys: span.Span{Stop: []byte("h")}},
		{Name: "b", Server: "one", Keys: span.Span{Start: []byte("h"), Stop: []byte("q")}},
		{Name: "c", Server: "two", Keys: span.Span{Start: []byte("q")}},
	}, nil
}

func (sizedStore) Sizes(context.Context, TableName, string) (map[string]int64, error) {
	return map[string]int64{"a": 600 << 20, "b": 600 << 20, "c": 600 << 20}, nil
}

// Open answers with an error that tells whether the scan would have been cached.
func (sizedStore) Open(_ context.Context, _ Region, scan Scan, _ Limit) (Page, error) {
	if scan.SkipBlockCache {
		return Page{}, errUncached
	}
	return Page{Done: true}, nil
}

var errUncached = errors.New("uncached")

func TestLargeScansSkipTheBlockCache(t *testing.T) {
	client := NewClient(sizedStore{}, Options{})
	defer client.Close()
	for name, c := range map[string]struct {
		scan     Scan
		uncached string
	}{
		"all":           {Scan{Keys: span.All()}, "ab"},
		"one on each":   {Scan{Keys: span.From([]byte("h"))}, ""},
		"a short range": {Scan{Keys: span.Of(span.Span{Start: []byte("b"), Stop: []byte("c")}, span.Span{Start: []byte("i"), Stop: []byte("j")})}, ""},
		"a glance":      {Scan{Keys: span.All(), Expect: 10}, ""},
	} {
		c.scan.Table = TableName{DefaultNamespace, "t"}
		tasks, err := client.Tasks(t.Context(), c.scan)
		uncached := ""
		for _, task := range tasks {
			if errors.Is(client.Read(t.Context(), task, nil, nil), errUncached) {
				uncached += task.Region.Name
			}
		}
		if err != nil || uncached != c.uncached {
			t.Errorf("%s: regions %q were read uncached (%v), want %q", name, uncached, err, c.uncached)
		}
	}
}

func TestBusyServersAreLeftAlone(t *testing.T) {
	busy := func(wait time.Duration) error { return &BusyError{Cause: errors.New("quota"), Wait: wait} }
	for wait, least := range map[time.Duration]time.Duration{0: leastBusyPause, 2 * time.Second: 2 * time.Second} {
		if pause, err := respectBusy(busy(wait), 0, time.Minute); err != nil || pause < least || pause > 2*least {
			t.Errorf("asked to wait %v, the pause is %v (%v)", wait, pause, err)
		}
	}
	if _, err := respectBusy(busy(time.Hour), 0, time.Minute); !isBusy(err) {
		t.Errorf("a wait past the budget gave %v", err)
	}
}
