package wire

import (
	"bufio"
	"context"
	"errors"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// watchDelay spares quick statements the cost of watching the socket.
const watchDelay = 50 * time.Millisecond

var (
	errInterrupted = newError(mysql.ERQueryInterrupted, "Query execution was interrupted")
	errTimeLimit   = newError(3024, "Query execution was interrupted, maximum statement execution time exceeded")

	timeLimitHint = regexp.MustCompile(`(?is)^/\*\+.*\bMAX_EXECUTION_TIME\s*\(\s*(\d+)\s*\)`)
)

// departureWatch notices a client that hangs up while its statement runs. Between start
// and stop nothing else may read the socket.
type departureWatch struct {
	packets *packets
	timer   *time.Timer
	cancel  chan context.CancelFunc
	done    chan struct{}
	current context.CancelFunc // of the last start
}

func (w *departureWatch) start(p *packets, cancel context.CancelFunc) {
	if w.timer == nil {
		w.packets, w.cancel, w.done = p, make(chan context.CancelFunc, 1), make(chan struct{})
		w.timer = time.AfterFunc(watchDelay, w.watch)
	} else {
		w.timer.Reset(watchDelay)
	}
	w.current = cancel
	w.cancel <- cancel
}

// watch peeks past any commands that the client has sent ahead, and consumes none.
func (w *departureWatch) watch() {
	cancel, in := <-w.cancel, w.packets.in
	var err error
	for err == nil {
		_, err = in.Peek(in.Buffered() + 1)
	}
	if !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, bufio.ErrBufferFull) {
		cancel()
	}
	w.done <- struct{}{}
}

func (w *departureWatch) stop() {
	if w.timer.Stop() {
		<-w.cancel
		return
	}
	_ = w.packets.socket.SetReadDeadline(time.Unix(1, 0))
	<-w.done
	_ = w.packets.socket.SetReadDeadline(time.Time{})
}

// interruption replaces an error that came after ctx ended with the reason that it ended. An
// error that has a MySQL code of its own is kept, since it may say what was left half done.
func interruption(ctx context.Context, err error) error {
	if err == nil || ctx.Err() == nil {
		return err
	}
	if _, ok := errors.AsType[*mysql.SQLError](err); ok {
		return err
	}
	if reason, ok := errors.AsType[*mysql.SQLError](context.Cause(ctx)); ok {
		return reason
	}
	return errInterrupted
}

// withTimeLimit runs work within the statement's time limit, if it has one.
func withTimeLimit(ctx *sql.Context, statement sqlparser.Statement, work func(*sql.Context) error) error {
	limit := timeLimit(ctx, statement)
	if limit <= 0 {
		return work(ctx)
	}
	limited, cancel := context.WithTimeoutCause(ctx.Context, limit, errTimeLimit)
	defer cancel()
	return work(ctx.WithContext(limited))
}

// timeLimit is the hint after the first SELECT, or else max_execution_time. As in MySQL,
// only a SELECT has one.
func timeLimit(ctx *sql.Context, statement sqlparser.SQLNode) time.Duration {
	switch statement := statement.(type) {
	case *sqlparser.SetOp:
		return timeLimit(ctx, statement.Left)
	case *sqlparser.ParenSelect:
		return timeLimit(ctx, statement.Select)
	case *sqlparser.Select:
		for _, comment := range statement.Comments {
			if match := timeLimitHint.FindSubmatch(comment); match != nil {
				if millis, _ := strconv.ParseUint(string(match[1]), 10, 32); millis > 0 {
					return time.Duration(millis) * time.Millisecond
				}
			}
		}
		value, _ := ctx.GetSessionVariable(ctx, "max_execution_time")
		millis, _ := value.(int64)
		return time.Duration(min(millis, 1<<32)) * time.Millisecond
	}
	return 0
}
