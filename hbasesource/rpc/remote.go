package rpc

import (
	"regexp"
	"strings"
)

const (
	maxMessage = 400
	keptEnd    = 60 // a denial names the missing right last
)

var javaClass = regexp.MustCompile(`(\w+\.)+[\w$]*(Exception|Error)\b:? ?`)

// RemoteError is an exception from a server, without its stack trace.
type RemoteError struct {
	Class      string // without its package
	Message    string
	DoNotRetry bool
}

// NewRemoteError makes an error from an exception's class and its message or stack trace.
func NewRemoteError(class, trace string, doNotRetry bool) *RemoteError {
	message, _, _ := strings.Cut(trace, "\n")
	message = strings.TrimSpace(javaClass.ReplaceAllString(message, ""))
	if len(message) > maxMessage {
		message = message[:maxMessage-keptEnd] + "..." + message[len(message)-keptEnd:]
	}
	return &RemoteError{class[strings.LastIndexAny(class, ".$")+1:], strings.ToValidUTF8(message, "?"), doNotRetry}
}

func (e *RemoteError) Error() string {
	return strings.TrimSuffix(strings.TrimSuffix(e.Class, "Exception")+": "+e.Message, ": ")
}
