package wire

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/internal/usage"
)

// Report tells Config.Observe of a statement that has ended, or has been prepared.
// Text and Err may hold passwords and data.
type Report struct {
	Connection     uint32
	User, Database string
	Text           string
	Elapsed        time.Duration
	Err            error
	Code           int // MySQL's, or 0
	RowsRead       int64
	PeakBytes      int64
}

// report tells of a statement. One that was refused before it ran has no account.
func (c *conn) report(text string, elapsed time.Duration, account *usage.Account, err error) {
	observe := c.server.config.Observe
	if observe == nil {
		return
	}
	r := Report{
		Connection: c.peer.ConnectionID, User: c.peer.User, Database: c.session.GetCurrentDatabase(),
		Text: text, Elapsed: elapsed, Err: err,
	}
	if err != nil {
		r.Code = withCode(sql.UnwrapError(err)).Num
	}
	if account != nil {
		r.RowsRead, r.PeakBytes = account.Rows.Load(), account.Peak()
	}
	observe(r)
}

// processList is the engine's, with the progress of statements.
type processList struct {
	sql.ProcessList
	server *Server
}

// Progress says how far a connection's statement has come.
func (p *processList) Progress(connection uint32) string {
	p.server.mu.Lock()
	defer p.server.mu.Unlock()
	if c := p.server.seated[connection]; c != nil {
		return c.running.Load().Progress()
	}
	return ""
}
