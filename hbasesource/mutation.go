package hbasesource

import (
	"errors"
	"fmt"
	"slices"
)

// maxMutationBytes leaves room for the rest of a batch within the 256 MiB at which HBase hangs up.
const maxMutationBytes = 240 << 20

// Mutation changes one row atomically, with the server's timestamp. It must not delete a cell that
// it also puts, since the delete marker would hide the put. That marker also hides what others put
// later in its millisecond, unless IfRow has Timestamps.
type Mutation struct {
	Key            []byte
	Puts           []Put
	DeleteCells    []Column // with all of their versions
	DeleteFamilies []string
	DeleteRow      bool
	If             *Condition
	IfRow          *RowState // not together with If
}

// RowState holds if the row has a live cell in Families, has exactly these Cells and lacks the Missing ones.
type RowState struct {
	Families []string // nil means any
	Cells    []Put
	Missing  []Column
	// Timestamps, if there are any, are those of the cells to be deleted, as they were read. None of
	// those cells may have another now. The markers get the latest, or a later time that is past on
	// the server, and so hide no later put.
	Timestamps []int64
}

// MarkerTime returns the least timestamp of m's delete markers, unless that is left to the server.
func (m Mutation) MarkerTime() (timestamp int64, given bool) {
	if m.IfRow == nil || len(m.IfRow.Timestamps) == 0 {
		return 0, false
	}
	return slices.Max(m.IfRow.Timestamps), true
}

// Covers reports whether m deletes the column.
func (m Mutation) Covers(column Column) bool {
	return m.DeleteRow || slices.Contains(m.DeleteFamilies, column.Family) || slices.Contains(m.DeleteCells, column)
}

// Conditional reports whether m may be declined.
func (m Mutation) Conditional() bool { return m.If != nil || m.IfRow != nil }

// Put sets one cell.
type Put struct {
	Column Column
	Value  []byte
}

// Condition holds if the cell equals Value. As in HBase, an empty Value means absent or empty.
type Condition struct {
	Column Column
	Value  []byte
}

// Deletes reports whether m writes a delete marker.
func (m Mutation) Deletes() bool {
	return m.DeleteRow || len(m.DeleteCells) > 0 || len(m.DeleteFamilies) > 0
}

// AppendFamilies adds those that m names, each once.
func (m Mutation) AppendFamilies(families []string) []string {
	add := func(family string) {
		if !slices.Contains(families, family) {
			families = append(families, family)
		}
	}
	for _, family := range m.DeleteFamilies {
		add(family)
	}
	for _, put := range m.Puts {
		add(put.Column.Family)
	}
	for _, column := range m.DeleteCells {
		add(column.Family)
	}
	if m.If != nil {
		add(m.If.Column.Family)
	}
	return families
}

func (m Mutation) check() error {
	if len(m.Key) == 0 || len(m.Key) > MaxKeyLength {
		return fmt.Errorf("a row key has 1 to %d bytes in HBase, not %d", MaxKeyLength, len(m.Key))
	}
	if len(m.Puts) == 0 && !m.Deletes() {
		return errors.New("a mutation changes nothing")
	}
	if m.size() > maxMutationBytes {
		return fmt.Errorf("a row of %d MiB is too large for one request to HBase, which takes %d MiB", m.size()>>20, maxMutationBytes>>20)
	}
	for _, put := range m.Puts {
		if m.Covers(put.Column) {
			return fmt.Errorf("a mutation both deletes and puts %v, which would lose the value", put.Column)
		}
	}
	for _, family := range m.AppendFamilies(make([]string, 0, 4)) {
		if family == "" || len(family) > MaxFamilyLength {
			return fmt.Errorf("%w: a family's name has 1 to %d bytes", ErrNoFamily, MaxFamilyLength)
		}
	}
	return nil
}

// size is about the number of bytes that m takes in a request.
func (m Mutation) size() int {
	perCell := len(m.Key) + 32
	size := perCell * (1 + len(m.Puts) + len(m.DeleteCells) + len(m.DeleteFamilies))
	for _, put := range m.Puts {
		size += len(put.Column.Qualifier) + len(put.Value)
	}
	if m.IfRow != nil {
		for _, cell := range m.IfRow.Cells {
			size += perCell + len(cell.Value)
		}
	}
	return size
}
