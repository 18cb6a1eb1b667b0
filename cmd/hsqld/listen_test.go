package main

import (
	"net"
	"strings"
	"testing"
)

func TestOnlyABusyDefaultPortIsReplaced(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	busy := taken.Addr().String()

	free, err := endpoint{"--listen", "", busy}.listen(true)
	if err != nil {
		t.Fatal(err)
	}
	defer free.Close()
	if !strings.HasPrefix(free.Addr().String(), "127.0.0.1:") {
		t.Errorf("the stand-in listens on %s, not on loopback", free.Addr())
	}
	for given, anyFreePort := range map[string]bool{"": false, busy: true} {
		_, err := endpoint{"--listen", given, busy}.listen(anyFreePort)
		if err == nil || !strings.Contains(err.Error(), "--listen") {
			t.Errorf("given %q: got %v, want an error that names the flag", given, err)
		}
	}
}
