package wire

import (
	"errors"
	"fmt"
	"net"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/rs/zerolog"

	"github.com/hsqld/hsqld/internal/usage"
)

// maxCommandBytes bounds one command. It is MySQL's default max_allowed_packet.
const maxCommandBytes = 64 << 20

var (
	errCommandTooLarge = newError(mysql.ERNetPacketTooLarge,
		"Got a packet bigger than 'max_allowed_packet' (%d) bytes: split the statement", maxCommandBytes)
	errMalformed = newError(1835, "Malformed communication packet")
	errInternal  = newError(1815, "Internal error: this statement hit a bug in hsqld; the gateway's log has the details")
)

// started is when the process began, near enough.
var started = time.Now()

// conn is one client. One goroutine reads its commands, runs them and writes the answers.
type conn struct {
	packets
	server    *Server
	log       zerolog.Logger
	peer      *mysql.Conn // describes the client to Config.NewSession; never read or written
	encrypted bool
	session   sql.Session
	idle      *sql.Context // the session outside any statement
	prepared  preparedSet
	departure departureWatch

	state           atomic.Int32
	running         atomic.Pointer[usage.Account] // of the statement
	memory          *usage.Account                // of the connection itself
	statementMemory usage.Hold                    // the command's syntax tree and plan
}

func newConn(s *Server, id uint32, socket net.Conn) *conn {
	c := &conn{
		server: s,
		log:    s.config.Log.With().Uint32("connection", id).Logger(),
		peer:   &mysql.Conn{Conn: socket, ConnectionID: id},
	}
	c.memory = s.config.Limits.Memory.Open()
	c.inMemory, c.statementMemory = c.memory.Buffer(), c.memory.Buffer()
	c.attach(socket)
	return c
}

func (c *conn) can(capability uint32) bool { return c.peer.Capabilities&capability != 0 }

func (c *conn) serve() {
	defer c.memory.Close()
	defer c.unseat()
	processes := c.server.engine.ProcessList
	processes.AddConnection(c.peer.ConnectionID, c.socket.RemoteAddr().String())
	defer processes.RemoveConnection(c.peer.ConnectionID)
	defer func() { _ = c.guard(c.closeSession) }()
	sql.StatusVariables.IncrementGlobal("Connections", 1)

	if err := c.guard(c.enter); err != nil {
		c.refuse(err)
		return
	}
	c.writeOK(okPacket{})
	for c.flush() == nil {
		c.shrink()
		if !c.serveCommand() {
			return
		}
	}
}

func (c *conn) refuse(err error) {
	sql.StatusVariables.IncrementGlobal("Aborted_connects", 1)
	if refusal, ok := errors.AsType[*mysql.SQLError](err); ok {
		c.log.Warn().Stringer("client", c.socket.RemoteAddr()).Int("code", refusal.Num).Msg("login refused")
	}
	c.writeError(err)
	_ = c.flush()
}

// serveCommand answers the next command, and reports whether the client is still there.
func (c *conn) serveCommand() bool {
	packet, err := c.nextCommand()
	switch {
	case errors.Is(err, errTooLarge):
		err = errCommandTooLarge
	case isOutOfMemory(err):
	case err != nil:
		return false
	case len(packet) == 0:
		err = errMalformed
	case packet[0] == mysql.ComQuit:
		return false
	case packet[0] == comChangeUser:
		return c.changeUser(&decoder{rest: packet[1:]})
	default:
		err = c.guard(func() error { return c.dispatch(packet[0], &decoder{rest: packet[1:]}) })
	}
	if err != nil {
		c.writeError(err)
	}
	return true
}

func (c *conn) dispatch(command byte, body *decoder) error {
	switch command {
	case mysql.ComQuery:
		return c.query(string(body.rest))
	case mysql.ComPrepare:
		return c.prepare(string(body.rest))
	case mysql.ComStmtExecute:
		return c.execute(body)
	case mysql.ComStmtSendLongData:
		c.prepared.addLongData(body)
		return nil
	case mysql.ComStmtClose:
		c.prepared.remove(uint32(body.uint(4)))
		return nil
	case mysql.ComStmtReset:
		return c.acknowledge(c.prepared.reset(body))
	case mysql.ComPing:
		return c.acknowledge(nil)
	case comStatistics:
		c.write(fmt.Appendf(nil, "Uptime: %.0f  Threads: %d", time.Since(started).Seconds(), len(c.server.engine.ProcessList.Processes()))...)
		return nil
	case mysql.ComInitDB:
		return c.acknowledge(c.useDatabase(string(body.rest)))
	case mysql.ComResetConnection:
		return c.acknowledge(c.openSession(c.session.GetCurrentDatabase()))
	case mysql.ComFieldList:
		return c.listFields(body.terminated())
	case mysql.ComSetOption:
		c.allowMultiStatements(body.uint(2) == 0)
		return nil
	}
	return newError(mysql.ERUnknownComError, "Unknown command: hsqld does not support protocol command %d", command)
}

func (c *conn) acknowledge(err error) error {
	if err == nil {
		c.writeOK(okPacket{})
	}
	return err
}

func (c *conn) allowMultiStatements(allow bool) {
	c.peer.Capabilities &^= mysql.CapabilityClientMultiStatements
	if allow {
		c.peer.Capabilities |= mysql.CapabilityClientMultiStatements
	}
	c.writeEnd(false)
}

// guard turns a panic in work into an error. The stack goes to the log alone.
func (c *conn) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			c.logPanic(cause, string(debug.Stack()))
			err = errInternal
		}
	}()
	return work()
}
