package hbasesource

import (
	"errors"
	"fmt"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// The causes that callers tell apart with errors.Is. Full messages add the subject and the cure.
var (
	ErrNoTable         = errors.New("no such HBase table")
	ErrTableDisabled   = errors.New("the HBase table is disabled")
	ErrTableExists     = errors.New("the HBase table already exists")
	ErrNoNamespace     = errors.New("no such HBase namespace")
	ErrNamespaceExists = errors.New("the HBase namespace already exists")
	ErrNoFamily        = errors.New("no such column family")
	ErrDenied          = errors.New("HBase denied access")
	ErrUnreachable     = errors.New("cannot reach HBase")

	// ErrTransient marks an attempt that had no effect and may succeed later or elsewhere.
	ErrTransient = errors.New("HBase is not ready")
	// ErrOutcomeUnknown marks a call that may or may not have had its effect.
	ErrOutcomeUnknown = errors.New("HBase did not confirm the call")
)

var errClosed = errors.New("the HBase client is closed")

var cures = []struct {
	cause error
	cure  string
}{
	{ErrNoTable, "check the name and its case"},
	{ErrTableDisabled, "enable it in the HBase shell"},
	{ErrTableExists, "choose another name"},
	{ErrNoNamespace, "check the name, or create the namespace"},
	{ErrNamespaceExists, "choose another name"},
	{ErrNoFamily, "name one of the families that the HBase shell's describe lists"},
	{ErrDenied, "grant the gateway's HBase user that right"},
}

// explain adds the subject to an error of the store, and the cure if one is known.
func explain(kind, name string, err error) error {
	if err == nil {
		return nil
	}
	name = span.Escape([]byte(name))
	for _, known := range cures {
		if errors.Is(err, known.cause) {
			return fmt.Errorf("%s %s: %w; %s", kind, name, err, known.cure)
		}
	}
	return fmt.Errorf("%s %s: %w", kind, name, err)
}

func (t TableName) explain(err error) error {
	if err == nil {
		return nil
	}
	return explain("table", t.String(), err)
}
