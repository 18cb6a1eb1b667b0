package hbasesource

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// leastBusyPause is the shortest pause after a server has said that it is busy.
const leastBusyPause = 50 * time.Millisecond

// BusyError is a server's word that it is overloaded, or that a quota is spent. It wraps ErrTransient.
type BusyError struct {
	Cause error
	Wait  time.Duration // how long the server asks for, or 0
}

func (e *BusyError) Error() string   { return "HBase is busy: " + e.Cause.Error() }
func (e *BusyError) Unwrap() []error { return []error{e.Cause, ErrTransient} }

func isBusy(err error) bool {
	_, busy := errors.AsType[*BusyError](err)
	return busy
}

// respectBusy lengthens the pause before a call to a busy server, by a random part so that callers
// do not all return at once. It fails if the server asks for more time than is left.
func respectBusy(cause error, pause, left time.Duration) (time.Duration, error) {
	busy, ok := errors.AsType[*BusyError](cause)
	if !ok {
		return pause, nil
	}
	if busy.Wait > max(left, 0) {
		return 0, fmt.Errorf("%w; try again later, or raise the quota of the table or of the gateway's HBase user", cause)
	}
	pause = max(2*pause, leastBusyPause, busy.Wait)
	return pause + rand.N(pause/4), nil //nolint:gosec // jitter
}
