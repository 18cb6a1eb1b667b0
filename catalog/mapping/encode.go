package mapping

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	// explicitNull is the cell for NULL in a column whose missing cell means something else.
	explicitNull = "\xFF\x00hsqld:null"
	binaryPrefix = "base64:type15:"
)

// NullCells returns the cells that read as NULL.
func (c *Column) NullCells() span.Set {
	if c.Absent.Null {
		return c.Codec.NullCells()
	}
	return span.Union(c.Codec.NullCells(), span.Of(span.Point([]byte(explicitNull))))
}

// HasCell reports whether a CellValue column stores v in a cell, rather than by having none.
func (c *Column) HasCell(v codec.Value) bool { return !v.Null || !c.Absent.Null }

// AppendCell appends the cell of a value that HasCell.
func (c *Column) AppendCell(dst []byte, v codec.Value) ([]byte, error) {
	if v.Null {
		return append(dst, explicitNull...), nil
	}
	out, err := c.Codec.Append(dst, v)
	if err == nil && !c.Absent.Null && string(out[len(dst):]) == explicitNull {
		return dst, errors.New("these very bytes stand for NULL in a column with absent=")
	}
	return out, err
}

// FamilyCells undoes DecodeFamily. A member that is no string is stored as its JSON text, and null as no cell.
func (c *Column) FamilyCells(v codec.Value) (cells []hbasesource.Put, err error) {
	var members map[string]json.RawMessage
	if !v.Null && json.Unmarshal(v.Bytes, &members) != nil {
		return nil, errors.New("a family's cells are given as a JSON object")
	}
	for name, member := range members {
		var text *string
		if json.Unmarshal(member, &text) != nil {
			text = new(string(member))
		} else if text == nil {
			continue
		}
		value := []byte(*text)
		if encoded, ok := strings.CutPrefix(*text, binaryPrefix); ok {
			if value, err = base64.StdEncoding.DecodeString(encoded); err != nil {
				return nil, fmt.Errorf("member %s: %w", name, err)
			}
		}
		if raw := unescape(name); strings.ToValidUTF8(raw, "") != raw {
			name = raw
		}
		cells = append(cells, hbasesource.Put{Column: hbasesource.Column{Family: c.Cell.Family, Qualifier: name}, Value: value})
	}
	return cells, nil
}

// Wanted names the cells that a RawRow column must hold, where the row has them.
type Wanted struct {
	Cells         []hbasesource.Column
	WholeFamilies []string
	All           bool
}

// Add makes w cover a column.
func (w *Wanted) Add(c *Column) {
	switch {
	case c.Role == WholeFamily && !slices.Contains(w.WholeFamilies, c.Cell.Family):
		w.WholeFamilies = append(w.WholeFamilies, c.Cell.Family)
	case (c.Role == CellValue || c.Role == CellTime) && !slices.Contains(w.Cells, c.Cell):
		w.Cells = append(w.Cells, c.Cell)
	}
}

// WithRawRow returns the table with a last column that holds each HBase row undecoded.
// No SQL name can refer to it.
func (t Table) WithRawRow(wanted Wanted) *Table {
	verbatim, _ := codec.New(codec.Spec{Type: codec.Type{Kind: codec.Binary}}) // a valid spec
	t.Columns = append(slices.Clip(t.Columns), &Column{
		Name: "raw row ", Type: types.LongBlob, Codec: verbatim, Role: RawRow, Wanted: wanted, Absent: codec.Value{Null: true},
	})
	return &t
}
