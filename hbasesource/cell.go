package hbasesource

import (
	"bytes"
	"cmp"
	"encoding/binary"
)

// Cell is one validated KeyValue, read in place:
//
//	keyLen:4 valueLen:4 | rowLen:2 row familyLen:1 family qualifier timestamp:8 type:1 | value | tags
//
// In a cell block each cell follows its own length, in four bytes.
type Cell []byte

const (
	lengthSize  = 4
	keyOffset   = 8
	rowOffset   = keyOffset + 2
	trailerSize = 9 // timestamp and type

	// MaxKeyLength is the length of the longest row key that HBase stores.
	MaxKeyLength = 1<<15 - 1
	// MaxFamilyLength is the length of the longest family name that HBase stores.
	MaxFamilyLength = 1<<7 - 1
)

// CellType tells values from delete markers. Reads return only values.
type CellType byte

// The cell types, with HBase's numbers.
const (
	TypePut          CellType = 4
	TypeDeleteColumn CellType = 12
	TypeDeleteFamily CellType = 14
)

func (c Cell) rowEnd() int { return rowOffset + (int(c[keyOffset])<<8 | int(c[keyOffset+1])) }

func (c Cell) keyEnd() int { return keyOffset + int(binary.BigEndian.Uint32(c)) }

// Row returns the row key.
func (c Cell) Row() []byte {
	end := c.rowEnd()
	return c[rowOffset:end:end]
}

// Family returns the column family.
func (c Cell) Family() []byte {
	at := c.rowEnd()
	end := at + 1 + int(c[at])
	return c[at+1 : end : end]
}

// Qualifier returns the column's name within its family.
func (c Cell) Qualifier() []byte {
	at, end := c.rowEnd(), c.keyEnd()-trailerSize
	return c[at+1+int(c[at]) : end : end]
}

// Value returns the cell's bytes, never nil.
func (c Cell) Value() []byte {
	at := c.keyEnd()
	end := at + int(binary.BigEndian.Uint32(c[4:]))
	return c[at:end:end]
}

// Timestamp returns the cell's version, by convention in epoch milliseconds.
func (c Cell) Timestamp() int64 {
	return int64(binary.BigEndian.Uint64(c[c.keyEnd()-trailerSize:]))
}

// Compare orders the cells of one row as HBase does: by column, then newest first.
func (c Cell) Compare(other Cell) int {
	return cmp.Or(
		bytes.Compare(c.Family(), other.Family()),
		bytes.Compare(c.Qualifier(), other.Qualifier()),
		cmp.Compare(other.Timestamp(), c.Timestamp()))
}

// valid reports whether the lengths inside c fit together.
func (c Cell) valid() bool {
	if len(c) < rowOffset {
		return false
	}
	keyEnd, rowEnd := c.keyEnd(), c.rowEnd()
	return keyEnd+int(binary.BigEndian.Uint32(c[4:])) <= len(c) &&
		rowEnd < keyEnd && rowEnd+1+int(c[rowEnd])+trailerSize <= keyEnd
}

// AppendCell adds a cell to a cell block.
func AppendCell(block, row []byte, column Column, timestamp int64, kind CellType, value []byte) []byte {
	keyLength := 2 + len(row) + 1 + len(column.Family) + len(column.Qualifier) + trailerSize
	block = binary.BigEndian.AppendUint32(block, uint32(keyOffset+keyLength+len(value)))
	block = binary.BigEndian.AppendUint32(block, uint32(keyLength))
	block = binary.BigEndian.AppendUint32(block, uint32(len(value)))
	block = append(binary.BigEndian.AppendUint16(block, uint16(len(row))), row...)
	block = append(append(block, byte(len(column.Family))), column.Family...)
	block = append(block, column.Qualifier...)
	block = binary.BigEndian.AppendUint64(block, uint64(timestamp))
	return append(append(block, byte(kind)), value...)
}
