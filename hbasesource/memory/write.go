package memory

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
)

type row struct {
	key     []byte
	cells   []cell          // by column, then newest first; a change makes a new slice if shared is set
	shared  bool            // whether a scanner may still hold cells
	markers map[scope]int64 // the timestamps up to which puts are hidden
}

type cell struct {
	column    hbasesource.Column
	timestamp int64
	value     []byte
	ttl       time.Duration // 0 if it has none of its own
}

func (c *cell) expired() bool {
	return c.ttl != 0 && c.timestamp+c.ttl.Milliseconds() < time.Now().UnixMilli()
}

// scope is what a delete marker covers.
type scope struct {
	column      hbasesource.Column
	wholeFamily bool
}

func familyScope(family string) scope { return scope{hbasesource.Column{Family: family}, true} }

func compareCells(a, b cell) int {
	return cmp.Or(cmp.Compare(a.column.Family, b.column.Family),
		cmp.Compare(a.column.Qualifier, b.column.Qualifier), cmp.Compare(b.timestamp, a.timestamp))
}

// Mutate implements hbasesource.Store.
func (s *Store) Mutate(_ context.Context, _ string, writes []hbasesource.Write) ([]hbasesource.Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	outcomes := make([]hbasesource.Outcome, len(writes))
	now := time.Now().UnixMilli()
	for i, write := range writes {
		t, err := s.tableOf(write.Region)
		if err == nil {
			outcomes[i].Applied, err = t.mutate(write.Mutation, now, 0)
		}
		outcomes[i].Err = err
	}
	return outcomes, nil
}

// MutateAt applies a mutation with a timestamp of the caller's choice.
func (s *Store) MutateAt(name hbasesource.TableName, mutation hbasesource.Mutation, timestamp int64) error {
	return s.MutateExpiring(name, mutation, timestamp, 0)
}

// MutateExpiring is MutateAt with a TTL for the cells that it puts.
func (s *Store) MutateExpiring(name hbasesource.TableName, mutation hbasesource.Mutation, timestamp int64, ttl time.Duration) error {
	return s.with(name, func(t *table) error {
		_, err := t.mutate(mutation, timestamp, ttl)
		return err
	})
}

func (t *table) mutate(m hbasesource.Mutation, timestamp int64, ttl time.Duration) (bool, error) {
	if err := t.checkFamilies(m.AppendFamilies(nil)); err != nil {
		return false, err
	}
	if m.If != nil && !bytes.Equal(t.newest(m.Key, m.If.Column), m.If.Value) || m.IfRow != nil && !t.isIn(m.Key, *m.IfRow) || !t.timestampsHold(m) {
		return false, nil
	}
	t.countWrite(m.Key)
	r := t.rows.obtain(m.Key)
	if r.shared {
		r.cells, r.shared = slices.Clone(r.cells), false
	}
	markerTime, given := m.MarkerTime()
	if !given {
		markerTime = timestamp
	}
	for family := range t.families {
		if m.DeleteRow || slices.Contains(m.DeleteFamilies, family) {
			r.mark(familyScope(family), markerTime)
		}
	}
	for _, column := range m.DeleteCells {
		r.mark(scope{column: column}, markerTime)
	}
	if m.Deletes() {
		r.cells = slices.DeleteFunc(r.cells, r.hides)
	}
	r.cells = slices.Grow(r.cells, len(m.Puts))
	for _, put := range m.Puts {
		r.put(cell{put.Column, timestamp, append([]byte{}, put.Value...), ttl}, t.families[put.Column.Family].Versions)
	}
	return true, nil
}

func (t *table) isIn(key []byte, state hbasesource.RowState) bool {
	counts := func(c cell) bool {
		return !c.expired() && c.timestamp >= oldestLive(t.families[c.column.Family]) && (state.Families == nil || slices.Contains(state.Families, c.column.Family))
	}
	differs := func(want hbasesource.Put) bool {
		value := t.newest(key, want.Column)
		return value == nil || !bytes.Equal(value, want.Value)
	}
	present := func(column hbasesource.Column) bool { return t.newest(key, column) != nil }
	r := t.rows.byKey[string(key)]
	return r != nil && slices.ContainsFunc(r.cells, counts) && !slices.ContainsFunc(state.Cells, differs) && !slices.ContainsFunc(state.Missing, present)
}

// timestampsHold reports whether m's markers would cover all that it deletes. The row must exist.
func (t *table) timestampsHold(m hbasesource.Mutation) bool {
	markerTime, given := m.MarkerTime()
	return !given || !slices.ContainsFunc(t.rows.byKey[string(m.Key)].cells, func(c cell) bool {
		return c.timestamp > markerTime && !c.expired() && m.Covers(c.column)
	})
}

// newest returns nil only if there is no such cell.
func (t *table) newest(key []byte, column hbasesource.Column) []byte {
	if r := t.rows.byKey[string(key)]; r != nil {
		at := slices.IndexFunc(r.cells, func(c cell) bool { return c.column == column && !c.expired() })
		if at >= 0 && r.cells[at].timestamp >= oldestLive(t.families[column.Family]) {
			return r.cells[at].value
		}
	}
	return nil
}

// oldestLive returns the timestamp below which the family's cells have expired.
func oldestLive(family hbasesource.Family) int64 {
	if family.TTL == 0 {
		return 0
	}
	return time.Now().Add(-family.TTL).UnixMilli()
}

func (r *row) mark(covered scope, timestamp int64) {
	if r.markers == nil {
		r.markers = map[scope]int64{}
	}
	r.markers[covered] = max(r.markers[covered], timestamp)
}

func (r *row) hides(c cell) bool {
	for _, covered := range [...]scope{{column: c.column}, familyScope(c.column.Family)} {
		if until, ok := r.markers[covered]; ok && c.timestamp <= until {
			return true
		}
	}
	return false
}

func (r *row) put(c cell, versions int) {
	if r.hides(c) {
		return
	}
	at, found := slices.BinarySearchFunc(r.cells, c, compareCells)
	if found {
		r.cells[at] = c
		return
	}
	r.cells = slices.Insert(r.cells, at, c)
	for at > 0 && r.cells[at-1].column == c.column {
		at--
	}
	if versions < len(r.cells)-at && r.cells[at+versions].column == c.column {
		r.cells = slices.Delete(r.cells, at+versions, at+versions+1)
	}
}
