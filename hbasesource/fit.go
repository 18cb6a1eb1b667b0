package hbasesource

import (
	"errors"
	"slices"
	"sync/atomic"
)

// slackBytes of unwanted cells in a row are not worth a filter, however small the row.
const slackBytes = 128

// Fit remembers, for one list of wanted cells, whether a table's rows hold little else. While they do,
// reads take whole rows, which costs the server much less than picking out many cells.
// A scan tries that first. A get or a filter, whose rows cannot be cut short, waits until a scan has;
// so until then a single key is read by a scan.
// The zero Fit knows nothing, and a nil one never takes whole rows.
type Fit struct{ tried, loose atomic.Bool }

var errUnfit = errors.New("a whole row is much larger than its wanted cells")

func (f *Fit) suits(mayTry bool) bool {
	return f != nil && !f.loose.Load() && (mayTry || f.tried.Load())
}

func (f *Fit) untried() bool { return f != nil && !f.tried.Load() }

// learn looks at the largest row of a block that was read with every cell, and reports whether it fits.
func (f *Fit) learn(wanted []Column, block Block) bool {
	if block.Len() == 0 {
		return true
	}
	var largest Row
	for row := range block.Rows() {
		if row.Size() > largest.Size() {
			largest = row
		}
	}
	unwanted := 0
	for cell := range largest.Cells() {
		if !slices.ContainsFunc(wanted, cell.is) {
			unwanted += len(cell)
		}
	}
	if unwanted > largest.Size()/4+slackBytes {
		f.loose.Store(true)
	}
	f.tried.Store(true)
	return !f.loose.Load()
}

func (c Cell) is(column Column) bool {
	return column.Qualifier == string(c.Qualifier()) && column.Family == string(c.Family())
}
