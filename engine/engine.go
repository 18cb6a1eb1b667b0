// Package engine presents the catalog's tables to go-mysql-server and runs the statements that
// define them. Its subpackages do the rest: dialect closes the gaps to MySQL, pushdown and scan
// read tables, and wire talks to clients.
package engine

import (
	"context"
	"errors"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/rs/zerolog"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/engine/cache"
	"github.com/hsqld/hsqld/engine/dialect"
	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
)

// Options configure an Engine.
type Options struct {
	// Schema is SQL text with mappings that are kept in this process instead of in HBase.
	Schema string
	// ReadOnly refuses every write and all DDL.
	ReadOnly bool
	// CacheBytes bounds the cache; 0 turns it off.
	CacheBytes int64
	Log        zerolog.Logger
}

// Engine answers SQL from the tables of one cluster.
type Engine struct {
	SQL *sqle.Engine

	client  *hbasesource.Client
	catalog *catalog.Catalog
	cache   *cache.Cache // nil for none
	locks   *locks
}

// New returns an engine. It makes no call to HBase, and does not own the client.
func New(client *hbasesource.Client, options Options) (*Engine, error) {
	pushdown.Install()
	installWrites()
	if err := closeFileAccess(); err != nil {
		return nil, err
	}
	e := &Engine{client: client, catalog: catalog.New(client), locks: newLocks()}
	if options.CacheBytes > 0 {
		e.cache = cache.New(options.CacheBytes)
	}
	e.SQL = dialect.NewEngine(provider{e}, sql.EngineOverrides{Builder: sql.BuilderOverrides{Parser: syntax.Parser{Adapt: e.adapt, PackRows: true}}})
	e.SQL.Analyzer.Catalog.AuthHandler = announcer{Engine: e}
	e.SQL.ReadOnly.Store(options.ReadOnly)
	e.SQL.Analyzer.ExecBuilder.PriorityBuilder = executor{e}
	e.SQL.Analyzer.Catalog.InfoSchema = informationSchema{e.SQL.Analyzer.Catalog.InfoSchema, e}
	return e, e.fixSchema(options.Schema)
}

// NewSession returns the session of a client that has logged in.
func (e *Engine) NewSession(ctx context.Context, conn *mysql.Conn, address string) (sql.Session, error) {
	client := sql.Client{Capabilities: conn.Capabilities}
	if account, ok := conn.UserData.(sql.MysqlConnectionUser); ok {
		client.User, client.Address = account.User, account.Host
	}
	id, _ := conn.ClientData.(string)
	s := &session{accountID: id, locks: e.locks, BaseSession: sql.NewBaseSessionWithClientServer(address, client, conn.ConnectionID)}
	s.variables.hold = usage.From(ctx).Hold()
	return s, nil
}

// Close stops the engine's background work.
func (e *Engine) Close() error {
	if e.cache != nil {
		e.cache.Close()
	}
	if err := e.SQL.Close(); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
