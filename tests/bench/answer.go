package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hsqld/hsqld/internal/sample"
)

// keptRows is how much of an answer is held; past that, only its digest speaks for it.
const keptRows = 1000

// answer is what a query returned. It is gathered in a run of its own, which is not timed.
type answer struct {
	rows   int
	digest uint64 // of all rows, whatever their order
	first  [][]string
}

func (a *answer) add(row []string) {
	a.rows++
	a.digest += xxh3.HashString(strings.Join(row, "\t"))
	if len(a.first) < keptRows {
		a.first = append(a.first, row)
	}
}

// A check says how got differs from want, given that both have as many rows.
type check func(got, want answer) error

func (q query) compare(got, want answer) error {
	if q.answersDiffer {
		return nil
	}
	if got.rows != want.rows || got.rows == 0 {
		return fmt.Errorf("%d rows against %d", got.rows, want.rows)
	}
	if q.check == nil {
		return sameRows(got, want)
	}
	return q.check(got, want)
}

func sameRows(got, want answer) error {
	if got.digest != want.digest {
		return fmt.Errorf("the rows differ; they begin with %q against %q", got.first[0], want.first[0])
	}
	return nil
}

// sameAverages compares (group, average) rows. Both sides give four decimal places, but Phoenix
// cuts off the rest where MySQL rounds.
func sameAverages(got, want answer) error {
	byGroup := func(a answer) [][]string { return slices.SortedFunc(slices.Values(a.first), slices.Compare) }
	wanted := byGroup(want)
	for i, row := range byGroup(got) {
		g, gotErr := strconv.ParseFloat(row[1], 64)
		w, wantErr := strconv.ParseFloat(wanted[i][1], 64)
		if cmp.Or(gotErr, wantErr) != nil || row[0] != wanted[i][0] || math.Abs(g-w) > 0.000101 {
			return fmt.Errorf("%q against %q", row, wanted[i])
		}
	}
	return nil
}

// anyRowsOf accepts whichever different rows a LIMIT picked, if the log has them.
// The columns begin with host and ts.
func anyRowsOf(traffic sample.Traffic, columns func(sample.Hit) []string) check {
	return func(got, _ answer) error {
		unseen := map[[2]string][]string{}
		for _, row := range got.first {
			unseen[[2]string(row)] = row
		}
		if len(unseen) != len(got.first) {
			return fmt.Errorf("only %d of %d keys differ", len(unseen), len(got.first))
		}
		for hit := range traffic.Hits() {
			key := [2]string{hit.Host, strconv.FormatInt(hit.Time.UnixMilli(), 10)}
			if row, ok := unseen[key]; ok && slices.Equal(row, columns(hit)) {
				delete(unseen, key)
			}
		}
		for _, row := range unseen {
			return fmt.Errorf("%q was never loaded", row)
		}
		return nil
	}
}

// sameRanking compares rows sorted by their last column, leaving the choice among ties to rowsCheck.
func sameRanking(rowsCheck check) check {
	return func(got, want answer) error {
		for i, row := range got.first {
			if last := len(row) - 1; row[last] != want.first[i][last] {
				return fmt.Errorf("place %d has %q against %q", i+1, row, want.first[i])
			}
		}
		return rowsCheck(got, want)
	}
}
