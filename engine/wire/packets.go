package wire

import (
	"bufio"
	"errors"
	"io"
	"net"
	"slices"
	"time"

	"github.com/hsqld/hsqld/internal/usage"
)

const (
	headerBytes = 4
	// maxFrameBytes is the most that one header can announce. A longer packet is cut into
	// full frames and a last, shorter one.
	maxFrameBytes = 1<<24 - 1
	// flushBytes is how much of a result is gathered for one write.
	flushBytes = 64 << 10
	// keptBytes is the largest buffer that outlives its command.
	keptBytes = 2 * flushBytes
)

var errTooLarge = errors.New("packet too large")

// packets frames MySQL packets on a socket. A packet is written by appending its payload to
// out between begin and end; nothing is sent until flush.
type packets struct {
	socket   net.Conn
	in       *bufio.Reader
	payload  []byte
	out      []byte
	finished int // bytes of out that are whole packets
	sequence byte
	writeErr error

	inMemory     usage.Hold    // of payload
	stallTimeout time.Duration // for one write; 0 leaves the socket's deadline alone
}

func (p *packets) attach(socket net.Conn) {
	p.socket, p.in = socket, bufio.NewReader(socket)
}

// read returns the next packet, valid until the following call. Memory grows with the bytes
// that arrive, not with the length announced. A packet over limit is skipped, so that the
// client finishes writing and can read the refusal, and gives errTooLarge. So is one for
// which there is no memory, with an error of its own.
func (p *packets) read(limit int) ([]byte, error) {
	p.payload = p.payload[:0]
	total := 0
	var refusal error
	for size := maxFrameBytes; size == maxFrameBytes; {
		header, err := p.in.Peek(headerBytes)
		if err != nil {
			return nil, err
		}
		size = int(header[0]) | int(header[1])<<8 | int(header[2])<<16
		p.sequence = header[3] + 1
		_, _ = p.in.Discard(headerBytes)
		if total += size; total > limit {
			refusal = errTooLarge
		}
		unread := size
		for unread > 0 && refusal == nil && err == nil {
			step := min(unread, flushBytes)
			if refusal = p.inMemory.Set(2 * (len(p.payload) + step)); refusal == nil {
				unread, err = unread-step, p.readPayload(step)
			}
		}
		if err == nil {
			_, err = p.in.Discard(unread)
		}
		if err != nil {
			return nil, err
		}
	}
	if refusal != nil {
		return nil, refusal
	}
	return p.payload, nil
}

func (p *packets) readPayload(size int) error {
	start := len(p.payload)
	p.payload = slices.Grow(p.payload, size)[:start+size]
	_, err := io.ReadFull(p.in, p.payload[start:])
	return err
}

// begin starts a packet, dropping any that an error left unfinished.
func (p *packets) begin() {
	p.out = append(p.out[:p.finished], 0, 0, 0, 0)
}

func (p *packets) end() {
	start := p.finished
	if len(p.out)-start-headerBytes >= maxFrameBytes {
		start = p.split(start)
	}
	p.writeHeader(start)
	p.finished = len(p.out)
}

// split cuts the long packet at start into frames, and returns where the last one starts.
func (p *packets) split(start int) int {
	rest := slices.Clone(p.out[start+headerBytes:])
	p.out = p.out[:start+headerBytes]
	for len(rest) >= maxFrameBytes {
		p.out, rest = append(p.out, rest[:maxFrameBytes]...), rest[maxFrameBytes:]
		p.writeHeader(start)
		start = len(p.out)
		p.out = append(p.out, 0, 0, 0, 0)
	}
	p.out = append(p.out, rest...)
	return start
}

func (p *packets) writeHeader(start int) {
	size := len(p.out) - start - headerBytes
	p.out[start], p.out[start+1], p.out[start+2], p.out[start+3] = byte(size), byte(size>>8), byte(size>>16), p.sequence
	p.sequence++
}

func (p *packets) write(payload ...byte) {
	p.begin()
	p.out = append(p.out, payload...)
	p.end()
}

// flush sends the finished packets. After one failure every call fails.
func (p *packets) flush() error {
	if p.finished > 0 && p.writeErr == nil {
		if p.stallTimeout > 0 {
			_ = p.socket.SetWriteDeadline(time.Now().Add(p.stallTimeout))
		}
		_, p.writeErr = p.socket.Write(p.out[:p.finished])
	}
	p.out, p.finished = p.out[:0], 0
	return p.writeErr
}

func (p *packets) flushIfFull() error {
	if p.finished < flushBytes {
		return nil
	}
	return p.flush()
}

// shrink lets go of buffers that one large command or row made.
func (p *packets) shrink() {
	p.inMemory.Release()
	if cap(p.payload) > keptBytes {
		p.payload = nil
	}
	if cap(p.out) > keptBytes {
		p.out = nil
	}
}
