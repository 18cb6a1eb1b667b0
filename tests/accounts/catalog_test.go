package accounts

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func catalogTable(t *testing.T, site *fixture.Site) *fixture.Table {
	return site.Table(t, hbasesource.TableName{Namespace: "hsqld", Name: "catalog"})
}

func TestConcurrentChangesAreAllKept(t *testing.T) {
	const gateways, each = 3, 5
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		g.Create("raw", []string{"d"}).Put("k", "d:v", "x")
		g.Exec("CREATE TABLE shared (k VARBINARY(9) PRIMARY KEY) COMMENT 'hbase: table=raw'")
		user := newUser(t, g)
		var running sync.WaitGroup
		var winners atomic.Int32
		for i := range gateways {
			other := another(t, g)
			running.Go(func() {
				if _, err := other.Try(fmt.Sprintf("CREATE VIEW contested AS SELECT %d", i)); err == nil {
					winners.Add(1)
				}
				for j := range each {
					for _, statement := range []string{"GRANT SELECT ON db%d_%d.* TO " + user, "ALTER TABLE shared ADD `d:c%d_%d` TEXT"} {
						if _, err := other.Try(fmt.Sprintf(statement, i, j)); err != nil {
							t.Error(err)
						}
					}
				}
			})
		}
		running.Wait()
		fresh := another(t, g)
		grants, columns := fresh.Rows("SHOW GRANTS FOR "+user), fresh.Rows("DESCRIBE shared")
		if len(grants) != 1+gateways*each || len(columns) != 1+gateways*each || winners.Load() != 1 {
			t.Errorf("%d made the same view; grants %q; columns %q", winners.Load(), grants, columns)
		}
	})
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	const newer = `{"format":2,"accounts":{"unheard":"of"}}`
	g := start(t)
	name := newUser(t, g, "SELECT ON *")
	catalog := catalogTable(t, g.Site)
	before := catalog.Cells()
	defer catalog.Delete("accounts")
	catalog.Put("accounts", "c:entry", newer)
	catalog.Put("table\x00"+g.Database+"\x00secret", "c:entry", newer)

	fresh := another(t, g)
	for _, statement := range []string{
		"CREATE USER b IDENTIFIED BY 'b'", "DROP USER " + name, "GRANT INSERT ON * TO " + name, "SELECT * FROM secret", "DROP TABLE secret",
		"CREATE TABLE secret (id INT PRIMARY KEY)", "CREATE OR REPLACE VIEW secret AS SELECT 1", "RENAME TABLE secret TO other", "DROP VIEW secret",
		"DROP DATABASE " + g.Database,
	} {
		fresh.Fails(statement, "newer hsqld", "upgrade")
	}
	wantError(t, fresh.Open(t, name, password).Ping(), "only root")
	fresh.Expect("SELECT note FROM `open`", "hello")
	if after := catalog.Cells(); len(after) != len(before) || strings.Count(fmt.Sprint(after), newer) != 2 {
		t.Errorf("the catalog was changed: %v", after)
	}
}

// unreadable is a store whose reads fail on demand.
type unreadable struct {
	hbasesource.Store
	broken atomic.Bool
}

var errBroken = errors.New("the disk is gone")

func (s *unreadable) Get(ctx context.Context, region hbasesource.Region, scan hbasesource.Scan, keys [][]byte) (hbasesource.Page, int, error) {
	if s.broken.Load() {
		return hbasesource.Page{}, 0, errBroken
	}
	return s.Store.Get(ctx, region, scan, keys)
}

func TestNobodyRunsOnStaleRights(t *testing.T) {
	site := fixture.Memory(t)
	store := &unreadable{Store: site.Store()}
	g := gateway.StartWith(t, site, site.Namespace(t), hbasesource.NewClient(store, hbasesource.Options{}), engine.Options{})
	name := newUser(t, g, "SELECT ON *")
	user := g.Connect(t, name, password)
	store.broken.Store(true)
	time.Sleep(time.Second)
	user.Fails("SELECT 1", "reading the accounts")
	wantError(t, g.Open(t, name, password).Ping(), "only root")
	g.Connect(t, "root", gateway.Password).Expect("SELECT 1", "1")
	store.broken.Store(false)
	user.Expect("SELECT 1", "1")
}
