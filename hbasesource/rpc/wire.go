package rpc

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"sync"
	"time"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const (
	preamble   = "HBas\x00\x50" // version 0, simple authentication
	codec      = "org.apache.hadoop.hbase.codec.KeyValueCodecWithTags"
	lengthSize = 4

	maxFrame     = 1 << 30
	pooledShifts = 24 // buffers of up to 8 MiB are reused
)

var errBadFrame = errors.New("the reply is not in HBase's protocol")

// writeHeader binds a new stream to a service. Success has no reply.
func writeHeader(stream io.Writer, prefix, service string, user *string) error {
	var who *pb.UserInformation
	if user != nil {
		who = &pb.UserInformation{EffectiveUser: user}
	}
	none := proto.String("")
	header, err := proto.Marshal(&pb.ConnectionHeader{
		UserInfo:            who,
		ServiceName:         &service,
		CellBlockCodecClass: proto.String(codec),
		// Only a client that gives its version gets the cells of a Get in a cell block.
		VersionInfo: &pb.VersionInfo{
			Version: proto.String("2.6.4"), Url: none, Revision: none, User: none, Date: none, SrcChecksum: none,
		},
	})
	if err != nil {
		return err
	}
	_, err = stream.Write(appendFrame([]byte(prefix), header))
	return err
}

func appendFrame(out, body []byte) []byte {
	return append(binary.BigEndian.AppendUint32(out, uint32(len(body))), body...)
}

// encodeCall returns the part of a call's frame that comes before its cell block.
func encodeCall(id uint32, method string, timeout time.Duration, request proto.Message, cellBytes int) ([]byte, error) {
	header := &pb.RequestHeader{
		CallId: &id, MethodName: &method, RequestParam: proto.Bool(true),
		Timeout: proto.Uint32(uint32(timeout.Milliseconds())), // a scan sends a heartbeat at half of this
	}
	if cellBytes > 0 {
		header.CellBlockMeta = &pb.CellBlockMeta{Length: proto.Uint32(uint32(cellBytes))}
	}
	frame := make([]byte, lengthSize, 512)
	for _, message := range [...]proto.Message{header, request} {
		var err error
		frame = protowire.AppendVarint(frame, uint64(proto.Size(message)))
		if frame, err = (proto.MarshalOptions{UseCachedSize: true}).MarshalAppend(frame, message); err != nil {
			return nil, err
		}
	}
	binary.BigEndian.PutUint32(frame, uint32(len(frame)-lengthSize+cellBytes))
	return frame, nil
}

// Response is the answer to a call. Its bytes are valid until Release.
type Response struct {
	Message []byte // the encoded protocol message
	Cells   []byte // the cell block, not yet validated
	buffer  *[]byte
}

// buffers[i] holds buffers of 1<<i bytes.
var buffers [pooledShifts]sync.Pool

func newResponse(size int) *Response {
	shift := bits.Len(uint(size))
	if shift >= pooledShifts {
		return &Response{Message: make([]byte, size)}
	}
	buffer, _ := buffers[shift].Get().(*[]byte)
	if buffer == nil {
		buffer = new(make([]byte, 1<<shift))
	}
	return &Response{Message: (*buffer)[:size], buffer: buffer}
}

// Release lets another response reuse the memory.
func (r *Response) Release() {
	if r.buffer != nil {
		buffers[bits.Len(uint(len(*r.buffer)))-1].Put(r.buffer)
	}
	*r = Response{}
}

func readLength(stream io.Reader) (uint32, error) {
	var length [lengthSize]byte
	_, err := io.ReadFull(stream, length[:])
	return binary.BigEndian.Uint32(length[:]), err
}

// readFrame returns a whole frame as a response's Message.
func readFrame(stream io.Reader) (*Response, error) {
	switch size, err := readLength(stream); {
	case err != nil:
		return nil, err
	case size == saslFailed: // no frame is that short
		return nil, refuse("the server refused the login (%w); its log says why", readSASLFailure(stream))
	case size > maxFrame:
		return nil, fmt.Errorf("%w, or is over 1 GiB", errBadFrame)
	default:
		frame := newResponse(int(size))
		_, err = io.ReadFull(stream, frame.Message)
		return frame, err
	}
}

func readResponse(stream io.Reader) (*pb.ResponseHeader, *Response, error) {
	response, err := readFrame(stream)
	if err != nil {
		return nil, nil, err
	}
	frame := response.Message
	header := new(pb.ResponseHeader)
	encoded, n := protowire.ConsumeBytes(frame)
	if n < 0 || proto.Unmarshal(encoded, header) != nil {
		return nil, nil, errBadFrame
	}
	if header.Exception != nil {
		return header, response, nil
	}
	message, m := protowire.ConsumeBytes(frame[n:])
	if m < 0 || len(frame)-n-m != int(header.GetCellBlockMeta().GetLength()) {
		return nil, nil, errBadFrame
	}
	response.Message, response.Cells = message, frame[n+m:]
	return header, response, nil
}
