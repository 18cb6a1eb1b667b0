package memory

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

type table struct {
	name       hbasesource.TableName
	families   map[string]hbasesource.Family
	attributes map[string]string
	regions    []hbasesource.Region
	disabled   bool
	rows       rows
	reopenings int64
	writes     map[string]uint64 // by region name
}

func newTable(name hbasesource.TableName, descriptor hbasesource.Descriptor) *table {
	t := &table{name: name, families: map[string]hbasesource.Family{}, attributes: maps.Clone(descriptor.Attributes)}
	t.writes = map[string]uint64{}
	for _, family := range descriptor.Families {
		family.Versions = max(family.Versions, 1)
		t.families[family.Name] = family
	}
	return t
}

func (t *table) checkEnabled() error {
	if t.disabled {
		return hbasesource.ErrTableDisabled
	}
	return nil
}

func (t *table) checkFamilies(families []string) error {
	for _, family := range families {
		if _, ok := t.families[family]; !ok {
			return fmt.Errorf("%w: %s", hbasesource.ErrNoFamily, span.Escape([]byte(family)))
		}
	}
	return nil
}

func (t *table) starts() [][]byte {
	starts := make([][]byte, len(t.regions))
	for i, region := range t.regions {
		starts[i] = region.Keys.Start
	}
	return starts
}

func searchKeys(keys [][]byte, key []byte) (int, bool) {
	return slices.BinarySearchFunc(keys, key, bytes.Compare)
}

// rows holds a table's rows. It puts new ones in order only when a scan needs that.
type rows struct {
	byKey  map[string]*row
	sorted []*row
	fresh  []*row
}

func (r *rows) obtain(key []byte) *row {
	found := r.byKey[string(key)]
	if found == nil {
		if r.byKey == nil {
			r.byKey = map[string]*row{}
		}
		found = &row{key: bytes.Clone(key)}
		r.byKey[string(key)], r.fresh = found, append(r.fresh, found)
	}
	return found
}

// within returns the rows of keys in ascending order.
func (r *rows) within(keys span.Span) []*row {
	r.settle()
	end := len(r.sorted)
	if len(keys.Stop) > 0 {
		end = position(r.sorted, keys.Stop)
	}
	return r.sorted[position(r.sorted[:end], keys.Start):end]
}

// settle merges the fresh rows into the sorted ones, from the back.
func (r *rows) settle() {
	slices.SortFunc(r.fresh, func(a, b *row) int { return bytes.Compare(a.key, b.key) })
	end := len(r.sorted)
	r.sorted = append(r.sorted, r.fresh...)
	for i, fresh := range slices.Backward(r.fresh) {
		at := position(r.sorted[:end], fresh.key)
		copy(r.sorted[at+i+1:], r.sorted[at:end])
		r.sorted[at+i], end = fresh, at
	}
	r.fresh = nil
}

func position(sorted []*row, key []byte) int {
	at, _ := slices.BinarySearchFunc(sorted, key, func(r *row, key []byte) int { return bytes.Compare(r.key, key) })
	return at
}
