package cluster

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"testing"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

// serveAsOld answers each Multi as a server does that skips the field for a condition, and counts the actions.
func serveAsOld(listener net.Listener) (actions int) {
	conn, err := listener.Accept()
	if err != nil {
		return 0
	}
	defer conn.Close()
	next := func() []byte {
		var size uint32
		_ = binary.Read(conn, binary.BigEndian, &size)
		frame, _ := io.ReadAll(io.LimitReader(conn, int64(size)))
		return frame
	}
	_, _ = io.CopyN(io.Discard, conn, 6) // the preamble, and then the connection's header
	next()
	for frame := next(); len(frame) > 0; frame = next() {
		var call pb.RequestHeader
		var request pb.MultiRequest
		header, n := protowire.ConsumeBytes(frame)
		body, _ := protowire.ConsumeBytes(frame[n:])
		_, _ = proto.Unmarshal(header, &call), proto.Unmarshal(body, &request)
		actions += len(request.RegionAction[0].Action)
		reply := protowire.AppendBytes(nil, pb.MustMarshal(&pb.ResponseHeader{CallId: call.CallId}))
		reply = protowire.AppendBytes(reply, pb.MustMarshal(&pb.MultiResponse{RegionActionResult: []*pb.RegionActionResult{{}}}))
		_, _ = conn.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(reply))), reply...))
	}
	return actions
}

func TestAnOldServerGetsNoConditionalWrite(t *testing.T) {
	listener, store, actions := silentServer(t), New(Config{}), make(chan int)
	go func() { actions <- serveAsOld(listener) }()
	for _, m := range []hbasesource.Mutation{{If: &hbasesource.Condition{}}, {IfRow: &hbasesource.RowState{}}} {
		m.Key, m.DeleteRow = []byte("k"), true
		if _, err := store.Mutate(t.Context(), listener.Addr().String(), []hbasesource.Write{{Region: "t,,1", Mutation: m}}); !errors.Is(err, ErrTooOld) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	store.Close()
	if sent := <-actions; sent != 0 {
		t.Errorf("%d writes were sent", sent)
	}
}
