package phoenix

import (
	"fmt"

	"github.com/hsqld/hsqld/catalog/codec"
)

// The DATA_TYPEs that take a size.
const (
	charType      = 1
	decimalType   = 3
	varcharType   = 12
	binaryType    = -2
	varbinaryType = -3
	firstArray    = 2900 // an array is 3000 plus the type of its elements
	lastArray     = 3100
)

// MySQL's limits.
const (
	maxFixedLength  = 255
	maxPrecision    = 65
	maxScale        = 30
	keyCharacters   = 8192 // at four bytes each, half of a row
	otherCharacters = 4096
)

// sqlType is the MySQL type that shows a Phoenix column.
type sqlType struct {
	name   string
	format string
	raw    string // the Phoenix type, if it is not supported and the column shows its bytes
}

var plainTypes = map[int]sqlType{
	-6: {name: "tinyint"},
	5:  {name: "smallint"},
	4:  {name: "int"},
	-5: {name: "bigint"},
	11: {name: "tinyint unsigned"},
	13: {name: "smallint unsigned"},
	9:  {name: "int unsigned"},
	10: {name: "bigint unsigned"},
	6:  {name: "float"},
	8:  {name: "double"},
	14: {name: "float", format: codec.FormatUnsigned},
	15: {name: "double", format: codec.FormatUnsigned},
	16: {name: "tinyint(1)"},
	91: {name: "datetime(3)"}, // DATE
	92: {name: "datetime(3)"}, // TIME
	93: {name: "datetime(6)"},
	18: {name: "datetime(3)", format: codec.FormatUnsigned},
	19: {name: "datetime(3)", format: codec.FormatUnsigned},
	20: {name: "datetime(6)", format: codec.FormatUnsigned},
}

// room shares out MySQL's row size, so that the definition is accepted as a CREATE TABLE.
type room struct{ keyPart, cells int }

func newRoom(keyParts int) *room { return &room{keyCharacters / max(1, keyParts), otherCharacters} }

func (c column) sqlType(room *room) sqlType {
	dataType, size := c.number("DATA_TYPE"), c.number("COLUMN_SIZE")
	if t, ok := plainTypes[dataType]; ok {
		return t
	}
	fixed := 0 < size && size <= maxFixedLength
	switch {
	case dataType == decimalType:
		scale := c.number("DECIMAL_DIGITS")
		if size == 0 || scale > maxScale {
			size, scale = maxPrecision, maxScale
		}
		return sqlType{name: fmt.Sprintf("decimal(%d,%d)", size, scale)}
	case dataType == charType && fixed:
		return sqlType{name: fmt.Sprintf("char(%d)", size)}
	case dataType == binaryType && fixed:
		return sqlType{name: fmt.Sprintf("binary(%d)", size)}
	case dataType == varcharType:
		return sqlType{name: room.varying(c, size, "varchar", "longtext")}
	case dataType == varbinaryType, dataType == binaryType && isCell(c):
		return sqlType{name: room.varying(c, size, "varbinary", "longblob")}
	}
	return sqlType{name: room.varying(c, 0, "varbinary", "longblob"), raw: unsupportedName(dataType, size)}
}

func (r *room) varying(c column, size int, bounded, unbounded string) string {
	switch {
	case !isCell(c):
		if size == 0 || size > r.keyPart {
			size = r.keyPart
		}
	case size == 0 || size > r.cells:
		return unbounded
	default:
		r.cells -= size
	}
	return fmt.Sprintf("%s(%d)", bounded, size)
}

func unsupportedName(dataType, size int) string {
	switch {
	case dataType == charType:
		return fmt.Sprintf("CHAR(%d)", size)
	case dataType == binaryType:
		return fmt.Sprintf("BINARY(%d)", size)
	case firstArray <= dataType && dataType <= lastArray:
		return "ARRAY"
	}
	return fmt.Sprintf("value of DATA_TYPE %d", dataType)
}
