package wire

import (
	"errors"
	"net"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
)

const (
	maxLoginBytes   = 128 << 10
	defaultDatabase = "default"
	protocolVersion = 10

	offeredCapabilities = mysql.CapabilityClientLongPassword | mysql.CapabilityClientFoundRows |
		mysql.CapabilityClientLongFlag | mysql.CapabilityClientConnectWithDB |
		mysql.CapabilityClientProtocol41 | mysql.CapabilityClientSSL |
		mysql.CapabilityClientTransactions | mysql.CapabilityClientSecureConnection |
		mysql.CapabilityClientMultiStatements | mysql.CapabilityClientMultiResults |
		mysql.CapabilityClientPluginAuth | mysql.CapabilityClientConnAttr |
		mysql.CapabilityClientPluginAuthLenencClientData | mysql.CapabilityClientDeprecateEOF |
		mysql.CapabilityClientLocalFiles
)

var errBadHandshake = newError(1043, "Bad handshake: hsqld needs a client that speaks MySQL protocol 4.1")

// loginRequest is the client's answer to the greeting.
type loginRequest struct {
	user, database, method string
	reply                  []byte
}

// login runs the handshake and opens the session. A *mysql.SQLError is a refusal that the
// client should be told; any other error is the socket's.
func (c *conn) login() error {
	_ = c.socket.SetDeadline(time.Now().Add(c.server.config.Limits.LoginTimeout))
	salt, err := mysql.NewSalt()
	if err != nil {
		return err
	}
	c.writeGreeting(salt)
	request, err := c.readLoginRequest()
	if err != nil {
		return err
	}
	return c.admit(request, salt)
}

// admit checks the password and opens the session.
func (c *conn) admit(request loginRequest, salt []byte) error {
	if err := c.authenticate(request, salt); err != nil {
		return err
	}
	_ = c.socket.SetDeadline(time.Time{})
	return c.guard(func() error {
		if err := c.openSession(defaultDatabase); err != nil {
			return err
		}
		if request.database == "" || request.database == defaultDatabase {
			return nil
		}
		return c.useDatabase(request.database)
	})
}

// writeGreeting names caching_sha2_password, the one method that 9.x clients always have.
func (c *conn) writeGreeting(salt []byte) {
	c.begin()
	out := c.out
	out = append(out, protocolVersion)
	out = append(out, Version+"\x00"...)
	out = appendUint(out, uint64(c.peer.ConnectionID), 4)
	out = append(append(out, salt[:8]...), 0)
	out = appendUint(out, offeredCapabilities, 2)
	out = append(out, utf8mb4Collation)
	out = appendUint(out, mysql.ServerStatusAutocommit, 2)
	out = appendUint(out, offeredCapabilities>>16, 2)
	out = append(out, byte(len(salt)+1))
	out = append(out, make([]byte, 10)...)
	out = append(append(out, salt[8:]...), 0)
	out = append(out, sha2Method+"\x00"...)
	c.out = out
	c.end()
}

// exchange sends what has been written and reads the client's next step of the login.
func (c *conn) exchange() ([]byte, error) {
	if err := c.flush(); err != nil {
		return nil, err
	}
	packet, err := c.read(maxLoginBytes)
	if errors.Is(err, errTooLarge) {
		return nil, errBadHandshake
	}
	return slices.Clone(packet), err
}

func (c *conn) readLoginRequest() (loginRequest, error) {
	packet, err := c.exchange()
	if err != nil {
		return loginRequest{}, err
	}
	d := decoder{rest: packet}
	c.peer.Capabilities = uint32(d.uint(4)) & offeredCapabilities
	if c.can(mysql.CapabilityClientSSL) && !c.encrypted {
		c.startTLS(c.server.tls)
		c.encrypted = true
		return c.readLoginRequest()
	}
	d.bytes(4) // the client's largest packet
	c.peer.CharacterSet = uint8(d.uint(1))
	d.bytes(23) // reserved
	request := loginRequest{user: d.terminated(), method: nativeMethod}
	request.reply = d.sized()
	if c.can(mysql.CapabilityClientConnectWithDB) {
		request.database = d.terminated()
	}
	if c.can(mysql.CapabilityClientPluginAuth) {
		request.method = d.terminated()
	}
	if d.short || !c.can(mysql.CapabilityClientProtocol41) {
		return loginRequest{}, errBadHandshake
	}
	return request, nil
}

func (c *conn) authenticate(request loginRequest, salt []byte) error {
	host, _, _ := net.SplitHostPort(c.socket.RemoteAddr().String())
	if !c.encrypted && !c.server.config.AllowPlaintext && !net.ParseIP(host).IsLoopback() {
		return newError(3159, "Connections from other machines must use TLS: switch it on in the client, "+
			"or start hsqld with --allow-plaintext")
	}
	user, err := c.server.findAccount(request.user, host)
	if err != nil {
		return err
	}
	if proven, err := c.provePassword(user, &request, salt); err != nil {
		return err
	} else if !proven {
		usingPassword := "NO"
		if len(request.reply) > 1 {
			usingPassword = "YES"
		}
		return newError(mysql.ERAccessDeniedError, "Access denied for user '%s'@'%s' (using password: %s)",
			request.user, host, usingPassword)
	}
	c.peer.User, c.peer.ClientData = request.user, user.ID
	c.peer.UserData = sql.MysqlConnectionUser{User: request.user, Host: host}
	return nil
}
