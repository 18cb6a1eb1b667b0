package differential

import (
	"context"
	"net"
	"testing"

	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/engine/dialect"
	"github.com/hsqld/hsqld/engine/wire"
)

// startGateway starts the server under test, with no tables, and returns its DSN.
func startGateway(t *testing.T) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(t, err)
	provider := memory.NewDBProvider()
	server, err := wire.New(dialect.NewEngine(provider, sql.EngineOverrides{}), listener, wire.Config{
		RootPassword: "secret",
		NewSession: func(_ context.Context, c *mysql.Conn, address string) (sql.Session, error) {
			client := sql.Client{User: c.User, Address: "127.0.0.1", Capabilities: c.Capabilities}
			return memory.NewSession(sql.NewBaseSessionWithClientServer(address, client, c.ConnectionID), provider), nil
		},
	})
	check(t, err)
	served := make(chan error)
	go func() { served <- server.Serve() }()
	t.Cleanup(func() {
		check(t, server.Close())
		check(t, <-served)
	})
	return "root:secret@tcp(" + listener.Addr().String() + ")/"
}
