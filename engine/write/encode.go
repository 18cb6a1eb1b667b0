package write

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

var (
	processID   = randomBytes(8)
	lastRowTime atomic.Int64
)

func randomBytes(n int) []byte {
	id := make([]byte, n)
	_, _ = rand.Read(id) // it never fails
	return id
}

// appendHiddenKey appends a key that rises within this process and that no other process makes.
func appendHiddenKey(dst []byte) []byte {
	for {
		last := lastRowTime.Load()
		if next := max(time.Now().UnixNano(), last+1); lastRowTime.CompareAndSwap(last, next) {
			return append(binary.BigEndian.AppendUint64(dst, uint64(next)), processID...)
		}
	}
}

// encoder lays out whole rows. It carves their bytes and cells from blocks that many rows share.
type encoder struct {
	*Target
	sharesCells bool // two columns may write to one cell

	parts []codec.Value
	bytes []byte
	puts  []hbasesource.Put
	block int // rows that the next blocks are made for
}

func newEncoder(t *Target) *encoder {
	e := &encoder{Target: t, parts: make([]codec.Value, len(t.table.KeyColumns))}
	seen := map[hbasesource.Column]bool{}
	for _, column := range t.table.Columns {
		e.sharesCells = e.sharesCells || column.Role == mapping.WholeFamily || column.Role == mapping.CellValue && seen[column.Cell]
		seen[column.Cell] = seen[column.Cell] || column.Role == mapping.CellValue
	}
	return e
}

// reserve starts new blocks if the next row may not fit. A row that is larger still makes append move on.
func (e *encoder) reserve() {
	const rowBytes, mostRows = 256, 256
	if cells := len(e.table.Columns) + 1; cap(e.puts) < cells {
		e.block = min(2*e.block+1, mostRows)
		e.puts = make([]hbasesource.Put, 0, e.block*cells)
	}
	if cap(e.bytes) < rowBytes {
		e.bytes = make([]byte, 0, e.block*rowBytes)
	}
}

// keep returns what was appended to e.bytes, and leaves the rest of the block for later.
func (e *encoder) keep(appended []byte) []byte {
	e.bytes = appended[len(appended):]
	return slices.Clip(appended)
}

// row returns the puts of a row's values, and as DeleteCells those of its NULLs.
func (e *encoder) row(values []codec.Value, number int64) (m hbasesource.Mutation, err error) {
	e.reserve()
	if m.Key, err = e.key(values, number); err != nil {
		return m, err
	}
	m.Puts = e.puts
	for i, column := range e.columns() {
		switch {
		case column.Role == mapping.WholeFamily:
			var cells []hbasesource.Put
			cells, err = column.FamilyCells(values[i])
			m.Puts = append(m.Puts, cells...)
		case column.Role != mapping.CellValue:
		case column.HasCell(values[i]):
			var cell []byte
			cell, err = column.AppendCell(e.bytes, values[i])
			m.Puts = append(m.Puts, hbasesource.Put{Column: column.Cell, Value: e.keep(cell)})
		default:
			m.DeleteCells = append(m.DeleteCells, column.Cell)
		}
		if err != nil {
			return m, unstorable("column '"+column.Name+"'", number, err)
		}
	}
	m.Puts = slices.Grow(m.Puts, 1)
	end := len(m.Puts) + 1 // room for the marker
	m.Puts, e.puts = m.Puts[:end-1:end], m.Puts[end:end]
	if e.sharesCells {
		err = reconcile(&m)
	}
	return m, err
}

func (e *encoder) key(values []codec.Value, number int64) ([]byte, error) {
	if e.table.Keyless() {
		return e.keep(appendHiddenKey(e.bytes)), nil
	}
	for part, index := range e.table.KeyColumns {
		e.parts[part] = values[index]
	}
	key, err := e.table.Key.Append(e.bytes, e.parts)
	if err != nil {
		return nil, unstorable("the key", number, err)
	}
	return e.keep(key), nil
}

func unstorable(what string, row int64, cause error) error {
	return mysql.NewSQLError(int(badValue), "", "Incorrect value for %s at row %d: %v", what, row, cause)
}

// reconcile settles between columns that show the same cell: a value wins over NULL.
func reconcile(m *hbasesource.Mutation) error {
	given := make(map[hbasesource.Column][]byte, len(m.Puts))
	for _, put := range m.Puts {
		if other, ok := given[put.Column]; ok && !bytes.Equal(other, put.Value) {
			return fmt.Errorf("two columns give the cell %s different values; leave one of them out", put.Column)
		}
		given[put.Column] = put.Value
	}
	m.DeleteCells = slices.DeleteFunc(m.DeleteCells, func(c hbasesource.Column) bool { _, ok := given[c]; return ok })
	return nil
}

func puts(m hbasesource.Mutation, column hbasesource.Column) bool {
	return slices.ContainsFunc(m.Puts, func(put hbasesource.Put) bool { return put.Column == column })
}

func (t *Target) withMarker(m hbasesource.Mutation) hbasesource.Mutation {
	m.Puts = append(m.Puts, hbasesource.Put{Column: t.marker, Value: markerValue})
	return m
}

// asInsert returns a row as a mutation that only one of several inserters can apply.
func (t *Target) asInsert(m hbasesource.Mutation) hbasesource.Mutation {
	m.DeleteCells, m.If = nil, &hbasesource.Condition{Column: t.guard}
	if t.guard == t.marker && !puts(m, t.marker) {
		return t.withMarker(m)
	}
	return m
}

// asReplace returns a row as a mutation that leaves no older value of any column.
func (t *Target) asReplace(m hbasesource.Mutation) hbasesource.Mutation {
	fresh := t.table.Keyless()
	if fresh {
		m.DeleteCells = nil
	}
	if len(m.Puts) == 0 || t.guard == t.marker && t.table.Kind == mapping.Owned && !fresh {
		return t.withMarker(m)
	}
	return m
}
