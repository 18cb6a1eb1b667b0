package rpc

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// peer is the server's end of a connection.
type peer struct{ net.Conn }

func (p peer) frame() []byte {
	var size uint32
	_ = binary.Read(p, binary.BigEndian, &size)
	frame := make([]byte, size)
	_, _ = io.ReadFull(p, frame)
	return frame
}

func (p peer) receive() *pb.RequestHeader {
	encoded, _ := protowire.ConsumeBytes(p.frame())
	header := new(pb.RequestHeader)
	_ = proto.Unmarshal(encoded, header)
	return header
}

func (p peer) send(header *pb.ResponseHeader, message string) {
	frame := protowire.AppendString(protowire.AppendBytes(nil, pb.MustMarshal(header)), message)
	_, _ = p.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(frame))), frame...))
}

// echo answers a call with the name of its method.
func (p peer) echo(call *pb.RequestHeader) {
	p.send(&pb.ResponseHeader{CallId: call.CallId}, call.GetMethodName())
}

// serving returns a pool whose connections are served by the scripts in turn.
func serving(t *testing.T, scripts ...func(peer)) *Pool {
	pool := NewPool(Config{Timeout: time.Minute, Dial: func(context.Context, string, string) (net.Conn, error) {
		if len(scripts) == 0 {
			return nil, errors.New("refused")
		}
		client, server := net.Pipe()
		go func(script func(peer)) {
			defer server.Close()
			_, _ = io.CopyN(io.Discard, server, int64(len(preamble)))
			peer{server}.frame()
			script(peer{server})
		}(scripts[0])
		scripts = scripts[1:]
		return unpadded{client}, nil
	}})
	t.Cleanup(pool.Close)
	return pool
}

// unpadded skips empty writes, which block on a pipe.
type unpadded struct{ net.Conn }

func (u unpadded) Write(p []byte) (int, error) {
	if len(p) == 0 {
		return 0, nil
	}
	return u.Conn.Write(p)
}

func call(ctx context.Context, pool *Pool, method string) (string, error) {
	response, err := pool.Call(ctx, Endpoint{"server", ClientService}, method, &pb.ScanRequest{}, nil)
	if err != nil {
		return "", err
	}
	defer response.Release()
	return string(response.Message), nil
}

func TestRepliesFindTheirCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := serving(t, func(p peer) {
			abandoned, first, second := p.receive(), p.receive(), p.receive()
			for _, call := range []*pb.RequestHeader{abandoned, second, first} {
				p.echo(call)
			}
		})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := call(ctx, pool, "abandoned"); !errors.Is(err, context.DeadlineExceeded) || errors.Is(err, ErrNotSent) {
			t.Errorf("got %v, want a call that was sent and abandoned", err)
		}
		for _, method := range []string{"first", "second"} {
			go func() {
				if got, err := call(t.Context(), pool, method); got != method {
					t.Errorf("%s got %q, %v", method, got, err)
				}
			}()
			synctest.Wait()
		}
	})
}

func TestEachFailureEndsItsCallAndItsConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pool := serving(t,
			func(p peer) { _, _ = io.Copy(io.Discard, p) },
			func(p peer) { p.receive(); _, _ = p.Write([]byte("\x00\x00\x00\x09half")) },
			func(p peer) { p.receive(); _, _ = p.Write([]byte("HTTP/1.1 400")) },
			func(p peer) {
				p.receive()
				p.send(&pb.ResponseHeader{CallId: proto.Uint32(fatalCallID), Exception: &pb.ExceptionResponse{
					ExceptionClassName: proto.String("org.example.FatalException"),
					StackTrace:         proto.String("org.example.FatalException: java.io.IOException: log in first\n\tat org.example.Main"),
				}}, "")
			})
		for _, want := range []string{"no reply within 1m0s", "unexpected EOF", "over 1 GiB", "Fatal: log in first", "refused"} {
			_, err := call(t.Context(), pool, "Scan")
			if err == nil || !strings.HasSuffix(err.Error(), want) || errors.Is(err, ErrNotSent) != (want == "refused") {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	})
}
