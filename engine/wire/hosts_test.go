package wire

import (
	"io"
	"net"
	"testing"
	"time"
)

func TestFailedLoginsSlowOnlyTheirHost(t *testing.T) {
	h, now := newHosts(), time.Now()
	fail := func(times int) {
		for range times {
			_, _ = h.begin("guesser", 1, now)
			h.end("guesser", true, now)
		}
	}
	try := func(host string, at time.Time) (time.Duration, error) {
		delay, err := h.begin(host, 1, at)
		if err == nil {
			h.end(host, false, at)
		}
		return delay, err
	}
	fail(freeFailures + 5)
	if delay, err := try("guesser", now); delay != time.Second || err != nil {
		t.Errorf("after 25 failures the delay is %v (%v)", delay, err)
	}
	fail(21)
	if _, err := try("guesser", now); err == nil {
		t.Error("after 46 failures the host is still let in")
	}
	for host, at := range map[string]time.Time{"other": now, "guesser": now.Add(10 * time.Second)} {
		if delay, err := try(host, at); delay != 0 || err != nil {
			t.Errorf("%s must wait %v (%v)", host, delay, err)
		}
	}
	_, _ = h.begin("other", 1, now)
	if _, err := try("other", now); err == nil {
		t.Error("a host got more logins in progress than it may have")
	}
}

// FuzzCommands sends any bytes as a command, with a statement prepared for them to name.
func FuzzCommands(f *testing.F) {
	f.Add([]byte("\x17\x01\x00\x00\x00\x00\x01\x00\x00\x00\x00\x01\x0c\x00\xfd\x00\x07\xe8\x07\x01\x02\x03\x04\x05\x01a"))
	f.Add([]byte("\x17\x01\x00\x00\x00\x00\x01\x00\x00\x00\x00\x01\x0b\x00\xf6\x00\x0c\x01\xff\xff\xff\xff"))
	f.Add([]byte("\x18\x01\x00\x00\x00\x01\x00data"))
	f.Add([]byte("\x04table\x00"))
	f.Fuzz(func(t *testing.T, command []byte) {
		if len(command) == 0 || command[0] == 3 { // SQL text is the parser's to check, and may sleep
			return
		}
		var server *Server
		fixture := start(t, func(s *Server) { server = s })
		near, far := net.Pipe()
		defer near.Close()
		go func() { _, _ = io.Copy(io.Discard, far) }()
		c := newConn(server, 1, near)
		server.engine.ProcessList.AddConnection(1, "pipe")
		fixture.check(c.openSession(defaultDatabase))
		fixture.check(c.prepare("SELECT ?, ?"))
		_ = c.dispatch(command[0], &decoder{rest: command[1:]}) // any error will do, but no panic
	})
}
