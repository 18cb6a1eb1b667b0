package chaos_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"io"
	"net"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hsqld/hsqld/tests/localhbase"
)

// behindRelay is where the region servers listen. They give their address as localhost, where the relays are.
const behindRelay = "127.0.0.2"

// relay stands in front of a region server, and can cut a gateway's connection halfway through a response.
// It listens only while the server does, so that a dead server refuses connections.
type relay struct {
	front, back string
	cuts        atomic.Int64 // how many of the next responses to cut
}

func startRelay(t *testing.T, port int) *relay {
	r := &relay{front: localhbase.Loopback(port), back: net.JoinHostPort(behindRelay, strconv.Itoa(port))}
	trial, err := net.Listen("tcp", r.back)
	if err != nil {
		t.Fatalf("this test needs the loopback address %[1]s (on macOS: sudo ifconfig lo0 alias %[1]s): %[2]v", behindRelay, err)
	}
	trial.Close()
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		for ctx := t.Context(); ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
			if server, err := net.Dial("tcp", r.back); err == nil {
				server.Close()
				r.serve(ctx, &running)
			}
		}
	})
	return r
}

// serve returns when the server is found to be gone.
func (r *relay) serve(ctx context.Context, running *sync.WaitGroup) {
	listener, err := net.Listen("tcp", r.front)
	if err != nil {
		return
	}
	defer listener.Close()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		running.Go(func() {
			defer client.Close()
			server, err := net.Dial("tcp", r.back)
			if err != nil {
				listener.Close()
				return
			}
			defer server.Close()
			defer context.AfterFunc(ctx, func() { client.Close() })()
			r.join(client, server)
		})
	}
}

func (r *relay) join(client, server net.Conn) {
	const preamble = 6
	if _, err := io.CopyN(server, client, preamble); err != nil {
		return
	}
	header, err := readFrame(client)
	if err != nil {
		return
	}
	fromGateway := bytes.Contains(header, []byte("CodecWithTags")) // HBase's own calls use another codec
	go func() {
		_, _ = io.Copy(server, io.MultiReader(bytes.NewReader(header), client))
		server.Close()
	}()
	for {
		frame, err := readFrame(server)
		if err != nil {
			return
		}
		if left := r.cuts.Load(); fromGateway && left > 0 && r.cuts.CompareAndSwap(left, left-1) {
			_, _ = client.Write(frame[:len(frame)/2])
			return
		}
		if _, err := client.Write(frame); err != nil {
			return
		}
	}
}

// readFrame returns a length and that many bytes.
func readFrame(from io.Reader) ([]byte, error) {
	var length [4]byte
	if _, err := io.ReadFull(from, length[:]); err != nil {
		return nil, err
	}
	frame := append(length[:], make([]byte, binary.BigEndian.Uint32(length[:]))...)
	_, err := io.ReadFull(from, frame[len(length):])
	return frame, err
}
