package rpc

import (
	"bufio"
	"context"
	"fmt"
	"math"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/protobuf/proto"
)

// fatalCallID marks a reply that refuses the connection as a whole.
const fatalCallID = math.MaxUint32

// conn multiplexes calls over one stream. Its first failure ends it.
type conn struct {
	stream  net.Conn
	timeout time.Duration
	alive   context.Context
	fail    context.CancelCauseFunc
	writing chan struct{} // a lock whose wait can be cancelled
	replies atomic.Int64

	mu      sync.Mutex
	lastID  uint32
	pending map[uint32]chan reply
}

type reply struct {
	response *Response
	err      error
}

func newConn(life context.Context, stream net.Conn, timeout time.Duration) *conn {
	c := &conn{stream: stream, timeout: timeout, writing: make(chan struct{}, 1), pending: map[uint32]chan reply{}}
	c.alive, c.fail = context.WithCancelCause(life)
	context.AfterFunc(c.alive, func() { _ = stream.Close() })
	go func() { c.fail(c.dispatch()) }()
	return c
}

// dispatch hands each reply to its call, which then owns the reply's buffer.
func (c *conn) dispatch() error {
	for stream := bufio.NewReader(c.stream); ; {
		header, response, err := readResponse(stream)
		if err != nil {
			return fmt.Errorf("the connection broke: %w", err)
		}
		c.replies.Add(1)
		answer := reply{response: response}
		if e := header.Exception; e != nil {
			response.Release()
			remote := NewRemoteError(e.GetExceptionClassName(), e.GetStackTrace(), e.GetDoNotRetry())
			if header.GetCallId() == fatalCallID {
				return explainFatal(remote)
			}
			answer = reply{err: remote}
		}
		if waiting := c.unregister(header.GetCallId()); waiting != nil {
			waiting <- answer
		} else {
			response.Release()
		}
	}
}

func (c *conn) register() (uint32, chan reply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID = (c.lastID + 1) & math.MaxInt32
	answer := make(chan reply, 1)
	c.pending[c.lastID] = answer
	return c.lastID, answer
}

func (c *conn) unregister(id uint32) chan reply {
	c.mu.Lock()
	defer c.mu.Unlock()
	answer := c.pending[id]
	delete(c.pending, id)
	return answer
}

func (c *conn) call(ctx context.Context, method string, request proto.Message, cells []byte) (*Response, error) {
	id, answer := c.register()
	defer c.unregister(id)
	head, err := encodeCall(id, method, c.timeout, request, len(cells))
	if err == nil {
		err = c.write(ctx, net.Buffers{head, cells})
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	replies, deadline := c.replies.Load(), time.NewTimer(c.timeout)
	defer deadline.Stop()
	select {
	case got := <-answer:
		return got.response, got.err
	case <-ctx.Done():
		err = ctx.Err()
	case <-c.alive.Done():
		err = context.Cause(c.alive)
	case <-deadline.C:
		err = fmt.Errorf("no reply within %v", c.timeout)
		if c.replies.Load() == replies { // a silent peer may be gone without a trace
			c.fail(err)
		}
	}
	if c.unregister(id) == nil { // the reply came all the same
		got := <-answer
		return got.response, got.err
	}
	return nil, err
}

// write sends a frame. After an error the server has less than all of it, and so does nothing.
func (c *conn) write(ctx context.Context, frame net.Buffers) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
		defer func() { <-c.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.alive.Err() != nil {
		return context.Cause(c.alive)
	}
	size, written := int64(len(frame[0])+len(frame[1])), int64(0)
	err := c.stream.SetWriteDeadline(time.Now().Add(c.timeout))
	if err == nil {
		written, err = frame.WriteTo(c.stream)
	}
	if err != nil {
		c.fail(fmt.Errorf("the connection broke: %w", err))
	}
	if written == size {
		return nil
	}
	return err
}
