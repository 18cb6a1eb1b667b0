package rpc

import (
	"bufio"
	"context"
	"encoding/binary"
	"io"
	"net"

	"github.com/hsqld/hsqld/hbasesource/kerberos"
)

const (
	kerberosPreamble = "HBas\x00\x51"

	saslFailed     = 1          // a status, or in place of a frame's length
	switchToSimple = 0xFFFFFFA8 // -88, in place of a token's length
	maxSASLToken   = 1 << 16
)

// authenticate logs in, and returns the stream on which to go on.
func (k *Kerberos) authenticate(ctx context.Context, stream net.Conn, principal string) (_ net.Conn, err error) {
	session, first, err := k.Login.Begin(ctx, principal)
	if err != nil {
		return nil, refusal{err}
	}
	defer func() {
		if IsRefusal(err) {
			k.Login.Forget(principal)
		}
	}()
	proof, err := saslStep(stream, appendFrame([]byte(kerberosPreamble), first), principal)
	if err != nil {
		return nil, err
	}
	if err := session.Confirm(proof); err != nil {
		return nil, refusal{err}
	}
	offer, err := saslStep(stream, appendFrame(nil, nil), principal)
	if err != nil {
		return nil, err
	}
	choice, err := session.Choose(offer, k.Protection)
	if err != nil {
		return nil, refusal{err}
	}
	_, err = stream.Write(appendFrame(nil, choice)) // success has no reply
	return &saslStream{Conn: stream, session: session, in: bufio.NewReader(stream)}, err
}

// saslStep sends a frame and returns the server's token.
func saslStep(stream net.Conn, frame []byte, principal string) ([]byte, error) {
	if _, err := stream.Write(frame); err != nil {
		return nil, err
	}
	switch status, err := readLength(stream); {
	case err != nil:
		return nil, err
	case status == saslFailed:
		return nil, refuse("the server did not accept a ticket for %s (%w): it runs as another principal, its keytab is out of date, "+
			"or its clock is off; check --hbase-principal or --hbase-site, and the server's log", principal, readSASLFailure(stream))
	case status != 0:
		return nil, errBadFrame
	}
	return readSASLToken(stream)
}

func readSASLToken(stream io.Reader) ([]byte, error) {
	switch size, err := readLength(stream); {
	case err != nil:
		return nil, err
	case size == switchToSimple:
		return nil, refuse("the server does not use Kerberos, and hsqld never falls back to simple authentication; " +
			"check that this is the right cluster, and if it is, connect without Kerberos")
	case size > maxSASLToken:
		return nil, errBadFrame
	default:
		token := make([]byte, size)
		_, err = io.ReadFull(stream, token)
		return token, err
	}
}

func readSASLFailure(stream io.Reader) error {
	class, _ := readSASLToken(stream) // as much as there is will do
	message, _ := readSASLToken(stream)
	return NewRemoteError(string(class), string(message), true)
}

// saslStream is a stream after a login. Above the lowest level it carries its bytes in tokens,
// which need not end where frames do.
type saslStream struct {
	net.Conn
	session *kerberos.Session
	in      *bufio.Reader
	token   *Response
	unread  []byte // of token
}

func (s *saslStream) Read(p []byte) (int, error) {
	if s.session.Level == kerberos.Authentication {
		return s.Conn.Read(p)
	}
	for len(s.unread) == 0 {
		var err error
		if s.token, err = readFrame(s.in); err != nil {
			return 0, err
		}
		if s.unread, err = s.session.Unwrap(s.token.Message); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.unread)
	if s.unread = s.unread[n:]; len(s.unread) == 0 {
		s.unread = nil
		s.token.Release()
	}
	return n, nil
}

// Write counts none of p unless all of its token went out, as the server can use none of it.
func (s *saslStream) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	if s.session.Level == kerberos.Authentication {
		return s.Conn.Write(p)
	}
	buffer := newResponse(lengthSize + len(p) + kerberos.Overhead)
	defer buffer.Release()
	frame := s.session.Wrap(buffer.Message[:lengthSize], p)
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-lengthSize))
	n, err := s.Conn.Write(frame)
	if n < len(frame) {
		return 0, err
	}
	return len(p), err
}
