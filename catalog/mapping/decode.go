package mapping

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

var errMissing = errors.New("the cell is missing; remove NOT NULL from the column")

// DecodeCell reads a CellValue or CellTime column from its cell, which is nil if the row lacks it.
// The value's bytes lie in the cell or in arena.
func (c *Column) DecodeCell(cell hbasesource.Cell, arena *[]byte) (codec.Value, error) {
	if cell == nil {
		return c.absent()
	}
	raw := cell.Value()
	if c.Role == CellTime {
		*arena = binary.BigEndian.AppendUint64(*arena, uint64(cell.Timestamp()))
		raw = (*arena)[len(*arena)-8:]
	} else if c.Slot != 0 {
		var found bool
		var err error
		if raw, found, err = codec.Unpack(raw, c.Slot); err != nil {
			return codec.Value{}, err
		} else if !found {
			return c.absent()
		}
	}
	if !c.Absent.Null && string(raw) == explicitNull {
		return codec.Value{Null: true}, c.checkNullable()
	}
	v, err := c.Codec.Decode(raw, arena)
	if err == nil && c.member != nil {
		err = c.member(v)
	}
	return v, err
}

func (c *Column) absent() (codec.Value, error) {
	if c.Absent.Null {
		return c.Absent, c.checkNullable()
	}
	return c.Absent, nil
}

func (c *Column) checkNullable() error {
	if !c.Nullable {
		return errMissing
	}
	return nil
}

// DecodeKeyPart reads a KeyPart column from the bytes that Key.Split found for it.
func (t *Table) DecodeKeyPart(c *Column, raw []byte, arena *[]byte) (codec.Value, error) {
	v, err := t.Key.DecodePart(c.Part, raw, arena)
	if err == nil && c.member != nil {
		err = c.member(v)
	}
	return v, err
}

// DecodeFamily reads a WholeFamily column as JSON text. Bytes that are not UTF-8 are spelled as
// MySQL spells binary strings in JSON if they are a value, and with \xNN if they are a qualifier.
func (c *Column) DecodeFamily(row hbasesource.Row) (codec.Value, error) {
	object := map[string]string{}
	for cell := range row.Cells() {
		if string(cell.Family()) != c.Cell.Family || string(cell.Qualifier()) == MarkerQualifier {
			continue
		}
		name, value := string(cell.Qualifier()), string(cell.Value())
		if !utf8.ValidString(name) {
			name = span.Escape(cell.Qualifier())
		}
		if !utf8.ValidString(value) {
			value = binaryPrefix + base64.StdEncoding.EncodeToString(cell.Value())
		}
		if _, taken := object[name]; taken {
			return codec.Value{}, fmt.Errorf("two qualifiers are both spelled %s; read them with hbase_cells()", name)
		}
		object[name] = value
	}
	if len(object) == 0 {
		return c.absent()
	}
	text, err := json.Marshal(object)
	return codec.Value{Bytes: text}, err
}

// DecodeError says which row and column did not decode, and what to do about it.
func (t *Table) DecodeError(c *Column, rowKey []byte, cause error) error {
	const shownKeyBytes = 200
	row := span.Quote(rowKey[:min(len(rowKey), shownKeyBytes)])
	place, cure := c.Cell.String(), ""
	if c.Role == KeyPart {
		place = "in the key"
	}
	switch {
	case t.Kind == Discovered:
		cure = ". The type came from a sample: SHOW CREATE TABLE gives a mapping in which to change it, or to add invalid=null"
	case !c.InvalidNull && !errors.Is(cause, errMissing):
		cure = ". With invalid=null in the column's comment it would read as NULL"
	}
	return fmt.Errorf("%s row %s column %s (%s): %w%s", t, row, c.Name, place, cause, cure)
}
