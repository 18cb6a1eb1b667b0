package wire

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
)

// statusNoBackslashEscapes tells drivers that fill in parameters themselves how to quote.
const statusNoBackslashEscapes = 0x0200

// okPacket is the answer to a command that has no result set.
type okPacket struct {
	types.OkResult
	more bool
}

func (c *conn) writeOK(ok okPacket) { c.writeOKAs(mysql.OKPacket, ok) }

func (c *conn) writeOKAs(header byte, ok okPacket) {
	c.begin()
	c.out = append(c.out, header)
	c.out = appendLength(c.out, ok.RowsAffected)
	c.out = appendLength(c.out, ok.InsertID)
	c.out = appendUint(c.out, c.status(ok.more), 2)
	c.out = appendUint(c.out, uint64(c.session.WarningCount()), 2)
	if ok.Info != nil {
		c.out = appendSized(c.out, ok.Info.String())
	}
	c.end()
}

// writeEnd closes a result set.
func (c *conn) writeEnd(more bool) {
	if c.can(mysql.CapabilityClientDeprecateEOF) {
		c.writeOKAs(mysql.EOFPacket, okPacket{more: more})
		return
	}
	c.begin()
	c.out = append(c.out, mysql.EOFPacket)
	c.out = appendUint(c.out, uint64(c.session.WarningCount()), 2)
	c.out = appendUint(c.out, c.status(more), 2)
	c.end()
}

func (c *conn) writeError(err error) {
	failure := c.clientError(err)
	c.begin()
	c.out = append(c.out, mysql.ErrPacket)
	c.out = appendUint(c.out, uint64(failure.Num), 2)
	c.out = append(c.out, "#"+failure.State+failure.Message...)
	c.end()
}

func (c *conn) writeColumnCount(count int) {
	c.begin()
	c.out = appendLength(c.out, uint64(count))
	c.end()
}

func (c *conn) writeColumns(columns []column) {
	for i := range columns {
		c.begin()
		c.out = columns[i].appendDefinition(c.out)
		c.end()
	}
	if len(columns) > 0 && !c.can(mysql.CapabilityClientDeprecateEOF) {
		c.writeEnd(false)
	}
}

func (c *conn) status(more bool) (flags uint64) {
	if more {
		flags |= mysql.ServerMoreResultsExists
	}
	if c.variable("autocommit") != int8(0) {
		flags |= mysql.ServerStatusAutocommit
	}
	if c.session.GetTransaction() != nil && (flags&mysql.ServerStatusAutocommit == 0 || c.session.GetIgnoreAutoCommit()) {
		flags |= mysql.ServerInTransaction
	}
	if mode, _ := c.variable("sql_mode").(string); strings.Contains(mode, "NO_BACKSLASH_ESCAPES") {
		flags |= statusNoBackslashEscapes
	}
	return flags
}
