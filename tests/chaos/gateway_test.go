package chaos_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/tests/localhbase"
)

// gateway is `hsqld serve` with its default settings, and pools of connections to it.
type gateway struct {
	*localhbase.Restartable
	cached, uncached *sql.DB
	changes          atomic.Int64 // counts deaths and returns, so it is odd while the gateway is down
}

func buildGateway(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "hsqld")
	build := exec.CommandContext(t.Context(), "go", "build", "-tags", "gms_pure_go", "-o", binary, "github.com/hsqld/hsqld/cmd/hsqld")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("building the gateway: %v\n%s", err, out)
	}
	return binary
}

func startGateway(t *testing.T, name, binary, zooKeeper string) *gateway {
	port, err := localhbase.FreePort(0)
	if err != nil {
		t.Fatal(err)
	}
	address, password := localhbase.Loopback(port), rand.Text()
	open := func(cache string) *sql.DB {
		config := mysql.NewConfig()
		config.User, config.Passwd, config.Addr, config.Logger = "root", password, address, &mysql.NopLogger{}
		config.Params = map[string]string{"hsqld_cache": cache}
		connector, err := mysql.NewConnector(config)
		if err != nil {
			t.Fatal(err)
		}
		db := sql.OpenDB(connector)
		db.SetMaxIdleConns(2 * chains)
		t.Cleanup(func() { db.Close() })
		return db
	}
	g := &gateway{cached: open("ON"), uncached: open("OFF"), Restartable: &localhbase.Restartable{
		Name: name, ReadyLine: `"serving"`, Command: []string{
			"env", "HSQLD_ROOT_PASSWORD=" + password, binary, "serve", "--zookeeper", zooKeeper, "--listen", address, "--http", localhbase.Loopback(0),
		},
	}}
	t.Cleanup(g.Kill)
	g.changes.Store(1)
	g.revive(t)
	return g
}

func (g *gateway) down() bool { return g.changes.Load()%2 == 1 }

func (g *gateway) kill() {
	g.changes.Add(1)
	g.Kill()
}

// revive starts the gateway if the test has killed it. It must not end in any other way.
func (g *gateway) revive(t *testing.T) {
	if !g.down() {
		if !g.Running() {
			t.Fatalf("%s has ended by itself", g.Name)
		}
		return
	}
	if err := localhbase.Revive(t.Context(), g.Restartable); err != nil {
		t.Fatal(err)
	}
	g.changes.Add(1)
}

// watch returns a function that tells whether the gateway has been down since now.
func (g *gateway) watch() (lost func() bool) {
	before := g.changes.Load()
	return func() bool { return before%2 == 1 || g.changes.Load() != before }
}

func (g *gateway) silent() bool {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	return g.uncached.PingContext(ctx) != nil
}
