package reads_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestGroupByThroughSplitsAndMoves(t *testing.T) {
	t.Parallel()
	fixture.Each(t, func(t *testing.T, site *fixture.Site) {
		// Tiny responses make a scan last long enough for the regions to change under it.
		g := gateway.StartWith(t, site, site.Namespace(t), site.NewClient(t, hbasesource.Options{ResponseBytes: 2000}), engine.Options{})
		table := g.Create("t", family, "r7000")
		cells := make([]fixture.Cell, 10_000)
		for i := range cells {
			cells[i] = fixture.Cell{Key: fmt.Sprintf("r%04d", i), Column: "f:g", Value: "ab"[i%2:][:1]}
		}
		table.PutAll(cells)
		const query = "SELECT `f:g`, COUNT(*) FROM t GROUP BY 1 ORDER BY 1"
		g.Expect(query, "a|5000", "b|5000")
		table.Split("r5000")
		g.Expect(query, "a|5000", "b|5000")

		stop, answers := make(chan struct{}), make(chan string)
		go func() {
			defer close(answers)
			for {
				lines, err := g.Try(query)
				select {
				case <-stop:
					answers <- fmt.Sprint(lines, err)
					return
				default:
					if got := fmt.Sprint(lines, err); got != "[a|5000 b|5000] <nil>" {
						<-stop
						answers <- got
						return
					}
				}
			}
		}()
		table.Move()
		table.Split("r9000")
		close(stop)
		if got := <-answers; got != "[a|5000 b|5000] <nil>" {
			t.Errorf("while regions changed, the answer was %s", got)
		}
	})
}

func TestSlowClientOutlivesTheScannerLease(t *testing.T) {
	t.Parallel()
	g := gateway.Start(t, fixture.HBase(t))
	cells := make([]fixture.Cell, 50_000)
	for i := range cells {
		cells[i] = fixture.Cell{Key: fmt.Sprintf("r%05d", i), Column: "f:v", Value: strings.Repeat("v", 1000)}
	}
	g.Create("t", family).PutAll(cells)
	mapT(g, "v TEXT")
	rows, err := g.Conn.QueryContext(t.Context(), "SELECT k, v FROM t ORDER BY k")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	read := 0
	for ; rows.Next(); read++ {
		var key, value string
		if err := rows.Scan(&key, &value); err != nil || read >= len(cells) || key != cells[read].Key || value != cells[read].Value {
			t.Fatalf("row %d has the key %q: %v", read, key, err)
		}
		if read == 10 {
			time.Sleep(15 * time.Second) // the test cluster's lease is 5 s, and it looks every 10 s at most
		}
	}
	if rows.Err() != nil || read != len(cells) {
		t.Errorf("read %d rows of %d: %v", read, len(cells), rows.Err())
	}
}

func TestARegionThatKeepsChangingKeepsItsFilter(t *testing.T) {
	t.Parallel()
	g := gateway.Start(t, fixture.HBase(t))
	g.Exec("CREATE TABLE busy (k INT PRIMARY KEY, v INT)")
	g.Exec("INSERT INTO busy VALUES (0, 1)")
	for k := 1; k <= 4; k++ {
		g.Exec("INSERT INTO busy VALUES (?, 2)", k)
		if rows, _ := work(g, "SELECT COUNT(*) FROM busy WHERE v = 1"); rows != 1 {
			t.Errorf("after %d changes, %d rows came; want only the one that passes", k, rows)
		}
	}
}
