package main

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"

	"github.com/hsqld/hsqld/internal/sample"
	"github.com/hsqld/hsqld/tests/clients"
)

// interfaceSuite asks a small, a middling and two large questions through each kind of client.
func interfaceSuite(traffic sample.Traffic) suite {
	all, logs := contenders(traffic), queries(traffic)
	phoenix, direct := all[0], all[2]
	direct.name = "go"
	point := only(queries(traffic), "point")[0]
	s := suite{
		name: "interfaces", title: fmt.Sprintf("Through each client, %d rows", traffic.Rows), contenders: []contender{phoenix, direct},
		queries: append(only(logs, "group-50k", "first-100"),
			query{name: "point-text", sql: fmt.Sprintf("SELECT * FROM $T WHERE host = '%s' AND ts = %d", point.args...)},
			query{name: "region-rows", sql: "SELECT * FROM $T WHERE host < 'h008'"}),
	}
	with := func(name string, wrap func(*bench, *gateway) engine) {
		s.contenders = append(s.contenders, contender{name: name, kind: hsqldServe, table: direct.table, wrap: wrap})
	}
	with("jdbc", func(b *bench, g *gateway) engine { return jdbc{b.phoenix, g} })
	with("odbc", func(_ *bench, g *gateway) engine { return odbc{g, clients.ODBCDrivers[0]} })
	with("export", func(b *bench, g *gateway) engine { return exporter{g, b.binary} })
	s.queries[1].runs, s.queries[2].runs = 25, 25 // two of the clients start a process for each
	return s
}

// jdbc asks the gateway through Connector/J, from the JVM that asks Phoenix.
type jdbc struct {
	java    *phoenix
	gateway *gateway
}

func (j jdbc) run(ctx context.Context, q query, t table, each func(row []string)) (result, error) {
	jar, err := clients.Find("java/mysql-connector-j.jar")
	if err == nil {
		_, err = j.java.call("ask", fmt.Sprintf("jdbc:mysql://127.0.0.1:%d/?user=root&password=%s", j.gateway.port, j.gateway.password), jar)
	}
	if err != nil {
		return result{}, err
	}
	r, err := j.java.run(ctx, q, table{hbaseName: j.gateway.nameOf(t)}, each)
	_, back := j.java.call("ask")
	return r, cmp.Or(err, back)
}

// exporter times the command that writes a CSV file, from its start.
type exporter struct {
	*gateway
	binary string
}

func (e exporter) run(ctx context.Context, q query, t table, each func(row []string)) (r result, err error) {
	dir, err := os.MkdirTemp("", "hsqld-bench-")
	if err != nil {
		return r, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "rows.csv")
	if r.time, err = timed(func() error { return e.command(ctx, e.binary, "export", q.on(e.nameOf(t)), "-o", path) }); err != nil {
		return r, err
	}
	file, err := os.Open(path)
	if err != nil {
		return r, err
	}
	defer file.Close()
	lines, err := csv.NewReader(file).ReadAll()
	for i := 1; each != nil && i < len(lines); i++ {
		each(lines[i])
	}
	r.rows = len(lines) - 1
	return r, err
}
