package sample

import (
	"fmt"
	"iter"
	"strconv"
	"time"

	"github.com/hsqld/hsqld/catalog/mapping"
)

// Table is an HBase table with its contents.
type Table struct {
	Namespace string // "" is the default one
	Name      string
	Mapping   *mapping.Definition // nil leaves the table to be discovered
	Families  []string
	Splits    [][]byte
	Rows      iter.Seq[Row] // in key order; may be read many times, and its rows may be kept
}

// Row is an HBase row.
type Row struct {
	Key   []byte
	Cells []Cell
}

// Cell is one value of a Row.
type Cell struct {
	Family, Qualifier string
	Value             []byte
}

// Tables returns the tables that a newcomer gets to query.
func Tables() []Table { return []Table{accessLogs(), dailyCounts(), greetings(), sources()} }

// AsRows yields the log's hits as the rows that encode makes of them.
func (t Traffic) AsRows(encode func(Hit) Row) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for hit := range t.Hits() {
			if !yield(encode(hit)) {
				return
			}
		}
	}
}

// accessLogs is about a week of a small shop, with one region for each of its web servers.
func accessLogs() Table {
	traffic := Traffic{
		Rows: 200_000, Hosts: []string{"web1", "web2", "web3", "web4"}, Pages: shopPages(),
		Visitors: 8000, Interval: 12 * time.Second, Skewed: true,
	}
	table := Table{Name: "access_logs", Families: []string{details}, Rows: traffic.AsRows(textRow)}
	for _, host := range traffic.Hosts[1:] {
		table.Splits = append(table.Splits, []byte(host))
	}
	return table
}

const details = "details"

// textRow lays a hit out under a key such as "web1-20260302-081502.417".
func textRow(h Hit) Row {
	return Row{
		Key: h.Time.AppendFormat([]byte(h.Host), "-20060102-150405.000"),
		Cells: []Cell{
			{details, "agent", []byte(h.Agent)},
			{details, "bytes", strconv.AppendInt(nil, int64(h.Bytes), 10)},
			{details, "ip", []byte(h.IP)},
			{details, "page", []byte(h.Page)},
			{details, "status", strconv.AppendInt(nil, int64(h.Status), 10)},
			{details, "time", h.Time.AppendFormat(make([]byte, 0, len(time.DateTime)), time.DateTime)},
		},
	}
}

func shopPages() []string {
	pages := []string{
		"/", "/search", "/products", "/cart", "/login", "/offers",
		"/checkout", "/account", "/orders", "/blog", "/help", "/contact",
	}
	for i := range 60 {
		for _, kind := range []string{"books", "games", "music", "tools"} {
			pages = append(pages, fmt.Sprintf("/products/%s/%d", kind, 100+i))
		}
	}
	return pages
}
