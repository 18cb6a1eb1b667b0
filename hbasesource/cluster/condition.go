package cluster

import (
	"bytes"

	"github.com/tsuna/gohbase/filter"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// maxValueTests bounds the SingleColumnValueFilters of a scan: the server shows each every cell.
const maxValueTests = 24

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
	for _, maxSpans := range [...]int{maxValueTests, 4, 1} {
		if c := translate(f, maxSpans); c.tests <= maxValueTests {
			return c
		}
	}
	all, _ := f.(hbasesource.AllOf)
	var kept condition
	for _, part := range all {
		if c := allOf(kept, translate(part, 1)); c.tests <= maxValueTests {
			kept = c
		}
	}
	return kept
}

// translate takes the hull of any set of values that has more than maxSpans spans.
func translate(f hbasesource.Filter, maxSpans int) condition {
	each := func(filters []hbasesource.Filter) []condition {
		parts := make([]condition, len(filters))
		for i, part := range filters {
			parts[i] = translate(part, maxSpans)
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

func cellIn(f hbasesource.CellIn) condition {
	test := func(operator filter.CompareType, with filter.Comparator) condition {
		family, qualifier := []byte(f.Column.Family), []byte(f.Column.Qualifier)
		return condition{filter.NewSingleColumnValueFilter(family, qualifier, operator, with, !f.Missing, true), 1, !f.Missing}
	}
	if f.Values.IsAll() {
		if f.Missing {
			return condition{}
		}
		return test(filter.GreaterOrEqual, bytewise(nil))
	}
	cases := valueCases(f.Values, func(operator filter.CompareType, value []byte) condition {
		return test(operator, bytewise(value))
	})
	if f.Width > 0 {
		// Ones ORed with a value of their length are never zero, which BitComparator calls equal.
		ones := filter.NewByteArrayComparable(bytes.Repeat([]byte{0xFF}, f.Width))
		cases = append(cases, test(filter.NotEqual, filter.NewBitComparator(filter.BitComparatorOR, ones)))
	}
	if len(cases) == 0 {
		return test(filter.Less, bytewise(nil))
	}
	return anyOf(cases...)
}

// valueCases returns conditions of which a value passes one if it is in values.
func valueCases(values span.Set, compare func(filter.CompareType, []byte) condition) []condition {
	if others := values.Complement(); len(others.Spans()) == 1 && others.IsPoints() {
		return []condition{compare(filter.NotEqual, others.Hull().Start)}
	}
	var cases []condition
	for _, one := range values.Spans() {
		if one.IsPoint() {
			cases = append(cases, compare(filter.Equal, one.Start))
			continue
		}
		var from, to condition
		if len(one.Start) > 0 {
			from = compare(filter.GreaterOrEqual, one.Start)
		}
		if len(one.Stop) > 0 {
			to = compare(filter.Less, one.Stop)
		}
		cases = append(cases, allOf(from, to))
	}
	return cases
}
