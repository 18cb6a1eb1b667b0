package wire

import (
	"context"
	"errors"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/internal/usage"
)

// openSession gives the client a fresh session in place of any that it had. The database is
// not looked up, so a login works while the engine's storage is down.
func (c *conn) openSession(database string) error {
	s := c.server
	session, err := s.config.NewSession(usage.With(s.ctx, c.memory), c.peer, s.listener.Addr().String())
	if err != nil {
		return err
	}
	closeErr := c.closeSession()
	session.SetConnectionId(c.peer.ConnectionID)
	session.SetCurrentDatabase(database)
	c.prepared.memory.Release()
	c.session, c.prepared = session, preparedSet{lastID: c.prepared.lastID, memory: c.memory.Buffer()}
	c.idle = c.newContext(s.ctx, "")
	s.engine.ProcessList.ConnectionReady(session)
	if closeErr != nil {
		return closeErr
	}
	if err := session.SetSessionVariable(c.idle, "wait_timeout", int64(s.config.Limits.IdleTimeout.Seconds())); err != nil {
		return err
	}
	return adoptCharset(c.idle, c.peer.CharacterSet)
}

func (c *conn) closeSession() error {
	if c.session == nil {
		return nil
	}
	e, ctx := c.server.engine, c.newContext(context.Background(), "")
	defer sql.SessionEnd(c.session)
	defer e.CloseSession(c.peer.ConnectionID)
	_, err := e.LS.ReleaseAll(ctx)
	return errors.Join(err, e.Analyzer.Catalog.UnlockTables(ctx, c.peer.ConnectionID))
}

func (c *conn) newContext(parent context.Context, query string) *sql.Context {
	s := c.server
	return sql.NewContext(parent,
		sql.WithSession(c.session),
		sql.WithPid(s.lastPid.Add(1)),
		sql.WithQuery(query),
		sql.WithMemoryManager(sql.NewMemoryManager(nil)), // a shared one would keep the caches that a failure leaves open
		sql.WithProcessList(s.processes),
		sql.WithServices(sql.Services{KillConnection: s.hangUp, LoadInfile: c.requestFile}),
	)
}

// run does work as one entry of the process list, under a context that KILL, the client's
// departure and the server's Close all cancel.
func (c *conn) run(query string, work func(*sql.Context) error) error {
	account, start := c.server.config.Limits.Memory.Open(), time.Now()
	c.running.Store(account)
	var outcome error = errInternal // unless work returns
	defer func() {
		account.Close()
		c.report(query, time.Since(start), account, outcome)
	}()
	outcome = c.runListed(usage.With(c.server.ctx, account), query, work)
	return outcome
}

func (c *conn) runListed(parent context.Context, query string, work func(*sql.Context) error) error {
	parent, cancel := context.WithCancel(parent)
	defer cancel()
	c.departure.start(&c.packets, cancel)
	defer c.departure.stop()

	processes := c.server.engine.ProcessList
	ctx, err := processes.BeginQuery(c.newContext(parent, query), query)
	if err != nil {
		return err
	}
	defer processes.EndQuery(ctx)
	if err := sql.SessionCommandBegin(c.session); err != nil {
		return err
	}
	defer sql.SessionCommandEnd(c.session)
	return work(ctx)
}

func (c *conn) useDatabase(name string) error {
	defer c.server.engine.ProcessList.ConnectionReady(c.session)
	return c.run("", func(ctx *sql.Context) error {
		db, err := c.server.engine.Analyzer.Catalog.Database(ctx, name)
		if err != nil {
			return interruption(ctx, err)
		}
		c.session.SetCurrentDatabase(name)
		return c.session.UseDatabase(ctx, db)
	})
}

// variable returns the session's value of a system variable that is known to exist.
func (c *conn) variable(name string) any {
	value, _ := c.session.GetSessionVariable(c.idle, name)
	return value
}
