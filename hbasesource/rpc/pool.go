// Package rpc makes calls to HBase's region servers and master, over one multiplexed connection to
// each. Every call has a deadline and is sent at most once. What to send again is for others to say.
// A connection has the TLS and Kerberos that were asked for, or is refused.
package rpc

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"
	"google.golang.org/protobuf/proto"
)

// The services that a connection can be bound to.
const (
	ClientService = "ClientService"
	AdminService  = "AdminService"
	MasterService = "MasterService"

	RegistryService = "ClientMetaService"
)

const connectTimeout = 3 * time.Second

// ErrNotSent marks a call that cannot have reached the server.
var ErrNotSent = errors.New("no connection")

// DialFunc opens a stream to a server.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Config says how to connect.
type Config struct {
	User    string        // the name given under simple authentication
	Timeout time.Duration // of each call
	Dial    DialFunc      // nil means plain TCP
	Security
}

// Endpoint is one service of one server.
type Endpoint struct{ Address, Service string }

// Pool connects to endpoints as they are called. It is safe for concurrent use.
type Pool struct {
	config Config
	life   context.Context
	end    context.CancelFunc
	dials  singleflight.Group

	mu    sync.Mutex
	conns map[Endpoint]*conn
}

// NewPool returns a pool with no connections.
func NewPool(config Config) *Pool {
	if config.Dial == nil {
		config.Dial = new(net.Dialer).DialContext
	}
	life, end := context.WithCancel(context.Background())
	return &Pool{config: config, life: life, end: end, conns: map[Endpoint]*conn{}}
}

// Call sends a request and its cell block, and waits for the response, which the caller releases.
// The error is a *RemoteError, or IsRefusal, or wraps ErrNotSent, or else leaves open what the server did.
func (p *Pool) Call(ctx context.Context, to Endpoint, method string, request proto.Message, cells []byte) (*Response, error) {
	c, err := p.connection(ctx, to)
	if IsRefusal(err) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	response, err := c.call(ctx, method, request, cells)
	if err != nil && c.replies.Load() == 0 { // some refusals come only after the client's part of the handshake
		err = p.explainSilence(ctx, to, explainTLS(to, err))
	}
	return response, err
}

// Protection says in words how the open connection to an endpoint is protected.
func (p *Pool) Protection(to Endpoint) string {
	c := p.existing(to)
	if c == nil {
		return "not connected"
	}
	words := "simple authentication"
	if stream, ok := c.stream.(*saslStream); ok {
		words = "Kerberos with " + stream.session.Level.String()
	}
	if p.config.TLS != nil {
		words += " over TLS"
	}
	return words
}

func (p *Pool) connection(ctx context.Context, to Endpoint) (*conn, error) {
	if c := p.existing(to); c != nil {
		return c, nil
	}
	select {
	case result := <-p.dials.DoChan(to.Service+" "+to.Address, func() (any, error) { return p.connect(to) }):
		c, _ := result.Val.(*conn)
		return c, result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pool) existing(to Endpoint) *conn {
	p.mu.Lock()
	defer p.mu.Unlock()
	if c := p.conns[to]; c != nil && c.alive.Err() == nil {
		return c
	}
	delete(p.conns, to)
	return nil
}

func (p *Pool) connect(to Endpoint) (*conn, error) {
	if c := p.existing(to); c != nil {
		return c, nil
	}
	stream, err := p.open(to)
	if err != nil {
		return nil, err
	}
	c := newConn(p.life, stream, p.config.Timeout)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns[to] = c
	return c, nil
}

// Drop ends the connection to an endpoint, if there is one, and fails its calls in flight with cause.
func (p *Pool) Drop(to Endpoint, cause error) {
	if c := p.existing(to); c != nil {
		c.fail(cause)
	}
}

// Close ends all connections and fails the calls in flight.
func (p *Pool) Close() { p.end() }
