package cluster

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/rpc"
)

var busyClasses = []string{"RegionTooBusyException", "CallQueueTooBigException", "CallDroppedException", "RpcThrottlingException"}

// waitHint matches the end of a quota's refusal, such as "- wait 1mins, 2sec, 30ms".
var (
	waitHint  = regexp.MustCompile(`- wait ((?:[\d.]+(?:hrs?|mins?|sec|ms)(?:, )?)+)`)
	waitUnits = strings.NewReplacer("hrs", "h", "hr", "h", "mins", "m", "min", "m", "sec", "s", ", ", "")
)

// asBusy returns the error of an overloaded server or a spent quota, or nil for any other exception.
func asBusy(address string, remote *rpc.RemoteError) error {
	if !slices.Contains(busyClasses, remote.Class) {
		return nil
	}
	busy := &hbasesource.BusyError{Cause: fmt.Errorf("%s: %w", address, remote)}
	if match := waitHint.FindStringSubmatch(remote.Message); match != nil {
		busy.Wait, _ = time.ParseDuration(waitUnits.Replace(match[1])) // without a hint, the usual pause
	}
	return busy
}
