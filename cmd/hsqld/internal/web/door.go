package web

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
)

// Door is the gateway's MySQL listener. A connection made by its Dial seems to come from the
// browser, so that host-based rights and the limit on failed logins hold for the page.
type Door struct {
	net.Listener
	address string

	mu       sync.Mutex         // held while dialing, so that Accept cannot miss a visitor
	expected map[string]visitor // by the address that they dial from
}

type visitor struct {
	browser netip.Addr
	seen    chan struct{}
}

// NewDoor wraps a listener that this machine reaches at address.
func NewDoor(listener net.Listener, address string) *Door {
	return &Door{Listener: listener, address: address, expected: map[string]visitor{}}
}

// Dial returns a connection only once Accept has given it the browser's address.
func (d *Door) Dial(ctx context.Context, browser netip.Addr) (net.Conn, error) {
	v := visitor{browser, make(chan struct{})}
	d.mu.Lock()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", d.address)
	if err == nil {
		d.expected[conn.LocalAddr().String()] = v
	}
	d.mu.Unlock()
	if err != nil {
		return nil, err
	}
	select {
	case <-v.seen:
		return conn, nil
	case <-ctx.Done():
		d.claim(conn.LocalAddr())
		return nil, errors.Join(ctx.Err(), conn.Close())
	}
}

func (d *Door) Accept() (net.Conn, error) {
	conn, err := d.Listener.Accept()
	if err != nil {
		return nil, err
	}
	v, ok := d.claim(conn.RemoteAddr())
	if !ok {
		return conn, nil
	}
	close(v.seen)
	return relabelled{conn, net.TCPAddrFromAddrPort(netip.AddrPortFrom(v.browser, 0))}, nil
}

func (d *Door) claim(from net.Addr) (visitor, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	v, ok := d.expected[from.String()]
	delete(d.expected, from.String())
	return v, ok
}

type relabelled struct {
	net.Conn
	remote net.Addr
}

func (c relabelled) RemoteAddr() net.Addr { return c.remote }
