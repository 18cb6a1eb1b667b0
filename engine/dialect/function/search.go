package function

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
)

var searchFunctions = map[string]definition{
	"locate": collated(3, func(f *frame, c sql.CollationID) any { return f.locate(c, f.text(0), f.text(1), f.intOr(2, 1)) }),
	"instr":  collated(2, func(f *frame, c sql.CollationID) any { return f.locate(c, f.text(1), f.text(0), 1) }),
	"strcmp": collated(2, func(f *frame, c sql.CollationID) any {
		return int64(slices.Compare(f.weights(f.text(0), c), f.weights(f.text(1), c)))
	}),
	"find_in_set":     collated(2, findInSet),
	"replace":         define(3, 3, grown, replace),
	"substring_index": define(3, 3, part, substringIndex),
}

// collated defines an integer function of text in the collation of its first two arguments, or
// for a search, of the text that is searched.
func collated(most int, fn func(*frame, sql.CollationID) any) definition {
	return definition{2, most, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
		collation, _ := collationOf(ctx, args[:2]...)
		if searched, ok := map[string]int{"instr": 0, "locate": 1}[name]; ok {
			collation, _ = collationOf(ctx, args[searched])
		}
		return define(2, most, integer, func(f *frame) any { return fn(f, collation) }).build(ctx, name, args)
	}}
}

func (f *frame) locate(collation sql.CollationID, needle, haystack string, from int64) int64 {
	wanted, all := f.weights(needle, collation), f.weights(haystack, collation)
	for i := from - 1; from > 0 && i <= int64(len(all)-len(wanted)); i++ {
		if slices.Equal(all[i:i+int64(len(wanted))], wanted) {
			return i + 1
		}
	}
	return 0
}

func findInSet(f *frame, collation sql.CollationID) any {
	wanted, set := f.weights(f.text(0), collation), f.text(1)
	if set == "" {
		return int64(0)
	}
	var position int64
	for item := range strings.SplitSeq(set, ",") {
		if position++; slices.Equal(f.weights(item, collation), wanted) {
			return position
		}
	}
	return int64(0)
}

func replace(f *frame) any {
	s, old, replacement := f.text(0), f.text(1), f.text(2)
	if old == "" || !f.fits(int64(len(s)+strings.Count(s, old)*(len(replacement)-len(old)))) {
		return s
	}
	return strings.ReplaceAll(s, old, replacement)
}

func substringIndex(f *frame) any {
	s, delimiter, n := f.text(0), f.text(1), f.int(2)
	if delimiter == "" {
		return ""
	}
	count := int64(strings.Count(s, delimiter))
	after := func(delimiters int64) (at int) {
		for range delimiters {
			at += strings.Index(s[at:], delimiter) + len(delimiter)
		}
		return at
	}
	switch {
	case n == 0:
		return ""
	case n < 0:
		return s[after(max(count+1+n, 0)):]
	case n > count:
		return s
	}
	return s[:after(n)-len(delimiter)]
}
