package wire

import (
	"errors"
	"maps"
	"net"
	"sync"
	"time"

	"github.com/dolthub/vitess/go/mysql"
)

const (
	freeFailures = 20                     // failed logins in a row that cost a host nothing
	failureCost  = 200 * time.Millisecond // each further one delays the host's next login by this
	longestDelay = 5 * time.Second        // a login that would wait longer is refused
)

// hosts keeps each client host from guessing passwords quickly, and from taking every socket with
// logins that it never finishes. What one host does never affects another.
type hosts struct {
	mu        sync.Mutex
	pending   map[string]int       // logins in progress
	paidUntil map[string]time.Time // when a host's failures will all be forgotten
	nextSweep int
}

func newHosts() *hosts { return &hosts{pending: map[string]int{}, paidUntil: map[string]time.Time{}} }

// begin returns how long a host's login must wait. Unless it fails, end must follow.
func (h *hosts) begin(host string, mostPending int, now time.Time) (delay time.Duration, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if until, ok := h.paidUntil[host]; ok {
		delay = max(until.Sub(now)-freeFailures*failureCost, 0)
	}
	switch {
	case delay > longestDelay:
		return 0, newError(1129, "Host '%s' is blocked because of many failed logins; try again in %v", host, delay.Round(time.Second))
	case h.pending[host] >= mostPending:
		return 0, newError(mysql.ERConCount, "Too many connections: host '%s' has %d logins in progress", host, mostPending)
	}
	h.pending[host]++
	return delay, nil
}

func (h *hosts) end(host string, denied bool, now time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.pending[host]--; h.pending[host] == 0 {
		delete(h.pending, host)
	}
	if !denied {
		return
	}
	if len(h.paidUntil) > h.nextSweep {
		maps.DeleteFunc(h.paidUntil, func(_ string, until time.Time) bool { return until.Before(now) })
		h.nextSweep = 2 * len(h.paidUntil)
	}
	if h.paidUntil[host].Before(now) {
		h.paidUntil[host] = now
	}
	h.paidUntil[host] = h.paidUntil[host].Add(failureCost)
}

// enter logs the client in, within the limits on its host and on connections.
func (c *conn) enter() error {
	if err := c.throttled(c.login); err != nil {
		return err
	}
	c.stallTimeout = c.server.config.Limits.StallTimeout
	return c.seat()
}

// throttled runs a login within the limits on its host.
func (c *conn) throttled(login func() error) (err error) {
	const leastPending = 128
	s := c.server
	host, _, _ := net.SplitHostPort(c.socket.RemoteAddr().String())
	delay, err := s.hosts.begin(host, max(s.config.Limits.Connections, leastPending), time.Now())
	if err != nil {
		return err
	}
	defer func() {
		refusal, refused := errors.AsType[*mysql.SQLError](err)
		s.hosts.end(host, refused && refusal.Num == mysql.ERAccessDeniedError, time.Now())
	}()
	select {
	case <-time.After(delay):
	case <-s.ctx.Done():
		return errShuttingDown
	}
	return login()
}
