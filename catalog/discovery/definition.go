package discovery

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

const (
	rowKey = "row_key"

	maxFamilyColumns = 500
	maxColumns       = 1000
	// keyCharacters, at four bytes each, leave half of MySQL's row size to the other columns.
	keyCharacters = 8192
)

// field is what becomes one column: a cell, or a whole family.
type field struct {
	column      hbasesource.Column
	wholeFamily bool
	values      []string // of a cell, in key order
}

func (f field) String() string {
	if f.wholeFamily {
		return f.column.Family
	}
	return f.column.Family + ":" + f.column.Qualifier
}

func compareColumns(a, b hbasesource.Column) int {
	return cmp.Or(cmp.Compare(a.Family, b.Family), cmp.Compare(a.Qualifier, b.Qualifier))
}

// tally counts what the sample holds of one family.
type tally struct{ rows, cells, qualifiers int }

// holdsData reports whether the family's qualifiers are data, such as times, rather than names.
func (t tally) holdsData() bool {
	const enoughRows, enoughQualifiers = 10, 50
	hardlyRepeat := t.rows >= enoughRows && t.qualifiers >= enoughQualifiers && t.cells < 2*t.qualifiers
	return t.qualifiers > maxFamilyColumns || hardlyRepeat
}

// fields returns the sample's columns in HBase's order.
func (s *Sample) fields() (fields []field) {
	values, families := map[hbasesource.Column][]string{}, map[string]tally{}
	for _, r := range s.rows {
		for i, c := range r.cells {
			t := families[c.column.Family]
			if t.cells++; values[c.column] == nil {
				t.qualifiers++
			}
			if r.startsFamily(i) {
				t.rows++
			}
			values[c.column], families[c.column.Family] = append(values[c.column], c.value), t
		}
	}
	folded := foldedFamilies(families)
	for family := range folded {
		fields = append(fields, field{column: hbasesource.Column{Family: family}, wholeFamily: true})
	}
	for column, values := range values {
		if !folded[column.Family] {
			fields = append(fields, field{column: column, values: values})
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return compareColumns(a.column, b.column) })
	return fields
}

// foldedFamilies returns the families that show as one JSON column.
func foldedFamilies(families map[string]tally) map[string]bool {
	smallestFirst := slices.SortedFunc(maps.Keys(families), func(a, b string) int {
		return cmp.Or(families[a].qualifiers-families[b].qualifiers, cmp.Compare(a, b))
	})
	folded, columns := map[string]bool{}, 0
	for _, family := range smallestFirst {
		if t := families[family]; t.holdsData() || columns+t.qualifiers > maxColumns {
			folded[family] = true
		} else {
			columns += t.qualifiers
		}
	}
	return folded
}

func (s *Sample) keys() []string {
	keys := make([]string, len(s.rows))
	for i, r := range s.rows {
		keys[i] = r.key
	}
	return keys
}

// Definition returns the mapping of the discovered table: row_key, and a column for each sampled cell.
func (s *Sample) Definition() mapping.Definition {
	fields := s.fields()
	wanted := []string{rowKey}
	for _, f := range fields {
		wanted = append(wanted, f.String())
	}
	columns := []mapping.ColumnDefinition{{Name: rowKey, Type: wholeKeyType(s.keys()), NotNull: true}}
	for i, name := range mapping.ColumnNames(wanted)[1:] {
		columns = append(columns, fields[i].define(name, fields[i].guess(guessType)))
	}
	return mapping.Definition{Columns: columns, Key: []string{rowKey}, Comment: mapping.Comment(s.tableOption()...)}
}

// tableOption names the namespace too, so that the statement runs in any database.
func (s *Sample) tableOption() []string {
	return []string{"table", s.source.Namespace + ":" + s.source.Name}
}

func (f field) guess(fromValues func([]string) guess) guess {
	if f.wholeFamily {
		return guess{sqlType: "json"}
	}
	return fromValues(f.values)
}

func (f field) define(name string, g guess) mapping.ColumnDefinition {
	var place []string
	switch {
	case f.wholeFamily:
		place = []string{"family", f.String()}
	case name != f.String() || f.column.Qualifier == "":
		place = []string{"cell", f.String()}
	}
	return mapping.ColumnDefinition{Name: name, Type: g.sqlType, Comment: mapping.Comment(append(place, g.options()...)...)}
}

func wholeKeyType(keys []string) string {
	if all(keys, isText) && longest(keys) <= keyCharacters/2 {
		return varchar(keyCharacters)
	}
	return varbinary(hbasesource.MaxKeyLength)
}

func varchar(length int) string   { return fmt.Sprintf("varchar(%d)", length) }
func varbinary(length int) string { return fmt.Sprintf("varbinary(%d)", length) }
