package wire

import (
	"cmp"
	"time"

	"github.com/dolthub/vitess/go/mysql"
)

const (
	comStatistics = 0x09
	comChangeUser = 0x11
)

// changeUser answers COM_CHANGE_USER, with which pools reset a connection. It is a new login,
// under the same limits, and reports whether that succeeded.
func (c *conn) changeUser(body *decoder) bool {
	request := loginRequest{user: body.terminated(), method: nativeMethod}
	body.sized() // a reply to the old salt; the client is asked again with a new one
	request.database = body.terminated()
	if collation := body.uint(2); !body.short {
		c.peer.CharacterSet, request.method = uint8(collation), cmp.Or(body.terminated(), nativeMethod)
	}
	err := c.guard(func() error {
		return c.throttled(func() error {
			_ = c.socket.SetDeadline(time.Now().Add(c.server.config.Limits.LoginTimeout))
			salt, err := mysql.NewSalt()
			if err != nil {
				return err
			}
			return c.admit(request, salt)
		})
	})
	if err != nil {
		c.refuse(err)
		return false
	}
	c.writeOK(okPacket{})
	return true
}
