// Package wire is the MySQL listener: logins, TLS, limits, result encoding, column
// metadata and error codes. It runs statements on any go-mysql-server engine and knows
// nothing of HBase.
//
// It promises that no client gets in without a password, that a result streams in flat
// memory and ends either whole or with an error packet, and that a panic fails only its
// own statement. Limits on what SQL text may hold belong to the engine's parser, which
// sees every statement before anything else does.
//
// The package speaks the protocol itself because the listener in vitess cannot keep those
// promises: it hangs up on an error in mid-result, reads commands of any size, and parses
// prepared statements before a handler can check them.
package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/rs/zerolog"

	"github.com/hsqld/hsqld/catalog/account"
)

// acceptPause gives a process that is out of file descriptors time to free some.
const acceptPause = 100 * time.Millisecond

// Config holds a Server's settings.
type Config struct {
	// RootPassword must not be empty.
	RootPassword string
	// FindAccount returns the account of a user other than root, or nil. Without it only root can log in.
	FindAccount func(ctx context.Context, name string) (*account.Account, error)
	// NewSession makes the session of a client that has logged in. The connection's ClientData is the account's ID.
	NewSession server.SessionBuilder
	// Repair, if not nil, is told why a statement could not be planned. It returns nil if it has
	// removed the cause, and the statement is then tried again; or else the error for the client.
	Repair func(*sql.Context, error) error
	// Shortcut, if not nil, may return the finished plan of a query, and so spare it the engine's planning.
	Shortcut func(*sql.Context, sqlparser.Statement, map[string]sqlparser.Expr) (sql.Node, error)
	// Certificate is offered for TLS. If it is nil, a self-signed one is generated.
	Certificate *tls.Certificate
	// AllowPlaintext lets clients that are not on loopback log in without TLS.
	AllowPlaintext bool
	// Release is hsqld's own version, shown in @@version_comment.
	Release string
	Limits  Limits
	// Observe, if not nil, is told of every statement, on its connection's goroutine.
	Observe func(Report)
	Log     zerolog.Logger
}

// Server serves one engine on one listener.
type Server struct {
	engine   *sqle.Engine
	listener net.Listener
	config   Config
	tls      *tls.Config
	accounts accounts

	ctx       context.Context // ends when the server closes
	cancel    context.CancelFunc
	lastPid   atomic.Uint64
	running   sync.WaitGroup
	draining  atomic.Bool
	hosts     *hosts
	processes *processList

	mu     sync.Mutex
	conns  map[uint32]net.Conn
	seated map[uint32]*conn // those that have logged in
	lastID uint32
}

// New returns a server that owns listener.
func New(e *sqle.Engine, listener net.Listener, config Config) (*Server, error) {
	if config.RootPassword == "" {
		return nil, errors.New("root's password must not be empty")
	}
	tlsConfig, err := newTLSConfig(config.Certificate)
	if err != nil {
		return nil, fmt.Errorf("generating a TLS certificate: %w", err)
	}
	if err := publishIdentity(config.Release, listener.Addr()); err != nil {
		return nil, err
	}
	forwardLogrus(config.Log)
	ctx, cancel := context.WithCancel(context.Background())
	config.Limits = config.Limits.withDefaults()
	s := &Server{
		engine:   e,
		listener: listener,
		config:   config,
		tls:      tlsConfig,
		accounts: newAccounts(config.RootPassword),
		ctx:      ctx,
		cancel:   cancel,
		conns:    map[uint32]net.Conn{},
		seated:   map[uint32]*conn{},
		hosts:    newHosts(),
	}
	s.processes = &processList{e.ProcessList, s}
	return s, nil
}

// Serve accepts clients until Drain or Close, and then returns nil.
func (s *Server) Serve() error {
	for {
		socket, err := s.listener.Accept()
		switch {
		case err == nil:
			s.start(socket)
		case s.ctx.Err() != nil, s.draining.Load():
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default:
			s.config.Log.Warn().Err(err).Msg("cannot accept a connection")
			time.Sleep(acceptPause)
		}
	}
}

// Close stops listening, cancels running statements, hangs up on every client and waits
// for their sessions to end. It may be called more than once.
func (s *Server) Close() error {
	s.mu.Lock()
	s.cancel()
	for _, socket := range s.conns {
		_ = socket.Close()
	}
	s.mu.Unlock()
	err := s.listener.Close()
	s.running.Wait()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

func (s *Server) start(socket net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil || s.draining.Load() {
		_ = socket.Close()
		return
	}
	for s.lastID++; s.lastID == 0 || s.conns[s.lastID] != nil; {
		s.lastID++
	}
	id := s.lastID
	s.conns[id] = socket
	s.running.Go(func() {
		newConn(s, id, socket).serve()
		_ = s.hangUp(id)
	})
}

// hangUp closes a client's socket, if it is still open. KILL CONNECTION calls it too.
func (s *Server) hangUp(id uint32) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if socket := s.conns[id]; socket != nil {
		_ = socket.Close()
		delete(s.conns, id)
	}
	return nil
}
