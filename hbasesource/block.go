package hbasesource

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
)

// Block is a run of whole rows. It and all that it yields are valid only during the callback
// that receives it.
type Block struct {
	cells  []byte
	bounds []int // row i is cells[bounds[i]:bounds[i+1]]
}

// Row holds the cells of one row, at least one, ordered by column and then newest first.
type Row struct{ cells []byte }

var errBadBlock = errors.New("HBase sent a malformed cell block")

// Parse validates a cell block and makes b its rows. It reuses b's memory.
func (b *Block) Parse(cells []byte) error {
	bounds := b.bounds[:0]
	var key []byte
	for at := 0; at < len(cells); {
		if len(cells)-at < lengthSize {
			return errBadBlock
		}
		end := at + lengthSize + int(binary.BigEndian.Uint32(cells[at:]))
		if end > len(cells) {
			return errBadBlock
		}
		cell := Cell(cells[at+lengthSize : end])
		if !cell.valid() {
			return errBadBlock
		}
		if row := cell.Row(); at == 0 || !bytes.Equal(row, key) {
			key, bounds = row, append(bounds, at)
		}
		at = end
	}
	bounds = append(bounds, len(cells))
	b.cells, b.bounds = cells, bounds
	return nil
}

// Len returns the number of rows.
func (b Block) Len() int { return max(len(b.bounds)-1, 0) }

// Row returns the row at index i.
func (b Block) Row(i int) Row { return Row{b.cells[b.bounds[i]:b.bounds[i+1]]} }

// Rows yields the rows in scan order.
func (b Block) Rows() iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for i := 1; i < len(b.bounds); i++ {
			if !yield(Row{b.cells[b.bounds[i-1]:b.bounds[i]]}) {
				return
			}
		}
	}
}

func (b Block) last() Row { return b.Row(b.Len() - 1) }

func (b Block) slice(from, to int) Block { return Block{b.cells, b.bounds[from : to+1]} }

// Size returns the bytes of the row's cells.
func (r Row) Size() int { return len(r.cells) }

// Key returns the row key.
func (r Row) Key() []byte { return Cell(r.cells[lengthSize:]).Row() }

// Cells yields the row's cells.
func (r Row) Cells() iter.Seq[Cell] {
	return func(yield func(Cell) bool) {
		for rest := r.cells; len(rest) > lengthSize; {
			end := lengthSize + int(binary.BigEndian.Uint32(rest))
			if !yield(Cell(rest[lengthSize:end])) {
				return
			}
			rest = rest[end:]
		}
	}
}
