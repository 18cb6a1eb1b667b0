package main

import (
	"cmp"
	"errors"
	"fmt"
	"net"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/errno"
)

const (
	defaultListen = "127.0.0.1:3306"
	defaultHTTP   = "127.0.0.1:8080"
)

// endpoint is an address to listen on, and the flag that sets it.
type endpoint struct {
	flag     string
	given    string // empty if the user chose none
	standard string
}

// listen opens the endpoint. With anyFreePort, a free port stands in for a busy standard
// one, but never for one that the user asked for.
func (e endpoint) listen(anyFreePort bool) (net.Listener, error) {
	address := cmp.Or(e.given, e.standard)
	listener, err := net.Listen("tcp", address)
	switch busy := errors.Is(err, errno.AddressInUse); {
	case err == nil:
		return listener, nil
	case busy && anyFreePort && e.given == "":
		host, _, _ := net.SplitHostPort(address)
		return net.Listen("tcp", net.JoinHostPort(host, "0"))
	case busy:
		return nil, fmt.Errorf("%s is already in use: stop the program that has it, or choose another address with %s", address, e.flag)
	}
	return nil, fmt.Errorf("%w: give %s a HOST:PORT of this machine, such as %s", err, e.flag, e.standard)
}

// reachable is the host and port by which a client on this machine reaches a listener.
func reachable(listener net.Listener) (host string, port int) {
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return "127.0.0.1", address.Port
	}
	return address.IP.String(), address.Port
}
