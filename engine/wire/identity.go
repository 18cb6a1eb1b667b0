package wire

import (
	"net"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
)

// Version is the MySQL version that the greeting, @@version and VERSION() report. Drivers
// choose features by it.
const Version = syntax.Version

// publishIdentity sets the system variables that describe this server. They are shared by
// the whole process.
func publishIdentity(release string, address net.Addr) error {
	values := map[string]any{
		"version":            Version,
		"version_comment":    strings.TrimSpace("hsqld " + release),
		"max_allowed_packet": maxCommandBytes,
	}
	if tcp, ok := address.(*net.TCPAddr); ok {
		values["port"] = tcp.Port
	}
	return sql.SystemVariables.AssignValues(values)
}
