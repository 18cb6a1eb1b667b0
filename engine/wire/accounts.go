package wire

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"slices"
	"strings"
	"sync"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/account"
)

const (
	nativeMethod = string(mysql.MysqlNativePassword)
	sha2Method   = string(mysql.CachingSha2Password)
)

// accounts finds accounts, and remembers what lets caching_sha2_password skip the slow hash.
type accounts struct {
	root *account.Account
	// proven holds a provenPassword under the ID of each account that has sent its password.
	proven *sync.Map
}

type provenPassword struct {
	salt   string // it changes with the password
	digest [sha256.Size]byte
}

func newAccounts(rootPassword string) accounts {
	root := *account.Root
	root.Password.Native = account.NativeDigest(rootPassword)
	a := accounts{root: &root, proven: new(sync.Map)}
	a.remember(a.root, rootPassword)
	return a
}

func (a accounts) remember(user *account.Account, password string) {
	once := sha256.Sum256([]byte(password))
	a.proven.Store(user.ID, provenPassword{user.Password.Salt, sha256.Sum256(once[:])})
}

// recognizes reports whether a reply by caching_sha2_password proves a password that is remembered.
func (a accounts) recognizes(user *account.Account, salt, reply []byte) bool {
	found, _ := a.proven.Load(user.ID)
	proven, ok := found.(provenPassword)
	return ok && proven.salt == user.Password.Salt && len(reply) == sha256.Size &&
		mysql.VerifyHashedCachingSha2Password(reply, salt, proven.digest[:])
}

// findAccount stands in for a missing account with one that no password opens, so that the two look alike.
func (s *Server) findAccount(name, host string) (*account.Account, error) {
	if name == s.accounts.root.Name {
		return s.accounts.root, nil
	}
	if s.config.FindAccount != nil {
		ctx, cancel := context.WithTimeout(s.ctx, s.config.Limits.LoginTimeout/2)
		defer cancel()
		found, err := s.config.FindAccount(ctx, name)
		if err != nil {
			s.config.Log.Error().Err(err).Msg("cannot read the accounts")
			return nil, newError(mysql.ERUnknownError, "The accounts cannot be read, so only root can log in; the gateway's log has the cause")
		}
		if found != nil && found.Admits(host) {
			return found, nil
		}
	}
	return &account.Account{Password: account.Password{Native: make([]byte, sha1.Size)}}, nil
}

// provePassword reports whether the client knows the password. It is asked for the password itself only under TLS.
func (c *conn) provePassword(user *account.Account, request *loginRequest, salt []byte) (proven bool, err error) {
	accounts := c.server.accounts
	if request.method != sha2Method || !accounts.recognizes(user, salt, request.reply) {
		method := nativeMethod
		if c.encrypted && (request.method == sha2Method || user.Password.Native == nil) {
			method = sha2Method
		}
		if err := c.settleMethod(request, method, salt); err != nil {
			return false, err
		}
	}
	switch {
	case request.method != sha2Method:
		hash := user.Password.Native
		return hash != nil && len(request.reply) == sha1.Size && mysql.VerifyHashedMysqlNativePassword(request.reply, salt, hash), nil
	case accounts.recognizes(user, salt, request.reply):
		c.write(mysql.AuthMoreDataPacket, mysql.CachingSha2FastAuth)
		return true, nil
	case !c.encrypted || len(request.reply) != sha256.Size:
		return false, nil
	}
	c.write(mysql.AuthMoreDataPacket, mysql.CachingSha2FullAuth)
	sent, err := c.exchange()
	password := strings.TrimSuffix(string(sent), "\x00")
	if err != nil || !user.Password.Matches(password) {
		return false, err
	}
	accounts.remember(user, password)
	return true, nil
}

// settleMethod asks again if the client chose another method, or held back its reply
// because its method is not the greeting's.
func (c *conn) settleMethod(request *loginRequest, method string, salt []byte) (err error) {
	if request.method == method && len(request.reply) > 0 || !c.can(mysql.CapabilityClientPluginAuth) {
		return nil
	}
	request.method = method
	c.write(slices.Concat([]byte{mysql.AuthSwitchRequestPacket}, []byte(method+"\x00"), salt, []byte{0})...)
	request.reply, err = c.exchange()
	return err
}
