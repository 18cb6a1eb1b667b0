package hbasesource

import (
	"fmt"
	"strings"
)

// String joins the filters with AND.
func (f AllOf) String() string { return joinFilters(f, " AND ", "true") }

// String joins the filters with OR.
func (f AnyOf) String() string { return joinFilters(f, " OR ", "false") }

func joinFilters(filters []Filter, operator, empty string) string {
	if len(filters) == 0 {
		return empty
	}
	parts := make([]string, len(filters))
	for i, filter := range filters {
		parts[i] = filter.String()
		if _, simple := filter.(CellIn); !simple && len(filters) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, operator)
}

// String prints, for example: d:n in ["a", "c") or missing or not 8 bytes.
func (f CellIn) String() string {
	var cases []string
	switch {
	case f.Values.IsAll():
		cases = append(cases, "present")
	case !f.Values.Empty() || !f.Missing && f.Width == 0:
		cases = append(cases, "in "+f.Values.String())
	}
	if f.Missing {
		cases = append(cases, "missing")
	}
	if f.Width != 0 {
		cases = append(cases, fmt.Sprintf("not %d bytes", f.Width))
	}
	return f.Column.String() + " " + strings.Join(cases, " or ")
}
