package wire

import (
	"cmp"
	"time"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/internal/usage"
)

// Limits bound what clients may take. A zero field takes its default.
type Limits struct {
	Connections  int           // logged in at once; default 1000
	LoginTimeout time.Duration // for the whole handshake; default 10 s
	IdleTimeout  time.Duration // each session's first wait_timeout; default 8 h
	StallTimeout time.Duration // for a client that has stopped reading its result; default 1 h
	Memory       *usage.Pool   // nil for no bound
}

func (l Limits) withDefaults() Limits {
	l.Connections = cmp.Or(l.Connections, 1000)
	l.LoginTimeout = cmp.Or(l.LoginTimeout, 10*time.Second)
	l.IdleTimeout = cmp.Or(l.IdleTimeout, 8*time.Hour)
	l.StallTimeout = cmp.Or(l.StallTimeout, time.Hour)
	return l
}

// seat counts a client that has logged in. As in MySQL, one more seat is kept for root.
func (c *conn) seat() error {
	s := c.server
	limit := s.config.Limits.Connections
	if c.peer.User == "root" {
		limit++
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.seated) >= limit {
		return newError(mysql.ERConCount, "Too many connections: the gateway has its --max-connections of %d; close some, or raise that setting",
			s.config.Limits.Connections)
	}
	s.seated[c.peer.ConnectionID] = c
	return nil
}

func (c *conn) unseat() {
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	delete(c.server.seated, c.peer.ConnectionID)
}

// Connections returns how many clients are logged in.
func (s *Server) Connections() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.seated)
}

// nextCommand waits for a command, for as long as the session's wait_timeout allows.
func (c *conn) nextCommand() ([]byte, error) {
	c.statementMemory.Release()
	_ = c.prepared.charge(0, 0) // it can only have shrunk
	if c.state.Store(betweenCommands); c.server.draining.Load() {
		return nil, errShuttingDown
	}
	seconds, _ := c.variable("wait_timeout").(int64)
	_ = c.socket.SetReadDeadline(time.Now().Add(time.Duration(max(seconds, 1)) * time.Second))
	if _, err := c.in.Peek(1); err != nil {
		return nil, err
	}
	if !c.state.CompareAndSwap(betweenCommands, inCommand) {
		return nil, errShuttingDown
	}
	packet, err := c.read(maxCommandBytes)
	_ = c.socket.SetReadDeadline(time.Time{})
	return packet, err
}
