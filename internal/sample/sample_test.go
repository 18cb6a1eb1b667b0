package sample

import (
	"bytes"
	"slices"
	"testing"
	"time"
)

func TestAccessLogsAnswerTheDemoQuery(t *testing.T) {
	var last []byte
	rows, visits, pages := 0, map[string]int{}, map[string]int{}
	for row := range accessLogs().Rows {
		if bytes.Compare(last, row.Key) >= 0 {
			t.Fatalf("key %q follows %q", row.Key, last)
		}
		last = row.Key
		rows++
		ip := cell(row, "ip")
		visits[ip]++
		if ip == FrequentVisitor {
			pages[cell(row, "page")]++
		}
	}
	if rows != 200_000 || len(pages) != 12 {
		t.Errorf("got %d rows and the pages %v, want 200000 rows and a dozen pages", rows, pages)
	}
	for ip, n := range visits {
		if n > visits[FrequentVisitor] {
			t.Errorf("%s has %d hits, more than the frequent visitor's %d", ip, n, visits[FrequentVisitor])
		}
	}
}

func cell(row Row, qualifier string) string {
	return string(row.Cells[slices.IndexFunc(row.Cells, func(c Cell) bool { return c.Qualifier == qualifier })].Value)
}

func TestHitsRepeatAndAreAsManyAsAsked(t *testing.T) {
	for _, skewed := range []bool{false, true} {
		hits := Traffic{
			Rows: 1000, Hosts: []string{"a", "b", "c"}, Pages: []string{"/", "/x"},
			Visitors: 50, Interval: time.Second, Skewed: skewed,
		}.Hits()
		first, second := slices.Collect(hits), slices.Collect(hits)
		if len(first) != 1000 || !slices.Equal(first, second) {
			t.Errorf("skewed=%v: got %d hits, equal on a second reading: %v", skewed, len(first), slices.Equal(first, second))
		}
	}
}

func TestAddressesDiffer(t *testing.T) {
	all := addresses(50_000)
	slices.Sort(all)
	if n := len(slices.Compact(all)); n != 50_000 {
		t.Errorf("got %d different addresses, want 50000", n)
	}
}
