package faults_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/tests/gateway"
	"github.com/hsqld/hsqld/tests/localhbase"
)

func TestUnreachableZooKeeper(t *testing.T) {
	port, err := localhbase.FreePort(0)
	if err != nil {
		t.Fatal(err)
	}
	closed := localhbase.Loopback(port)
	client := hbasesource.NewClient(cluster.New(cluster.Config{ZooKeeper: []string{closed}}), hbasesource.Options{})
	t.Cleanup(func() { client.Close() })
	g := gateway.StartWith(t, nil, "default", client, engine.Options{})
	g.Expect("SELECT 1", "1")
	var asking sync.WaitGroup
	statements := []string{
		"SELECT * FROM t", "SELECT COUNT(*) FROM other.t", "SELECT * FROM hbase_cells('t')", "INSERT INTO t VALUES (1)",
		"CREATE TABLE t (k INT PRIMARY KEY)", "CREATE DATABASE other", "USE other", "DESCRIBE t", "SHOW CREATE TABLE t",
		"SHOW DATABASES", "SHOW TABLES", "SHOW FULL TABLES", "SHOW TABLE STATUS", "SHOW INDEX FROM t",
		"SELECT * FROM information_schema.schemata", "SELECT * FROM information_schema.tables",
		"SELECT * FROM information_schema.columns", "SELECT * FROM information_schema.views",
		"SELECT * FROM information_schema.statistics", "SELECT * FROM information_schema.key_column_usage",
	}
	for _, statement := range statements {
		session := g.Connect(t, "root", gateway.Password)
		asking.Go(func() {
			ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second) // well short of the budget for retries
			defer cancel()
			if _, err := session.Conn.ExecContext(ctx, statement); err == nil || !strings.Contains(err.Error(), "ZooKeeper at "+closed) {
				t.Errorf("%s: got %v, want an error that names ZooKeeper", statement, err)
			}
		})
	}
	asking.Wait()
}
