package engine_test

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cockroachdb/datadriven"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// startWithLogs serves, from memory, the table logs: 4 hosts in 4 regions, with 2,500 rows each.
func startWithLogs(t *testing.T) *gateway.Gateway {
	site := fixture.Memory(t)
	g := gateway.StartWith(t, site, hbasesource.DefaultNamespace, site.Client(), engine.Options{CacheBytes: gateway.CacheBytes})
	long := func(n int) string { return string(binary.BigEndian.AppendUint64(nil, uint64(n))) }
	var cells []fixture.Cell
	for i := range 10_000 {
		key := fmt.Sprintf("h%03d", i%4) + long(i/4-500)
		cells = append(cells,
			fixture.Cell{Key: key, Column: "d:page", Value: fmt.Sprint("/page/", i%7)},
			fixture.Cell{Key: key, Column: "d:bytes", Value: long(i % 1000)},
			fixture.Cell{Key: key, Column: "d:status", Value: fmt.Sprint(200 + i%3*100)},
			fixture.Cell{Key: key, Column: "d:agent", Value: "Agent"})
	}
	g.Create("logs", []string{"d"}, "h001", "h002", "h003").PutAll(cells)
	g.Exec(`CREATE TABLE logs (host CHAR(4), ts BIGINT, page VARCHAR(99) COMMENT 'hbase: cell=d:page',
		bytes BIGINT COMMENT 'hbase: cell=d:bytes', status INT COMMENT 'hbase: cell=d:status encoding=text',
		agent VARCHAR(99) COLLATE utf8mb4_0900_ai_ci COMMENT 'hbase: cell=d:agent',
		PRIMARY KEY (host, ts)) COMMENT 'hbase: table=logs'`)
	days := g.Create("days", []string{"d"})
	for day := range 3 {
		days.Put(long(1_704_067_200_000+day*86_400_000), "d:host", fmt.Sprintf("h%03d", day))
	}
	g.Exec("CREATE TABLE days (`at` DATETIME PRIMARY KEY, host CHAR(4) COMMENT 'hbase: cell=d:host') COMMENT 'hbase: table=days'")
	return g
}

var estimates = regexp.MustCompile(` \((estimated|actual) [^)]*\)`)

// TestFiles runs each statement of the files in testdata. Regenerate them with -rewrite, and read the diff.
func TestFiles(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		g := startWithLogs(t)
		datadriven.RunTest(t, path, func(t *testing.T, d *datadriven.TestData) string {
			switch d.Cmd {
			case "explain":
				return estimates.ReplaceAllString(g.Text("EXPLAIN "+d.Input), "")
			case "query":
				lines := g.Rows(d.Input)
				g.Expect(d.Input, lines...)
				return strings.Join(lines, "\n")
			case "run":
				lines, err := g.Try(d.Input)
				if err != nil {
					return err.Error()
				}
				return strings.Join(lines, "\n")
			}
			t.Fatalf("unknown command %s", d.Cmd)
			return ""
		})
	})
}
