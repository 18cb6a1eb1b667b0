// Package mapping says how the columns of a SQL table lie in the key and cells of an HBase row.
// It compiles a Definition, which is a CREATE TABLE with the mapping in its comments, into a Table.
// A Table never changes, so queries share it without locks. Nothing here talks to HBase.
package mapping

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
)

// Definition is a table as CREATE TABLE states it. The catalog stores it, so its JSON is a format.
type Definition struct {
	Columns []ColumnDefinition `json:"columns"`
	Key     []string           `json:"key"`
	Comment string             `json:"comment,omitempty"`
	Dropped []string           `json:"dropped,omitempty"` // the cells of an owned table's dropped columns, as the HBase shell spells them
}

// ColumnDefinition is one column of a Definition. Type, Default and OnUpdate are SQL text.
type ColumnDefinition struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Collation string `json:"collation,omitempty"` // empty for the default, by code point
	NotNull   bool   `json:"notNull,omitempty"`
	Default   string `json:"default,omitempty"`
	OnUpdate  string `json:"onUpdate,omitempty"`
	Comment   string `json:"comment,omitempty"`
}

// Clone returns a definition that shares nothing with d.
func (d Definition) Clone() Definition {
	d.Columns, d.Key, d.Dropped = slices.Clone(d.Columns), slices.Clone(d.Key), slices.Clone(d.Dropped)
	return d
}

// Index returns the position of the named column, or -1. Column names ignore case.
func (d Definition) Index(name string) int {
	return slices.IndexFunc(d.Columns, func(c ColumnDefinition) bool { return strings.EqualFold(c.Name, name) })
}

// KeyPart returns the named column's place in the key, or -1.
func (d Definition) KeyPart(name string) int {
	return slices.IndexFunc(d.Key, func(part string) bool { return strings.EqualFold(part, name) })
}

// Equal reports whether two definitions say the same, to the letter.
func (d Definition) Equal(other Definition) bool {
	return d.Comment == other.Comment && slices.Equal(d.Key, other.Key) && slices.Equal(d.Columns, other.Columns)
}

// Rename gives a column a new name and keeps it on its cell, which the old name may have named.
func (d Definition) Rename(index int, name string) error {
	column := &d.Columns[index]
	if other := d.Index(name); other >= 0 && other != index {
		return sql.ErrColumnExists.New(name)
	}
	own, err := parseOptions(column.Comment, columnKeys)
	if part := d.KeyPart(column.Name); part >= 0 {
		d.Key[part] = name
	} else if name != column.Name && !own.has("cell") && !own.has("family") && !own.has("timestamp") {
		cell := column.Name
		if d.Kind() == Owned {
			cell = ownedCell(cell)
		}
		column.Comment = withPair(column.Comment, "cell", cell)
	}
	column.Name = name
	return err
}
