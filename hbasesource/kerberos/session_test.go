package kerberos

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/types"
)

func testKey(kind int32) types.EncryptionKey {
	size := 32
	if kind == etypeID.AES128_CTS_HMAC_SHA1_96 || kind == etypeID.AES128_CTS_HMAC_SHA256_128 {
		size = 16
	}
	return types.EncryptionKey{KeyType: kind, KeyValue: counting(size)}
}

func counting(size int) []byte {
	text := make([]byte, size)
	for i := range text {
		text[i] = byte(i*7 + 1)
	}
	return text
}

func derive(t testing.TB, kind int32) *keys {
	derived, err := deriveKeys(testKey(kind), keyusage.GSSAPI_ACCEPTOR_SEAL)
	if err != nil {
		t.Fatal(err)
	}
	return derived
}

func TestCiphersAgreeWithGokrb5(t *testing.T) {
	for _, kind := range aesTypes {
		ours := derive(t, kind)
		for size := 1; size <= 4*blockSize+1; size++ {
			message := counting(size)
			got, err := crypto.DecryptMessage(ours.seal(nil, message), testKey(kind), keyusage.GSSAPI_ACCEPTOR_SEAL)
			if err != nil || !bytes.Equal(got, message) {
				t.Fatalf("sealing %d bytes with type %d: %v", size, kind, err)
			}
			theirs, err := crypto.GetEncryptedData(message, testKey(kind), keyusage.GSSAPI_ACCEPTOR_SEAL, 1)
			if got, ok := ours.open(theirs.Cipher); err != nil || !ok || !bytes.Equal(got, message) {
				t.Fatalf("opening %d bytes with type %d: %v", size, kind, err)
			}
		}
	}
	if _, err := deriveKeys(types.EncryptionKey{KeyType: etypeID.RC4_HMAC, KeyValue: counting(16)}, 1); err == nil {
		t.Error("RC4 was accepted")
	}
}

// pair returns a server, and a client that takes its tokens.
func pair(t testing.TB, kind int32, level Protection) (server, client *Session) {
	return &Session{Level: level, flags: fromServer, out: derive(t, kind), nextOut: math.MaxUint32},
		&Session{Level: level, in: derive(t, kind), nextIn: math.MaxUint32}
}

func TestOnlyTheNextWholeTokenIsTaken(t *testing.T) {
	for _, kind := range aesTypes {
		for _, level := range []Protection{Integrity, Privacy} {
			server, client := pair(t, kind, level)
			first, second := server.Wrap(nil, []byte("first")), server.Wrap(nil, []byte("second"))
			refuses := func(what string, token []byte) {
				if _, err := client.Unwrap(slices.Clone(token)); !errors.Is(err, ErrAltered) {
					t.Fatalf("%s, type %d: %s was taken", level, kind, what)
				}
			}
			takes := func(token []byte, want string) {
				if got, err := client.Unwrap(slices.Clone(token)); string(got) != want {
					t.Fatalf("%s, type %d: got %q, %v; want %s", level, kind, got, err, want)
				}
			}
			refuses("an early token", second)
			for i := range first {
				refuses("a short token", first[:i])
				first[i] ^= 1
				refuses("a changed token", first)
				first[i] ^= 1
			}
			takes(first, "first")
			refuses("a repeated token", first)
			takes(rotate(second, 28), "second")
		}
	}
}

func rotate(token []byte, by int) []byte {
	binary.BigEndian.PutUint16(token[rotationAt:], uint16(by))
	cut := len(token) - by%(len(token)-headerSize)
	return slices.Concat(token[:headerSize], token[cut:], token[headerSize:cut])
}

func TestNeverAWeakerLevel(t *testing.T) {
	for _, c := range []struct{ wanted, offered, chosen Protection }{
		{0, anyLevel, Privacy}, {0, Authentication, Authentication}, {0, 0, 0}, {0, 0xF8, 0},
		{Integrity, anyLevel, Integrity}, {Integrity, Authentication | Privacy, Privacy}, {Integrity, Authentication, 0},
		{Privacy, Authentication | Integrity, 0}, {Authentication | Integrity, anyLevel, Integrity},
		{Authentication | Privacy, Integrity, Integrity}, {Integrity | Privacy, Authentication, 0},
	} {
		if got, err := choose(c.wanted, c.offered); got != c.chosen || (err == nil) != (c.chosen != 0) {
			t.Errorf("wanting %q of %q: got %q, %v", c.wanted, c.offered, got, err)
		}
	}
}

// BenchmarkResponse opens a scan's usual response, as gokrb5 would and as a session does.
func BenchmarkResponse(b *testing.B) {
	kind := aesTypes[0]
	keys := derive(b, kind)
	token := keys.seal(nil, counting(2<<20))
	for name, open := range map[string]func([]byte){
		"gokrb5": func(t []byte) { _, _ = crypto.DecryptMessage(t, testKey(kind), keyusage.GSSAPI_ACCEPTOR_SEAL) },
		"hsqld":  func(t []byte) { keys.open(t) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(token)))
			for scratch := slices.Clone(token); b.Loop(); copy(scratch, token) {
				open(scratch)
			}
		})
	}
}
