package wire

import (
	"context"
	"io"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
)

// stall makes the feed wait for cancellation after one row, and then claim to have ended.
func (f *fixture) stall() (started, stopped chan struct{}) {
	started, stopped = make(chan struct{}, 8), make(chan struct{}, 8)
	f.feed(func(ctx *sql.Context, n int64) (sql.Row, error) {
		if n == 1 {
			return sql.Row{n, ""}, nil
		}
		started <- struct{}{}
		<-ctx.Done()
		stopped <- struct{}{}
		return nil, io.EOF
	})
	return started, stopped
}

func TestKillQuery(t *testing.T) {
	f := start(t)
	victim, killer := f.connect(""), f.connect("")
	id, err := ask(victim, "SELECT CONNECTION_ID()")
	f.check(err)
	started, _ := f.stall()
	failed := make(chan error)
	go func() {
		_, err := ask(victim, "SELECT * FROM feed.feed")
		failed <- err
	}()
	<-started
	f.want(killer, "", "KILL QUERY "+id)
	f.wantError(<-failed, "1317 (70100)")
	f.want(victim, "1", "SELECT 1")
}

func TestDepartureCancels(t *testing.T) {
	f := start(t)
	for _, options := range []string{"", "?tls=skip-verify"} {
		conn := f.connect(options)
		f.want(conn, "0", "SELECT SLEEP(0.1)") // the watch starts, and leaves the socket usable
		started, stopped := f.stall()
		ctx, hangUp := context.WithCancel(t.Context())
		go func() {
			<-started
			hangUp()
		}()
		if _, err := conn.ExecContext(ctx, "SELECT * FROM feed.feed"); err == nil {
			t.Error("a stalled query succeeded")
		}
		<-stopped
	}
}

func TestTimeLimit(t *testing.T) {
	f := start(t)
	conn := f.connect("")
	f.stall()
	f.wantFailure(conn, "3024", "SELECT /*+ MAX_EXECUTION_TIME(20) */ * FROM feed.feed")
	f.want(conn, "", "SET max_execution_time = 20")
	f.wantFailure(conn, "3024", "SELECT * FROM feed.feed WHERE n > ?", 0)
	f.wantFailure(conn, "3024", "SELECT n FROM feed.feed UNION ALL SELECT 1")
	f.want(conn, "0", "SELECT /*+ MAX_EXECUTION_TIME(600000) */ SLEEP(0.05)")
}
