// Package memory is a store whose tables live in the process: the demo's, and that of quick tests.
// As far as a client can see, its regions, versions and delete markers behave as HBase's.
// It ignores filters, and its changes are finished as soon as they are submitted.
package memory

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const server = "memory"

// Store implements hbasesource.Store.
type Store struct {
	mu         sync.Mutex
	namespaces map[string]bool
	tables     map[hbasesource.TableName]*table
	serving    map[string]*table // by region name
	scanners   map[uint64]*scanner
	lastID     uint64 // of regions and scanners
}

// New returns a store with the namespaces default and hbase, and no tables.
func New() *Store {
	return &Store{
		namespaces: map[string]bool{hbasesource.DefaultNamespace: true, "hbase": true},
		tables:     map[hbasesource.TableName]*table{},
		serving:    map[string]*table{},
		scanners:   map[uint64]*scanner{},
	}
}

// Close does nothing: the tables stay for other clients.
func (s *Store) Close() error { return nil }

// Namespaces implements hbasesource.Store.
func (s *Store) Namespaces(context.Context) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.namespaces)), nil
}

// Tables implements hbasesource.Store.
func (s *Store) Tables(context.Context) ([]hbasesource.TableName, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.tables)), nil
}

// Check implements hbasesource.Store.
func (s *Store) Check(_ context.Context, name hbasesource.TableName) error {
	return s.with(name, (*table).checkEnabled)
}

// Regions implements hbasesource.Store.
func (s *Store) Regions(_ context.Context, name hbasesource.TableName) (regions []hbasesource.Region, err error) {
	err = s.with(name, func(t *table) error {
		regions = slices.Clone(t.regions)
		return nil
	})
	return regions, err
}

// Describe implements hbasesource.Store.
func (s *Store) Describe(_ context.Context, name hbasesource.TableName) (descriptor hbasesource.Descriptor, err error) {
	err = s.with(name, func(t *table) error {
		descriptor.Families = slices.Collect(maps.Values(t.families))
		descriptor.Attributes = maps.Clone(t.attributes)
		return nil
	})
	return descriptor, err
}

func (s *Store) with(name hbasesource.TableName, use func(*table) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tables[name]
	if t == nil {
		return hbasesource.ErrNoTable
	}
	return use(t)
}

// Finished implements hbasesource.Store.
func (s *Store) Finished(context.Context, uint64) (bool, error) { return true, nil }

// Submit implements hbasesource.Store.
func (s *Store) Submit(_ context.Context, change hbasesource.Change) (uint64, error) {
	switch change.Kind {
	case hbasesource.CreateNamespace:
		return 0, s.createNamespace(change.Table.Namespace)
	case hbasesource.DeleteNamespace:
		return 0, s.deleteNamespace(change.Table.Namespace)
	case hbasesource.CreateTable:
		return 0, s.createTable(change)
	}
	return 0, s.with(change.Table, func(t *table) error {
		switch {
		case change.Kind == hbasesource.DisableTable:
			defer func() { t.disabled = true }()
			return t.checkEnabled()
		case !t.disabled:
			return errors.New("the table is not disabled")
		case change.Kind == hbasesource.DeleteTable:
			s.cut(t, nil)
			delete(s.tables, change.Table)
		default:
			starts := t.starts()
			s.cut(t, nil)
			t.rows, t.disabled = rows{}, false
			s.cut(t, starts)
		}
		return nil
	})
}

func (s *Store) createNamespace(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.namespaces[name] {
		return hbasesource.ErrNamespaceExists
	}
	s.namespaces[name] = true
	return nil
}

func (s *Store) deleteNamespace(name string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.namespaces[name] {
		return hbasesource.ErrNoNamespace
	}
	if name == hbasesource.DefaultNamespace || name == "hbase" {
		return errors.New("a reserved namespace cannot be removed")
	}
	for table := range s.tables {
		if table.Namespace == name {
			return errors.New("only an empty namespace can be removed; drop its tables first")
		}
	}
	delete(s.namespaces, name)
	return nil
}

func (s *Store) createTable(change hbasesource.Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.namespaces[change.Table.Namespace] {
		return hbasesource.ErrNoNamespace
	}
	if s.tables[change.Table] != nil {
		return hbasesource.ErrTableExists
	}
	t := newTable(change.Table, change.Descriptor)
	s.tables[change.Table] = t
	s.cut(t, append([][]byte{nil}, change.Splits...))
	return nil
}

// Split cuts the region that holds key in two, at key.
func (s *Store) Split(name hbasesource.TableName, key []byte) error {
	return s.with(name, func(t *table) error {
		starts := t.starts()
		at, found := searchKeys(starts, key)
		if found {
			return fmt.Errorf("a region already starts at %s", span.Quote(key))
		}
		s.cut(t, slices.Insert(starts, at, key))
		return nil
	})
}

// Merge joins the two regions that meet at key.
func (s *Store) Merge(name hbasesource.TableName, key []byte) error {
	return s.with(name, func(t *table) error {
		starts := t.starts()
		at, found := searchKeys(starts, key)
		if !found || at == 0 {
			return fmt.Errorf("no regions meet at %s", span.Quote(key))
		}
		s.cut(t, slices.Delete(starts, at, at+1))
		return nil
	})
}

// Reopen ends the table's scanners, as moving its regions would.
func (s *Store) Reopen(name hbasesource.TableName) error {
	return s.with(name, func(t *table) error {
		t.reopenings++
		maps.DeleteFunc(s.scanners, func(_ uint64, open *scanner) bool { return s.serving[open.region] == t })
		return nil
	})
}

// cut gives a table regions with these start keys. A region whose keys stay the same keeps its name.
func (s *Store) cut(t *table, starts [][]byte) {
	names := map[[2]string]string{}
	for _, region := range t.regions {
		names[[2]string{string(region.Keys.Start), string(region.Keys.Stop)}] = region.Name
		delete(s.serving, region.Name)
	}
	t.regions = nil
	for i, start := range starts {
		keys := span.Span{Start: slices.Clone(start)}
		if i+1 < len(starts) {
			keys.Stop = slices.Clone(starts[i+1])
		}
		name := names[[2]string{string(keys.Start), string(keys.Stop)}]
		if name == "" {
			s.lastID++
			name = fmt.Sprintf("%v,%s,%d", t.name, start, s.lastID)
		}
		t.regions = append(t.regions, hbasesource.Region{Name: name, Keys: keys, Server: server})
		s.serving[name] = t
	}
}

// tableOf returns the table of a region that is being served.
func (s *Store) tableOf(region string) (*table, error) {
	t := s.serving[region]
	if t == nil || t.disabled {
		return nil, fmt.Errorf("%w: the region is not served", hbasesource.ErrTransient)
	}
	return t, nil
}
