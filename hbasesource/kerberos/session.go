package kerberos

import (
	"bytes"
	"context"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/spnego"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A token's header is 05 04, flags, ff, a count of extra bytes, a rotation, and a sequence number.
const (
	headerSize = 16
	extraAt    = 4
	rotationAt = 6
	numberAt   = 8

	fromServer = 1
	sealed     = 2
	serverKey  = 4
)

// Overhead is the most that Wrap adds to a message.
const Overhead = 2*headerSize + blockSize + 24

// ErrAltered marks a token that is not the next one that the server sent.
var ErrAltered = errors.New("a message from the server was altered, repeated or left out on its way")

// Session is the client's side of one connection. Its steps are Begin, Confirm and Choose.
// After them one goroutine may Wrap while another Unwraps.
type Session struct {
	Level Protection // set by Choose

	service string
	key     types.EncryptionKey
	sent    types.Authenticator
	flags   byte
	out, in *keys
	nextOut uint64
	nextIn  uint32 // Java counts in 32 bits, and starts again when they run out
}

// Begin returns the first token for a service, which is NAME/HOST with or without a realm.
func (l *Login) Begin(ctx context.Context, service string) (*Session, []byte, error) {
	t, err := l.serviceTicket(ctx, service)
	if err != nil {
		return nil, nil, err
	}
	token, err := spnego.NewKRB5TokenAPREQ(&client.Client{Credentials: t.owner.credentials()}, t.Ticket, t.key,
		[]int{gssapi.ContextFlagMutual, gssapi.ContextFlagSequence, gssapi.ContextFlagInteg, gssapi.ContextFlagConf},
		[]int{flags.APOptionMutualRequired})
	if err != nil {
		return nil, nil, err
	}
	first, err := token.Marshal()
	err = errors.Join(err, token.APReq.DecryptAuthenticator(t.key)) // the only way to its time and number
	sent := token.APReq.Authenticator
	return &Session{service: service, key: t.key, sent: sent, nextOut: uint64(sent.SeqNumber)}, first, err
}

// Confirm checks the server's answer to the first token, which only the holder of the service's key can make.
func (s *Session) Confirm(answer []byte) error {
	replyKeys, err := deriveKeys(s.key, keyusage.AP_REP_ENCPART)
	if err != nil {
		return err
	}
	impostor := fmt.Errorf("the server could not prove that it is %s; check that its host name leads to the right machine", s.service)
	var token spnego.KRB5Token
	if token.Unmarshal(answer) != nil || !token.IsAPRep() {
		return impostor
	}
	var proof messages.EncAPRepPart
	plain, ok := replyKeys.open(token.APRep.EncPart.Cipher)
	if !ok || proof.Unmarshal(plain) != nil || !proof.CTime.Equal(s.sent.CTime) || proof.Cusec != s.sent.Cusec {
		return impostor
	}
	if len(proof.Subkey.KeyValue) > 0 {
		s.key, s.flags = proof.Subkey, serverKey
	}
	s.nextIn = uint32(proof.SequenceNumber)
	if s.out, err = deriveKeys(s.key, keyusage.GSSAPI_INITIATOR_SEAL); err == nil {
		s.in, err = deriveKeys(s.key, keyusage.GSSAPI_ACCEPTOR_SEAL)
	}
	return err
}

// Choose answers the server's offer of levels, which is signed, so that nobody between can weaken it.
func (s *Session) Choose(offer []byte, wanted Protection) ([]byte, error) {
	offered, err := s.Unwrap(offer)
	if err != nil || len(offered) != 4 {
		return nil, ErrAltered
	}
	level, err := choose(wanted, Protection(offered[0]))
	if err != nil {
		return nil, err
	}
	answer := s.Wrap(nil, []byte{byte(level), 1, 0, 0}) // a buffer of 64 KiB, which HBase ignores
	s.Level = level
	return answer, nil
}

func (s *Session) tokenFlags() byte {
	if s.Level == Privacy {
		return s.flags | sealed
	}
	return s.flags
}

// Wrap appends the token for a message.
func (s *Session) Wrap(out, message []byte) []byte {
	header := binary.BigEndian.AppendUint64([]byte{5, 4, s.tokenFlags(), 0xFF, 0, 0, 0, 0}, s.nextOut)
	s.nextOut++
	if s.Level == Privacy {
		return s.out.seal(append(out, header...), message, header)
	}
	sum := s.out.sum(s.out.signer, message, header)
	binary.BigEndian.PutUint16(header[extraAt:], uint16(len(sum)))
	return append(append(append(out, header...), message...), sum...)
}

// Unwrap returns the message in the server's next token, which it overwrites.
func (s *Session) Unwrap(token []byte) ([]byte, error) {
	if len(token) <= headerSize || !bytes.HasPrefix(token, []byte{5, 4, s.tokenFlags() | fromServer, 0xFF}) ||
		uint32(binary.BigEndian.Uint64(token[numberAt:])) != s.nextIn {
		return nil, ErrAltered
	}
	header, body := token[:headerSize], token[headerSize:]
	extra := int(binary.BigEndian.Uint16(header[extraAt:]))
	if by := int(binary.BigEndian.Uint16(header[rotationAt:])) % len(body); by > 0 {
		body = slices.Concat(body[by:], body[:by])
	}
	clear(header[rotationAt:numberAt])
	var end int
	var ok bool
	if s.Level == Privacy {
		body, ok = s.in.open(body)
		end = len(body) - headerSize - extra
		ok = ok && end >= 0 && bytes.HasSuffix(body, header)
	} else {
		clear(header[extraAt:rotationAt])
		end = len(body) - extra
		ok = end >= 0 && hmac.Equal(body[end:], s.in.sum(s.in.signer, body[:end], header))
	}
	if !ok {
		return nil, ErrAltered
	}
	s.nextIn++
	return body[:end], nil
}
