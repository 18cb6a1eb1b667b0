package cluster

import (
	"fmt"
	"strings"

	"github.com/tsuna/gohbase/filter"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// longestBound keeps a pattern shallow: Java compiles and matches one by recursion.
const longestBound = 64

// matching returns a comparator that equals the values which start as a Java pattern says, one character for a byte.
func matching(pattern string) filter.Comparator {
	return filter.NewRegexStringComparator(`(?s)\A(?:`+pattern+`)`, 0, "ISO-8859-1", "JAVA")
}

// patternOf matches the values of a set, and if width is not 0 those of any other length.
// Where a bound is very long it matches some more.
func patternOf(values span.Set, width int) string {
	var cases []string
	for _, one := range values.Spans() {
		cases = append(cases, spanPattern(one))
	}
	if width > 0 {
		cases = append(cases, fmt.Sprintf(`(?!.{%d}\z)`, width))
	}
	return strings.Join(cases, "|")
}

func spanPattern(s span.Span) string {
	if s.IsPoint() && len(s.Start) <= longestBound {
		return literalPattern(s.Start) + `\z`
	}
	if s.Start = s.Start[:min(len(s.Start), longestBound)]; len(s.Stop) > longestBound {
		s.Stop = span.PrefixEnd(s.Stop[:longestBound])
	}
	if len(s.Stop) == 0 {
		return atLeast(s.Start)
	}
	shared := 0
	for shared < min(len(s.Start), len(s.Stop)) && s.Start[shared] == s.Stop[shared] {
		shared++
	}
	return literalPattern(s.Start[:shared]) + "(?!" + atLeast(s.Stop[shared:]) + ")" + atLeast(s.Start[shared:])
}

// atLeast matches the values that do not sort before bound.
func atLeast(bound []byte) string {
	if len(bound) == 0 {
		return ""
	}
	return fmt.Sprintf(`(?:[^\x00-\x%02x]|\x%02x%s)`, bound[0], bound[0], atLeast(bound[1:]))
}

func literalPattern(raw []byte) string {
	var pattern strings.Builder
	for _, b := range raw {
		fmt.Fprintf(&pattern, `\x%02x`, b)
	}
	return pattern.String()
}
