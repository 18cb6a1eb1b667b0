package main

import (
	"strings"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/sample"
)

// skipScanRows is how many rows of each host the skip-scan query reads.
const skipScanRows = 100

type query struct {
	name string
	sql  string // the same text for every engine, with $T for the table
	args []any  // if there are any, the query is prepared
	// check compares two answers; nil asks for the same rows in any order.
	check check
	// answersDiffer says that the contenders hold different rows.
	answersDiffer bool
	// runs is how often a query too quick to time once is run in a round.
	runs int
	// bare is the least that must be read from the plain table to answer.
	bare hbasesource.Scan
}

func (q query) on(table string) string { return strings.ReplaceAll(q.sql, "$T", table) }

func (q query) runsPerRound() int { return max(1, q.runs) }

func queries(traffic sample.Traffic) []query {
	all := span.All()
	from := sample.Start.Add(time.Duration((traffic.Rows/hosts-skipScanRows)/2) * traffic.Interval)
	to := from.Add((skipScanRows - 1) * traffic.Interval)
	var window []span.Span
	for _, host := range traffic.Hosts {
		window = append(window, span.Span{Start: bytesKey(host, from), Stop: span.After(bytesKey(host, to))})
	}
	between := strings.Join(asText(from.UnixMilli(), "AND", to.UnixMilli()), " ")
	onePage := cells(all, "ip", "page")
	onePage.Filter = hbasesource.CellIn{Column: onePage.Cells[1], Values: span.Of(span.Point([]byte("/page/7")))}

	return []query{
		{name: "count", sql: "SELECT COUNT(*) FROM $T", bare: cells(all)},
		{name: "group-6", sql: "SELECT status, COUNT(*) FROM $T GROUP BY status", bare: cells(all, "status")},
		{name: "group-1k", sql: "SELECT page, COUNT(*) FROM $T GROUP BY page", bare: cells(all, "page")},
		{name: "group-50k", sql: "SELECT ip, COUNT(*), SUM(bytes) FROM $T GROUP BY ip", bare: cells(all, "bytes", "ip")},
		{name: "filter-group", sql: "SELECT ip, COUNT(*) FROM $T WHERE page = '/page/7' GROUP BY ip", bare: onePage},
		{name: "distinct", sql: "SELECT COUNT(DISTINCT ip) FROM $T", bare: cells(all, "ip")},
		{
			name: "key-group", sql: "SELECT host, AVG(bytes) FROM $T GROUP BY host",
			bare: cells(all, "bytes"), check: sameAverages,
		},
		{
			name: "top-10", sql: "SELECT host, ts, bytes FROM $T ORDER BY bytes DESC LIMIT 10",
			bare: cells(all, "bytes"), check: sameRanking(anyRowsOf(traffic, rankedColumns)),
		},
		{
			name: "one-region", sql: "SELECT page, COUNT(*) FROM $T WHERE host < 'h008' GROUP BY page",
			bare: cells(span.Below([]byte("h008")), "page"), runs: 3,
		},
		{
			// The bare scan is told the hosts, which an engine has to find.
			name: "skip-scan", sql: "SELECT COUNT(*), SUM(bytes) FROM $T WHERE ts BETWEEN " + between,
			bare: cells(span.Of(window...), "bytes"), runs: 5,
		},
		{name: "export", sql: "SELECT * FROM $T", bare: hbasesource.Scan{Keys: all, AllCells: true}},
		{
			name: "first-100", sql: "SELECT * FROM $T LIMIT 100",
			bare: hbasesource.Scan{Keys: all, AllCells: true, Expect: 100}, check: anyRowsOf(traffic, allColumns), runs: 300,
		},
		{
			name: "point", sql: "SELECT * FROM $T WHERE host = ? AND ts = ?", args: []any{"h037", from.UnixMilli()},
			bare: hbasesource.Scan{Keys: span.Of(span.Point(bytesKey("h037", from))), AllCells: true}, runs: 3000,
		},
	}
}

func rankedColumns(h sample.Hit) []string { return asText(h.Host, h.Time.UnixMilli(), h.Bytes) }

func cells(keys span.Set, qualifiers ...string) hbasesource.Scan {
	scan := hbasesource.Scan{Keys: keys}
	for _, qualifier := range qualifiers {
		scan.Cells = append(scan.Cells, hbasesource.Column{Family: family, Qualifier: qualifier})
	}
	return scan
}
