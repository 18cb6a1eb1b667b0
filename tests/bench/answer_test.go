package main

import (
	"slices"
	"strings"
	"testing"
)

func TestAnswersAreCompared(t *testing.T) {
	traffic := accessLog(minRows)
	all := queries(traffic)
	hits := slices.Collect(traffic.Hits())
	top := func(i int) string { return strings.Join(rankedColumns(hits[i]), ",") }
	tied := strings.Replace(top(0), hits[0].Host, "h063", 1)

	for _, c := range []struct {
		query, got, want string
		agree            bool
	}{
		{"group-6", "200,5 404,1", "404,1 200,5", true},
		{"group-6", "200,1 404,5", "404,1 200,5", false},
		{"group-6", "200,5", "200,5 404,1", false},
		{"group-6", "", "", false},
		{"key-group", "b,2.5000 a,1.6667", "a,1.6666 b,2.5", true},
		{"key-group", "a,1.6668", "a,1.6666", false},
		{"key-group", "a,NULL", "a,0", false},
		{"key-group", "a,1", "b,1", false},
		{"top-10", top(0), tied, true},
		{"top-10", tied, top(0), false},
		{"top-10", top(1), top(0), false},
		{"top-10", top(0) + " " + top(0), top(0) + " " + tied, false},
	} {
		q := all[slices.IndexFunc(all, func(q query) bool { return q.name == c.query })]
		if err := q.compare(answerOf(c.got), answerOf(c.want)); (err == nil) != c.agree {
			t.Errorf("%s: %q against %q: got %v, want agreement to be %v", c.query, c.got, c.want, err, c.agree)
		}
	}
}

func answerOf(rows string) (a answer) {
	for row := range strings.FieldsSeq(rows) {
		a.add(strings.Split(row, ","))
	}
	return a
}
