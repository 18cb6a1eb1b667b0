package codec

import (
	"encoding/binary"
	"errors"
)

var errNotPacked = errors.New("the cell is not a packed Phoenix row of version 2 or 3; check that only Phoenix writes to the table")

// Unpack returns one value of a cell in which Phoenix has packed a family's columns.
// Column number n is in slot n-10. A value that is not found is a missing cell; an empty one is NULL.
//
// The cell is the values, an offset for each slot, where the offsets start, their count and a version.
func Unpack(cell []byte, slot int) (raw []byte, found bool, err error) {
	const trailerSize = 9
	trailer := len(cell) - trailerSize
	if trailer < 0 || cell[len(cell)-1] != 2 && cell[len(cell)-1] != 3 {
		return nil, false, errNotPacked
	}
	valuesEnd, count, width := readInt(cell[trailer:], 4), readInt(cell[trailer+4:], 4), 2
	if count < 0 {
		count, width = -count, 4
	}
	if valuesEnd < 0 || valuesEnd+count*width != trailer {
		return nil, false, errNotPacked
	}
	if slot < 0 || slot >= count {
		return nil, false, nil
	}
	offsets := cell[valuesEnd+slot*width:]
	start, end := readInt(offsets, width), valuesEnd
	if start < 0 {
		return nil, false, nil
	}
	if slot < count-1 {
		next := readInt(offsets[width:], width)
		end = max(next, -next)
	}
	if start > end || end > valuesEnd {
		return nil, false, errNotPacked
	}
	return cell[start:end], true, nil
}

func readInt(raw []byte, width int) int {
	if width == 2 {
		return int(int16(binary.BigEndian.Uint16(raw)))
	}
	return int(int32(binary.BigEndian.Uint32(raw)))
}
