package engine_test

import (
	"runtime"
	"testing"
)

// The memory store allocates for the rows that it sends, so that cost is taken out by a query that decodes nothing.
func TestDecodingAndAggregatingAllocateNothingForARow(t *testing.T) {
	const rows = 10_000
	g := startWithLogs(t)
	g.Exec("SET hsqld_cache = OFF")
	allocations := func(query string) int64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		g.Rows(query)
		runtime.ReadMemStats(&after)
		return int64(after.Mallocs - before.Mallocs)
	}
	floor := allocations("SELECT COUNT(*) FROM logs")
	for _, query := range []string{
		"SELECT page, COUNT(*), SUM(bytes), AVG(status), MIN(ts), MAX(host), COUNT(DISTINCT bytes) FROM logs WHERE status > 0 AND page <> '' GROUP BY page",
		"SELECT host, status DIV 100, COUNT(*) FROM logs WHERE page LIKE '%/_' GROUP BY 1, 2",
	} {
		if extra := allocations(query) - floor; extra > rows/2 {
			t.Errorf("%s\nallocated %d times more than a count of its %d rows", query, extra, rows)
		}
	}
}
