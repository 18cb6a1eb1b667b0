package web

import (
	"context"
	"crypto/rand"
	"database/sql"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	idleLimit          = 30 * time.Minute
	sessionLife        = 12 * time.Hour
	maxSessionsPerUser = 32
)

// session is one login of one browser.
type session struct {
	id, user string
	browser  netip.Addr
	began    time.Time
	expiry   *time.Timer
	ctx      context.Context // ends with the session
	stop     context.CancelFunc

	pool      *sql.DB
	console   console
	jobs      sync.Map                // *job by name
	brokenOff atomic.Pointer[failure] // the last download to fail part-way
}

type identity struct {
	User string `json:"user"`
}

func (s *session) describe(context.Context, nothing) (identity, error) { return identity{s.user}, nil }

// sessions holds the live sessions. Its zero value is ready for use.
type sessions struct {
	mu   sync.Mutex
	byID map[string]*session
}

// start takes over pool. It ends the user's oldest session if there are too many.
func (all *sessions) start(user string, browser netip.Addr, pool *sql.DB) *session {
	own := slices.DeleteFunc(all.list(), func(s *session) bool { return s.user != user })
	slices.SortFunc(own, func(a, b *session) int { return a.began.Compare(b.began) })
	for ; len(own) >= maxSessionsPerUser; own = own[1:] {
		all.end(own[0])
	}
	s := &session{id: rand.Text(), user: user, browser: browser, began: time.Now(), pool: pool}
	s.ctx, s.stop = context.WithCancel(context.Background())
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID == nil {
		all.byID = map[string]*session{}
	}
	all.byID[s.id], s.expiry = s, time.AfterFunc(idleLimit, func() { all.end(s) })
	return s
}

// use returns a browser's session, or nil, and puts off its expiry.
func (all *sessions) use(id string, browser netip.Addr) *session {
	all.mu.Lock()
	defer all.mu.Unlock()
	s := all.byID[id]
	if s == nil || s.browser != browser && (!s.browser.IsLoopback() || !browser.IsLoopback()) {
		return nil
	}
	s.expiry.Reset(min(idleLimit, sessionLife-time.Since(s.began)))
	return s
}

// end stops a session's statements and closes its connections. It may be called more than once.
func (all *sessions) end(s *session) {
	all.mu.Lock()
	delete(all.byID, s.id)
	s.expiry.Stop()
	all.mu.Unlock()
	s.stop()
	_ = s.pool.Close()
	s.console.close()
}

func (all *sessions) endAll() {
	for _, s := range all.list() {
		all.end(s)
	}
}

func (all *sessions) list() []*session {
	all.mu.Lock()
	defer all.mu.Unlock()
	return slices.Collect(maps.Values(all.byID))
}
