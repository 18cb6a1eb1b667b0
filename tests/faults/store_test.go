package faults_test

import (
	"context"
	"errors"
	"fmt"
	"sync"

	hs "github.com/hsqld/hsqld/hbasesource"
)

const injected = "injected fault"

// fault is a way for a call to fail.
type fault struct {
	name      string
	err       error
	hasEffect bool // the store carries out the call, and the answer is lost
}

var (
	transient = fault{name: "transient", err: fmt.Errorf("%w: %s", hs.ErrTransient, injected)}
	faults    = []fault{
		transient,
		{name: "final", err: errors.New(injected)},
		{name: "lost request", err: fmt.Errorf("%w: %s", hs.ErrOutcomeUnknown, injected)},
		{name: "lost answer", err: fmt.Errorf("%w: %s", hs.ErrOutcomeUnknown, injected), hasEffect: true},
	}
)

// store fails one call, and counts the scanners that its client knows to be open.
type store struct {
	hs.Store

	mu        sync.Mutex
	fault     fault
	countdown int    // the call that takes it to 0 fails
	fired     string // that call's name
	scanners  map[uint64]bool
}

func (s *store) failCall(n int, f fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault, s.countdown, s.fired = f, n, ""
}

// disarm returns the name of the call that failed, or nothing if there were too few calls.
func (s *store) disarm() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.countdown = 0
	return s.fired
}

func call[T any](s *store, name string, work func() (T, error)) (result T, err error) {
	s.mu.Lock()
	s.countdown--
	fails, f := s.countdown == 0, s.fault
	if fails {
		s.fired = name
	}
	s.mu.Unlock()
	if !fails {
		return work()
	}
	if f.hasEffect {
		_, _ = work()
	}
	return result, f.err
}

func (s *store) note(scanner hs.Scanner, open bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.scanners[scanner.ID] = true; !open {
		delete(s.scanners, scanner.ID)
	}
}

func (s *store) openScanners() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.scanners)
}

func (s *store) Open(ctx context.Context, region hs.Region, scan hs.Scan, limit hs.Limit) (hs.Page, error) {
	page, err := call(s, "Open", func() (hs.Page, error) { return s.Store.Open(ctx, region, scan, limit) })
	if err == nil && !page.Done && !limit.Close {
		s.note(page.Scanner, true)
	}
	return page, err
}

func (s *store) Next(ctx context.Context, scanner hs.Scanner, limit hs.Limit) (hs.Page, error) {
	page, err := call(s, "Next", func() (hs.Page, error) { return s.Store.Next(ctx, scanner, limit) })
	if err == nil && (page.Done || limit.Close) {
		s.note(scanner, false)
	}
	return page, err
}

func (s *store) CloseScanner(ctx context.Context, scanner hs.Scanner) error {
	s.note(scanner, false) // if the call fails, the lease ends it
	_, err := call(s, "CloseScanner", func() (any, error) { return nil, s.Store.CloseScanner(ctx, scanner) })
	return err
}

func (s *store) Get(ctx context.Context, region hs.Region, scan hs.Scan, keys [][]byte) (page hs.Page, answered int, err error) {
	page, err = call(s, "Get", func() (page hs.Page, err error) {
		page, answered, err = s.Store.Get(ctx, region, scan, keys)
		return page, err
	})
	return page, answered, err
}

func (s *store) Check(ctx context.Context, table hs.TableName) error {
	_, err := call(s, "Check", func() (any, error) { return nil, s.Store.Check(ctx, table) })
	return err
}

func (s *store) Namespaces(ctx context.Context) ([]string, error) {
	return call(s, "Namespaces", func() ([]string, error) { return s.Store.Namespaces(ctx) })
}

func (s *store) Tables(ctx context.Context) ([]hs.TableName, error) {
	return call(s, "Tables", func() ([]hs.TableName, error) { return s.Store.Tables(ctx) })
}

func (s *store) Regions(ctx context.Context, table hs.TableName) ([]hs.Region, error) {
	return call(s, "Regions", func() ([]hs.Region, error) { return s.Store.Regions(ctx, table) })
}

func (s *store) Describe(ctx context.Context, table hs.TableName) (hs.Descriptor, error) {
	return call(s, "Describe", func() (hs.Descriptor, error) { return s.Store.Describe(ctx, table) })
}

func (s *store) Submit(ctx context.Context, change hs.Change) (uint64, error) {
	return call(s, "Submit", func() (uint64, error) { return s.Store.Submit(ctx, change) })
}

func (s *store) Finished(ctx context.Context, procedure uint64) (bool, error) {
	return call(s, "Finished", func() (bool, error) { return s.Store.Finished(ctx, procedure) })
}

func (s *store) Mutate(ctx context.Context, server string, writes []hs.Write) ([]hs.Outcome, error) {
	return call(s, "Mutate", func() ([]hs.Outcome, error) { return s.Store.Mutate(ctx, server, writes) })
}

func (s *store) Incarnations(ctx context.Context, table hs.TableName, regions []hs.Region) (map[string]hs.Incarnation, error) {
	return call(s, "Incarnations", func() (map[string]hs.Incarnation, error) { return s.Store.Incarnations(ctx, table, regions) })
}

func (s *store) ReadPoint(ctx context.Context, region hs.Region) (uint64, error) {
	return call(s, "ReadPoint", func() (uint64, error) { return s.Store.ReadPoint(ctx, region) })
}

func (s *store) Coprocessors(ctx context.Context) ([]string, error) {
	return call(s, "Coprocessors", func() ([]string, error) { return s.Store.Coprocessors(ctx) })
}

func (s *store) Sizes(ctx context.Context, table hs.TableName, server string) (map[string]int64, error) {
	return call(s, "Sizes", func() (map[string]int64, error) { return s.Store.Sizes(ctx, table, server) })
}
