package account

import (
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/subtle"
)

const rounds = 100_000

// Password holds what it takes to check a password, and never the password.
type Password struct {
	// Hash is PBKDF2 with SHA-256. It serves caching_sha2_password, by which a client sends the password itself.
	Hash   []byte `json:"pbkdf2"`
	Salt   string `json:"salt"`
	Rounds int    `json:"rounds"`
	// Native is SHA-1 twice over: mysql_native_password can check against nothing else. Without it, that method is off.
	Native []byte `json:"native,omitempty"`
}

// NewPassword hashes a password.
func NewPassword(text string, native bool) (p Password, err error) {
	p = Password{Salt: rand.Text(), Rounds: rounds}
	if native {
		p.Native = NativeDigest(text)
	}
	p.Hash, err = p.derive(text)
	return p, err
}

// NativeDigest returns the form of a password that mysql_native_password checks against.
func NativeDigest(text string) []byte {
	once := sha1.Sum([]byte(text))
	twice := sha1.Sum(once[:])
	return twice[:]
}

// Matches reports whether text is the password. The zero Password matches nothing, and takes as long to say so.
func (p Password) Matches(text string) bool {
	if p.Rounds == 0 {
		p.Rounds = rounds
	}
	hash, err := p.derive(text)
	return err == nil && subtle.ConstantTimeCompare(hash, p.Hash) == 1
}

func (p Password) derive(text string) ([]byte, error) {
	return pbkdf2.Key(sha256.New, text, []byte(p.Salt), p.Rounds, sha256.Size)
}
