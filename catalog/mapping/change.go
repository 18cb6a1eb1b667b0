package mapping

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const rewriteCure = "ALTER TABLE rewrites no cells, so add a new column, fill it with UPDATE and drop the old one, or copy the table"

// Change holds the columns of an owned table whose stored values a new definition may misread.
type Change struct {
	before, after *Table
	doubtful      [][2]*Column // before, or nil if it is new, and after
}

// Compare matches the columns of two versions of an owned table by where they lie.
func Compare(before, after *Table) (*Change, error) {
	change := &Change{before: before, after: after}
	samePlace := func(a *Column) func(*Column) bool {
		return func(b *Column) bool { return a.Role == b.Role && a.Cell == b.Cell && a.Part == b.Part }
	}
	for _, column := range before.Columns {
		if column.Role == CellValue && !after.IsLeftover(column.Cell) && !slices.ContainsFunc(after.Columns, samePlace(column)) {
			return nil, fmt.Errorf("the values of %s are in the cell %s, which cannot change; %s", column.Name, column.Cell, rewriteCure)
		}
	}
	for _, column := range after.Columns {
		if column.Role != KeyPart && column.Role != CellValue {
			continue
		}
		keeps := func(old *Column) bool { return samePlace(column)(old) && column.holdsAllOf(old) }
		switch at := slices.IndexFunc(before.Columns, samePlace(column)); {
		case at < 0 && !column.Nullable && column.Absent.Null:
			change.doubtful = append(change.doubtful, [2]*Column{nil, column})
		case at >= 0 && !slices.ContainsFunc(before.Columns, keeps):
			change.doubtful = append(change.doubtful, [2]*Column{before.Columns[at], column})
		}
	}
	return change, nil
}

// SameSettings reports whether two tables' comments hold the same pairs.
func (d Definition) SameSettings(other Definition) bool {
	first, _ := parseOptions(d.Comment, tableKeys)
	second, _ := parseOptions(other.Comment, tableKeys)
	return maps.Equal(first, second)
}

// holdsAllOf reports whether c reads, whatever the data, all that old can have written.
func (c *Column) holdsAllOf(old *Column) bool {
	now, then := c.spec, old.spec
	if !now.Type.Fixed && now.Type.Length > then.Type.Length && then.Type.Length > 0 {
		then.Type.Length = now.Type.Length
	}
	return now == then && (c.Nullable || !old.Nullable) && sameValue(c.Absent, old.Absent) && (c.member == nil || c.Type.Equals(old.Type))
}

func sameValue(a, b codec.Value) bool {
	return a.Null == b.Null && a.Word == b.Word && bytes.Equal(a.Bytes, b.Bytes)
}

// Harmless reports whether there is no need to look at the data.
func (c *Change) Harmless() bool { return len(c.doubtful) == 0 }

// Cells lists the cells that Check needs.
func (c *Change) Cells() []hbasesource.Column {
	var wanted Wanted
	for _, pair := range c.doubtful {
		wanted.Add(pair[1])
	}
	return wanted.Cells
}

// Check fails if one of the rows would read differently after the change.
func (c *Change) Check(ctx context.Context, rows hbasesource.Block) error {
	for row := range rows.Rows() {
		for _, pair := range c.doubtful {
			if err := c.checkValue(ctx, row, pair[0], pair[1]); err != nil {
				return fmt.Errorf("row %s of %s would not be readable with %s as %s (%w); %s",
					span.Quote(row.Key()), c.after, pair[1].Name, pair[1].Type, err, rewriteCure)
			}
		}
	}
	return nil
}

func (c *Change) checkValue(ctx context.Context, row hbasesource.Row, old, changed *Column) error {
	now, err := c.after.Decode(changed, row)
	if err != nil || old == nil {
		return err
	}
	then, err := c.before.Decode(old, row)
	if err != nil { // the change repairs it
		return nil //nolint:nilerr // see above
	}
	same := now.Null && then.Null
	if !now.Null && !then.Null {
		same = sameMeaning(ctx, old, then, changed, now)
	}
	if same && changed.Role == KeyPart { // or a lookup would miss the row
		a, _ := old.Codec.Append(nil, then)
		b, _ := changed.Codec.Append(nil, now)
		same = bytes.Equal(a, b)
	}
	if !same {
		return errors.New("its bytes would mean another value")
	}
	return nil
}

func sameMeaning(ctx context.Context, old *Column, then codec.Value, changed *Column, now codec.Value) bool {
	if old.spec.Type.Kind >= codec.Text && changed.spec.Type.Kind >= codec.Text {
		return bytes.Equal(then.Bytes, now.Bytes)
	}
	converted, inRange, err := changed.Type.Convert(ctx, old.Boxer(time.UTC)(then))
	if err != nil || inRange != sql.InRange {
		return false
	}
	v, err := changed.Unbox(ctx, converted, time.UTC)
	return err == nil && sameValue(v, now)
}

// Decode reads one column of one row. Scans have a faster way.
func (t *Table) Decode(c *Column, row hbasesource.Row) (codec.Value, error) {
	switch c.Role {
	case KeyPart:
		return t.DecodeKey(c, row.Key())
	case WholeFamily:
		return c.DecodeFamily(row)
	}
	for cell := range row.Cells() {
		if string(cell.Qualifier()) == c.Cell.Qualifier && string(cell.Family()) == c.Cell.Family {
			return c.DecodeCell(cell, new([]byte))
		}
	}
	return c.absent()
}

// DecodeKey reads a KeyPart column from a whole row key.
func (t *Table) DecodeKey(c *Column, key []byte) (codec.Value, error) {
	parts := make([][]byte, len(t.KeyColumns))
	if err := t.Key.Split(key, parts); parts[c.Part] == nil {
		return codec.Value{}, err
	}
	return t.DecodeKeyPart(c, parts[c.Part], new([]byte))
}
