package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/sample"
)

const (
	loadedTable      = "BENCH_LOADED"
	rowsPerStatement = 5000 // as many as Phoenix commits at once
)

// loadSuite writes rows, given as text, into a new table. A query's answer is the rows that are there afterwards.
func loadSuite(traffic sample.Traffic) suite {
	with := func(name string, load func(loader, context.Context, sample.Traffic) (time.Duration, error)) contender {
		return contender{name: name, kind: hsqldServe, wrap: func(b *bench, g *gateway) engine { return loader{b, g, load} }}
	}
	s := suite{name: "loads", title: "Loading rows of five cells into 8 regions", contenders: []contender{
		with("phoenix-upsert", loader.upsert),
		with("buffered-mutator", loader.put),
		with("import", loader.importFile),
		with("replace", statements("REPLACE")),
		with("insert", statements("INSERT")),
	}}
	for _, rows := range []int{traffic.Rows / 40, traffic.Rows / 4} {
		s.queries = append(s.queries, query{name: fmt.Sprint("load-", max(rows, minRows)), args: []any{max(rows, minRows)}})
	}
	return s
}

type loader struct {
	*bench
	gateway *gateway
	load    func(loader, context.Context, sample.Traffic) (time.Duration, error)
}

func (l loader) run(ctx context.Context, q query, _ table, each func(row []string)) (result, error) {
	took, err := l.load(l, ctx, accessLog(q.args[0].(int)))
	if err != nil {
		return result{}, err
	}
	counted, err := bare{l.client}.run(ctx, query{bare: cells(span.All())}, table{hbaseName: loadedTable}, nil)
	if each != nil {
		each(asText(counted.rows))
	}
	return result{time: took, rows: counted.rows}, cmp.Or(err, l.drop(ctx))
}

// drop removes the table, whoever made it.
func (l loader) drop(ctx context.Context) error {
	if _, err := l.phoenix.call("execute", "DROP TABLE IF EXISTS "+loadedTable); err != nil {
		return err
	}
	if l.gateway.exec(ctx, "DROP TABLE "+loadedTable) == nil {
		return nil
	}
	if err := l.client.DropTable(ctx, inDefaultNamespace(loadedTable)); !errors.Is(err, hbasesource.ErrNoTable) {
		return err
	}
	return nil
}

func (l loader) upsert(_ context.Context, traffic sample.Traffic) (time.Duration, error) {
	if _, err := l.phoenix.call("execute", phoenixDDL(loadedTable, "DEFAULT_COLUMN_FAMILY='"+family+"' "+splitOn(traffic))); err != nil {
		return 0, err
	}
	return timed(func() error { return l.phoenix.feed(traffic, "upsert", upsertInto(loadedTable)) })
}

func (l loader) put(ctx context.Context, traffic sample.Traffic) (time.Duration, error) {
	if err := l.createOwned(ctx, traffic); err != nil {
		return 0, err
	}
	return timed(func() error { return l.phoenix.feed(traffic, "put", loadedTable) })
}

func (l loader) createOwned(ctx context.Context, traffic sample.Traffic) error {
	return l.gateway.exec(ctx, "CREATE TABLE "+loadedTable+" (host CHAR(4), ts BIGINT, ip VARCHAR(15), page VARCHAR(100), status INT, bytes INT, "+
		"agent VARCHAR(100), PRIMARY KEY (host, ts)) COMMENT 'hbase: splits="+strings.Join(splitHosts(traffic), ",")+"'")
}

func (l loader) importFile(ctx context.Context, traffic sample.Traffic) (time.Duration, error) {
	dir, err := os.MkdirTemp("", "hsqld-bench-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	var text bytes.Buffer
	writer, path := csv.NewWriter(&text), filepath.Join(dir, "log.csv")
	_ = writer.Write([]string{"host", "ts", "ip", "page", "status", "bytes", "agent"}) // a buffer takes everything
	for hit := range traffic.Hits() {
		_ = writer.Write(allColumns(hit))
	}
	writer.Flush()
	if err := cmp.Or(os.WriteFile(path, text.Bytes(), 0o600), l.createOwned(ctx, traffic)); err != nil {
		return 0, err
	}
	return timed(func() error { return l.gateway.command(ctx, l.binary, "import", "--replace", loadedTable, path) })
}

// statements loads through one connection, and spells the next statement while one runs.
func statements(verb string) func(loader, context.Context, sample.Traffic) (time.Duration, error) {
	return func(l loader, ctx context.Context, traffic sample.Traffic) (time.Duration, error) {
		if err := l.createOwned(ctx, traffic); err != nil {
			return 0, err
		}
		return timed(func() error {
			var running errgroup.Group
			running.SetLimit(1)
			var values []string
			flush := func() {
				statement := verb + " INTO " + loadedTable + " VALUES " + strings.Join(values, ",")
				running.Go(func() error { return l.gateway.exec(ctx, statement) })
				values = nil
			}
			for h := range traffic.Hits() {
				if len(values) == rowsPerStatement {
					flush()
				}
				values = append(values, fmt.Sprintf("('%s',%d,'%s','%s',%d,%d,'%s')", h.Host, h.Time.UnixMilli(), h.IP, h.Page, h.Status, h.Bytes, h.Agent))
			}
			flush()
			return running.Wait()
		})
	}
}

func timed(work func() error) (time.Duration, error) {
	start := time.Now()
	err := work()
	return time.Since(start), err
}
