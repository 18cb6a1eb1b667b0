package cluster

import (
	"errors"
	"testing"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/rpc"
)

func TestWaitHints(t *testing.T) {
	for message, want := range map[string]time.Duration{
		"number of requests exceeded - wait 6sec, 0ms":          6 * time.Second,
		"request size limit exceeded - wait 1hrs, 2mins, 3sec":  time.Hour + 2*time.Minute + 3*time.Second,
		"number of read requests exceeded - wait 1min, 10ms":    time.Minute + 10*time.Millisecond,
		"number of write requests exceeded - wait 0.25sec":      250 * time.Millisecond,
		"number of requests exceeded, with no word of how long": 0,
	} {
		err := classifyRemote("server", rpc.NewRemoteError("org.apache.hadoop.hbase.quotas.RpcThrottlingException", message, false))
		if busy, ok := errors.AsType[*hbasesource.BusyError](err); !ok || busy.Wait != want || !errors.Is(err, hbasesource.ErrTransient) {
			t.Errorf("%s: got %#v, want a wait of %v", message, err, want)
		}
	}
}
