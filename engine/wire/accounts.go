package wire

import (
	"crypto/sha1"
	"crypto/sha256"

	"github.com/dolthub/go-mysql-server/sql/mysql_db"
	"github.com/dolthub/vitess/go/mysql"
)

const (
	rootUser     = "root"
	nativeMethod = string(mysql.MysqlNativePassword)
	sha2Method   = string(mysql.CachingSha2Password)
)

// accounts checks passwords. Who exists and what they may do is in the engine's MySQLDb,
// which keeps each password in the form that mysql_native_password needs.
type accounts struct {
	db *mysql_db.MySQLDb
	// sha2 gives the form that caching_sha2_password needs, keyed by the native form, so
	// that a changed password stops working by both methods at once.
	sha2 map[string][]byte
}

func newAccounts(db *mysql_db.MySQLDb, rootPassword string) accounts {
	editor := db.Editor()
	defer editor.Close()
	// Any earlier root goes, since go-mysql-server's own has no password.
	for _, user := range editor.GetUsersByUsername(rootUser) {
		editor.RemoveUser(mysql_db.UserPrimaryKey{Host: user.Host, User: user.User})
	}
	db.AddEphemeralSuperUser(editor, rootUser, "%", rootPassword)

	root, _ := editor.GetUser(mysql_db.UserPrimaryKey{Host: "%", User: rootUser})
	once := sha256.Sum256([]byte(rootPassword))
	twice := sha256.Sum256(once[:])
	return accounts{db: db, sha2: map[string][]byte{root.AuthString: twice[:]}}
}

// verify reports whether reply proves, by method, that the client knows the password.
// Neither method sends the password itself, so both are safe without TLS.
func (a accounts) verify(name, host, method string, salt, reply []byte) bool {
	reader := a.db.Reader()
	defer reader.Close()
	user := a.db.GetUser(reader, name, host, false)
	if user == nil || user.Locked || user.AuthString == "" {
		return false
	}
	if method == sha2Method {
		return len(reply) == sha256.Size && mysql.VerifyHashedCachingSha2Password(reply, salt, a.sha2[user.AuthString])
	}
	hash, err := mysql.DecodeMysqlNativePasswordHex(user.AuthString)
	return err == nil && len(reply) == sha1.Size && mysql.VerifyHashedMysqlNativePassword(reply, salt, hash)
}
