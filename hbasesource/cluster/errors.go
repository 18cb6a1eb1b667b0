package cluster

import (
	"errors"
	"fmt"
	"net"
	"regexp"
	"strings"

	"github.com/tsuna/gohbase/pb"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/rpc"
)

// causes gives the meaning of an exception, whatever its do_not_retry flag says.
var causes = map[string]error{
	"TableNotFoundException":      hbasesource.ErrNoTable,
	"TableNotEnabledException":    hbasesource.ErrTableDisabled,
	"TableExistsException":        hbasesource.ErrTableExists,
	"NamespaceNotFoundException":  hbasesource.ErrNoNamespace,
	"NamespaceExistException":     hbasesource.ErrNamespaceExists,
	"NoSuchColumnFamilyException": hbasesource.ErrNoFamily,
	"AccessDeniedException":       hbasesource.ErrDenied,

	"NotServingRegionException":      hbasesource.ErrTransient,
	"RegionMovedException":           hbasesource.ErrTransient,
	"RegionOpeningException":         hbasesource.ErrTransient,
	"WrongRegionException":           hbasesource.ErrTransient,
	"ServerNotRunningYetException":   hbasesource.ErrTransient,
	"PleaseHoldException":            hbasesource.ErrTransient,
	"MasterNotRunningException":      hbasesource.ErrTransient,
	"UnknownScannerException":        hbasesource.ErrTransient,
	"OutOfOrderScannerNextException": hbasesource.ErrTransient,
	"ScannerResetException":          hbasesource.ErrTransient,
	"LeaseException":                 hbasesource.ErrTransient,
	resultTooLarge:                   hbasesource.ErrTransient,

	"RegionServerStoppedException": hbasesource.ErrOutcomeUnknown,
	"RegionServerAbortedException": hbasesource.ErrOutcomeUnknown,
}

const resultTooLarge = "MultiActionResultTooLarge"

// classify gives a failed call the meaning that hbasesource acts on.
func classify(address string, err error) error {
	if rpc.IsRefusal(err) {
		return fmt.Errorf("%w at %s: %w", hbasesource.ErrUnreachable, address, err)
	}
	if remote, ok := errors.AsType[*rpc.RemoteError](err); ok {
		return classifyRemote(address, remote)
	}
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("%w: the host name of its server %s does not resolve here (%s); add it to DNS or to /etc/hosts",
			hbasesource.ErrUnreachable, address, dns.Err)
	}
	if errors.Is(err, rpc.ErrNotSent) {
		return passing{fmt.Errorf("%w at %s: %w", hbasesource.ErrUnreachable, address, err)}
	}
	return fmt.Errorf("%w: %s: %w", hbasesource.ErrOutcomeUnknown, address, err)
}

func classifyRemote(address string, remote *rpc.RemoteError) error {
	if busy := asBusy(address, remote); busy != nil {
		return busy
	}
	cause := causes[remote.Class]
	switch {
	case cause == nil && remote.DoNotRetry:
		return fmt.Errorf("HBase at %s refused: %w", address, remote)
	case cause == nil:
		cause = hbasesource.ErrOutcomeUnknown
	case errors.Is(cause, hbasesource.ErrNoFamily):
		family, _, _ := strings.Cut(strings.TrimPrefix(remote.Message, "Column family "), " does not exist")
		return fmt.Errorf("%w: %s", cause, family)
	case errors.Is(cause, hbasesource.ErrDenied) && denial.MatchString(remote.Message):
		return fmt.Errorf("%w: %s", cause, missingRight(remote.Message))
	case strings.HasPrefix(remote.Class, "Table"), strings.HasPrefix(remote.Class, "Namespace"):
		return cause // the message only repeats the name
	}
	return fmt.Errorf("%w: %s: %w", cause, address, remote)
}

// The AccessController words its denials in several ways.
var (
	denial      = regexp.MustCompile(`user[= ]'?([^\s,']+).*action=(\w+)`)
	denialScope = regexp.MustCompile(`\(global\b|namespace=[^\s,)]+`)
)

func missingRight(message string) string {
	parts := denial.FindStringSubmatch(message)
	words := fmt.Sprintf("the user %s lacks the %s right", parts[1], parts[2])
	if scope := denialScope.FindString(message); scope != "" {
		words += " (" + strings.NewReplacer("=", " ", "(", "").Replace(scope) + ")"
	}
	return words
}

// classifyAction is classify for one part of a batch, whose exception has no do_not_retry flag.
func classifyAction(address string, exception *pb.NameBytesPair) error {
	remote := rpc.NewRemoteError(exception.GetName(), string(exception.Value), false)
	switch remote.Class {
	case "DoNotRetryIOException", "FailedSanityCheckException", "ConstraintException", "RowTooBigException", "SpaceLimitingException":
		remote.DoNotRetry = true
	}
	return classifyRemote(address, remote)
}

// passing marks an error as transient and keeps its words.
type passing struct{ error }

func (p passing) Unwrap() []error { return []error{p.error, hbasesource.ErrTransient} }

// reworded keeps an error's words and gives it another meaning.
type reworded struct {
	words   string
	meaning error
}

func (r reworded) Error() string { return r.words }
func (r reworded) Unwrap() error { return r.meaning }
