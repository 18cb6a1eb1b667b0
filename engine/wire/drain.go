package wire

import (
	"context"
	"errors"
)

// What a connection is doing.
const (
	inCommand int32 = iota // or logging in
	betweenCommands
	dismissed
)

var errShuttingDown = errors.New("the server is shutting down")

// Drain stops listening, and hangs up on each client once its command has been answered.
// It returns when none is left, or else with ctx's error. Close must still be called.
func (s *Server) Drain(ctx context.Context) error {
	s.mu.Lock()
	s.draining.Store(true)
	_ = s.listener.Close()
	for id, socket := range s.conns {
		if c := s.seated[id]; c == nil || c.state.CompareAndSwap(betweenCommands, dismissed) {
			_ = socket.Close()
		}
	}
	s.mu.Unlock()
	gone := make(chan struct{})
	go func() {
		s.running.Wait()
		close(gone)
	}()
	select {
	case <-gone:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
