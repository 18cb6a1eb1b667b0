package cluster

import (
	"github.com/tsuna/gohbase/filter"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	maxValueTests = 24 // SingleColumnValueFilters of a scan: the server shows each every cell
	maxSpans      = 64 // of one test, which tries each in turn; more are widened to their hull
)

// condition is a hbasesource.Filter in HBase's terms, or a wider one. The zero condition passes all.
//
// A SingleColumnValueFilter includes every cell until its own fails the test. So in any nesting
// of lists, a row that passes keeps all of its cells.
type condition struct {
	filter    filter.Filter
	tests     int
	needsCell bool // whether it rejects a row that has none of the cells it names
}

// valueCondition translates a filter, and widens it until it is cheap enough.
func valueCondition(f hbasesource.Filter) condition {
	if widened, ok := f.(orReference); ok {
		return widened.condition()
	}
	if c := translate(f); c.tests <= maxValueTests {
		return c
	}
	all, _ := f.(hbasesource.AllOf)
	var kept condition
	for _, part := range all {
		if c := allOf(kept, translate(part)); c.tests <= maxValueTests {
			kept = c
		}
	}
	return kept
}

func translate(f hbasesource.Filter) condition {
	each := func(filters []hbasesource.Filter) []condition {
		parts := make([]condition, len(filters))
		for i, part := range filters {
			parts[i] = translate(part)
		}
		return parts
	}
	switch f := f.(type) {
	case hbasesource.AllOf:
		return allOf(each(f)...)
	case hbasesource.AnyOf:
		return anyOf(each(f)...)
	case hbasesource.CellIn:
		if len(f.Values.Spans()) > maxSpans {
			f.Values = span.Of(f.Values.Hull())
		}
		return cellIn(f)
	}
	return condition{}
}

func allOf(parts ...condition) (all condition) {
	var filters []filter.Filter
	for _, part := range parts {
		filters, all.tests = append(filters, part.filter), all.tests+part.tests
		all.needsCell = all.needsCell || part.needsCell
	}
	all.filter = combine(filter.MustPassAll, filters...)
	return all
}

func anyOf(parts ...condition) condition {
	some := condition{needsCell: len(parts) > 0}
	var filters []filter.Filter
	for _, part := range parts {
		if part.filter == nil {
			return condition{}
		}
		filters, some.tests = append(filters, part.filter), some.tests+part.tests
		some.needsCell = some.needsCell && part.needsCell
	}
	some.filter = combine(filter.MustPassOne, filters...)
	return some
}

// cellIn makes one test, since a list of them costs the server more than a pattern does.
func cellIn(f hbasesource.CellIn) condition {
	if f.Values.IsAll() && f.Missing {
		return condition{}
	}
	operator, with := comparisonFor(f.Values, f.Width)
	return condition{filter.NewSingleColumnValueFilter([]byte(f.Column.Family), []byte(f.Column.Qualifier), operator, with, !f.Missing, true), 1, !f.Missing}
}

func comparisonFor(values span.Set, width int) (filter.CompareType, filter.Comparator) {
	spans, others := values.Spans(), values.Complement().Spans()
	switch {
	case width > 0 && !values.IsAll():
	case len(spans) == 0:
		return filter.Less, bytewise(nil)
	case len(spans) == 1 && spans[0].IsPoint():
		return filter.Equal, bytewise(spans[0].Start)
	case len(others) == 1 && others[0].IsPoint():
		return filter.NotEqual, bytewise(others[0].Start)
	case len(spans) == 1 && len(spans[0].Stop) == 0:
		return filter.GreaterOrEqual, bytewise(spans[0].Start)
	case len(spans) == 1 && len(spans[0].Start) == 0:
		return filter.Less, bytewise(spans[0].Stop)
	}
	return filter.Equal, matching(patternOf(values, width))
}
