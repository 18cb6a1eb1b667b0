// Package budget makes the SQL engine's operators state how much memory they hold, so that a
// statement that needs too much ends with an error instead of ending the process. The accounts and
// their bounds belong to package usage. A plan that holds no rows is left as it is.
package budget

import (
	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

const (
	slotBytes  = 16 // of an interface
	boxBytes   = 24
	listBytes  = 48 // a row's header, in a list that grows by copying
	entryBytes = 64 // of a hash table, without what it points to

	// MaxValueBytes is MySQL's default max_allowed_packet, which bounds a computed value.
	MaxValueBytes = 64 << 20
	// MaxJSONDepth is MySQL's limit on the nesting of a document.
	MaxJSONDepth = 100
)

// Row returns about how many bytes it takes to keep a row in a list.
func Row(row sql.Row) int {
	size := listBytes + slotBytes*len(row)
	for _, v := range row {
		size += Value(v)
	}
	return size
}

// Value returns about how many bytes a boxed value occupies.
func Value(boxed any) int {
	switch v := boxed.(type) {
	case nil:
		return 0
	case string:
		return boxBytes + len(v)
	case []byte:
		return boxBytes + len(v)
	case *apd.Decimal:
		return 2 * boxBytes
	case types.JSONDocument:
		size, _ := Document(v.Val)
		return size
	case *types.LazyJSONDocument:
		return 4 * len(v.Bytes)
	}
	return boxBytes
}

// Document returns the size and depth of a JSON value. Parts may be shared, so that a small graph
// stands for a vast text; the count therefore stops once either is past its limit.
func Document(value any) (size, depth int) {
	var d document
	d.add(value, 0)
	return d.size, d.depth
}

type document struct{ size, depth int }

func (d *document) add(value any, depth int) {
	if d.size > MaxValueBytes || d.depth > MaxJSONDepth {
		return
	}
	d.size += slotBytes
	switch v := value.(type) {
	case []any:
		d.depth = max(d.depth, depth+1)
		for _, element := range v {
			d.add(element, depth+1)
		}
	case map[string]any:
		d.depth = max(d.depth, depth+1)
		for key, member := range v {
			d.size += entryBytes + len(key)
			d.add(member, depth+1)
		}
	case types.JSONDocument:
		d.add(v.Val, depth)
	default:
		d.size += Value(v)
	}
}
