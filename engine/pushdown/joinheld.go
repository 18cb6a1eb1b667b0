package pushdown

import (
	"iter"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/internal/usage"
)

// heldRows is a hash table of rows, and all that a join or a batch of lookups keeps in memory.
type heldRows struct {
	rows    []sql.Row
	matched []bool  // by row
	next    []int32 // by row: the next with the same key, or 0
	keyless []int32 // the rows whose key equals nothing

	keys        vector.KeySet
	first, last []int32 // by key
	valueBytes  int
	hold        usage.Hold
}

// reset empties the table, which from now on is charged to the statement.
func (h *heldRows) reset(ctx *sql.Context) {
	h.hold.Release()
	*h = heldRows{hold: usage.From(ctx).Hold()}
}

// add keeps a row under the key that was last spelled.
func (h *heldRows) add(row sql.Row, s *value.Speller) error {
	id := int32(len(h.rows))
	h.rows, h.matched, h.next = append(h.rows, row), append(h.matched, false), append(h.next, 0)
	h.valueBytes += budget.Row(row)
	if s.HasNull {
		h.keyless = append(h.keyless, id)
	} else if key, added := h.keys.Add(s.Key); added {
		h.first, h.last = append(h.first, id), append(h.last, id)
	} else {
		h.next[h.last[key]], h.last[key] = id, id
	}
	return h.hold.Set(h.Size())
}

func (h *heldRows) has(key []byte) bool {
	_, found := h.keys.Find(key)
	return found
}

// with yields the numbers of the rows that have a key, in the order in which they came.
func (h *heldRows) with(key []byte) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		if key, found := h.keys.Find(key); found {
			for id := h.first[key]; yield(id) && h.next[id] != 0; {
				id = h.next[id]
			}
		}
	}
}

// Size returns about how many bytes the table occupies.
func (h *heldRows) Size() int {
	return h.valueBytes + h.keys.Size() + vector.SizeOf(h.matched) +
		vector.SizeOf(h.next) + vector.SizeOf(h.keyless) + 2*vector.SizeOf(h.first)
}
