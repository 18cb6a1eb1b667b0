package localhbase

import (
	"context"
	"fmt"
	"os"
)

// Restartable is a server that can be killed, paused and started again. It never outlives the
// process that started it. Its methods belong in one goroutine.
type Restartable struct {
	Name      string
	Command   []string
	ReadyLine string // what it logs once it serves

	life    *process // nil before the first start and after Kill
	pastLog []byte
}

// Revive starts those of the servers that are not running, and waits until all serve.
func Revive(ctx context.Context, servers ...*Restartable) error {
	for _, s := range servers {
		if s.Running() {
			continue
		}
		s.Kill()
		scratch, err := os.MkdirTemp("", "hsqld-"+s.Name+"-")
		if err != nil {
			return err
		}
		if s.life, err = launchProcess(s.Name, scratch, s.Command); err != nil {
			os.RemoveAll(scratch)
			return err
		}
	}
	for _, s := range servers {
		if err := s.life.waitUntilLogged(ctx, s.ReadyLine); err != nil {
			return err
		}
	}
	return nil
}

// Running reports whether the server's process exists, paused or not.
func (s *Restartable) Running() bool { return s.life != nil && s.life.Err() == nil }

// Kill ends the server with SIGKILL, if it runs, and waits for that.
func (s *Restartable) Kill() {
	if s.life != nil {
		s.pastLog = s.Log()
		s.life.Stop()
		s.life = nil
	}
}

// Pause freezes a running server, as a long garbage collection would.
func (s *Restartable) Pause() { fmt.Fprintln(s.life.lifeline, "STOP") }

// Resume ends a Pause.
func (s *Restartable) Resume() { fmt.Fprintln(s.life.lifeline, "CONT") }

// Log returns what the server has logged in all its lives.
func (s *Restartable) Log() []byte {
	if s.life == nil {
		return s.pastLog
	}
	return append(s.pastLog[:len(s.pastLog):len(s.pastLog)], s.life.readLog()...)
}
