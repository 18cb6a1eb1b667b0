package memory

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// scanner is the position of a read.
type scanner struct {
	region string
	scan   hbasesource.Scan // Keys shrinks to the rows not yet begun
	calls  uint64
	oldest map[string]int64 // for each family of the scan, the oldest timestamp that is live
	newest int64

	// The row in hand, as it was when the scanner reached it:
	key      []byte
	cells    []cell
	previous *cell // the last cell seen that is live
}

func (s *Store) newScanner(region string, scan hbasesource.Scan) (*scanner, *table, error) {
	t, err := s.tableOf(region)
	if err != nil {
		return nil, nil, err
	}
	sc := &scanner{region: region, scan: scan, oldest: map[string]int64{}, newest: math.MaxInt64}
	for name, family := range t.families {
		if len(scan.Families) == 0 || slices.Contains(scan.Families, name) {
			sc.oldest[name] = oldestLive(family)
		}
	}
	if !scan.AsOf.IsZero() {
		sc.newest = scan.AsOf.UnixMilli()
	}
	return sc, t, t.checkFamilies(scan.Families)
}

// Open implements hbasesource.Store.
func (s *Store) Open(_ context.Context, region hbasesource.Region, scan hbasesource.Scan, limit hbasesource.Limit) (hbasesource.Page, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sc, t, err := s.newScanner(region.Name, scan)
	if err != nil {
		return hbasesource.Page{}, err
	}
	s.lastID++
	s.scanners[s.lastID] = sc
	return s.nextPage(s.lastID, t, limit), nil
}

// Next implements hbasesource.Store.
func (s *Store) Next(_ context.Context, at hbasesource.Scanner, limit hbasesource.Limit) (hbasesource.Page, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sc := s.scanners[at.ID]
	if sc == nil || sc.calls != at.Calls {
		return hbasesource.Page{}, fmt.Errorf("%w: the scanner is unknown or out of step", hbasesource.ErrTransient)
	}
	t, err := s.tableOf(sc.region)
	if err != nil {
		return hbasesource.Page{}, err
	}
	return s.nextPage(at.ID, t, limit), nil
}

// CloseScanner implements hbasesource.Store.
func (s *Store) CloseScanner(_ context.Context, at hbasesource.Scanner) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.scanners, at.ID)
	return nil
}

// OpenScanners returns how many scanners have been neither closed nor read to their end.
func (s *Store) OpenScanners() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.scanners)
}

// Get implements hbasesource.Store.
func (s *Store) Get(_ context.Context, region hbasesource.Region, scan hbasesource.Scan, keys [][]byte) (hbasesource.Page, int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sc, t, err := s.newScanner(region.Name, scan)
	if err != nil {
		return hbasesource.Page{}, 0, err
	}
	var page hbasesource.Page
	for _, key := range keys {
		if r := t.rows.byKey[string(key)]; r != nil {
			sc.begin(r)
			page.Cells = sc.appendCells(page.Cells, math.MaxInt)
		}
	}
	return page, len(keys), nil
}

func (s *Store) nextPage(id uint64, t *table, limit hbasesource.Limit) hbasesource.Page {
	sc := s.scanners[id]
	buffer := buffers.Get().(*[]byte)
	cells, done := sc.fill((*buffer)[:0], t, limit)
	*buffer = cells
	sc.calls++
	if done || limit.Close {
		delete(s.scanners, id)
	}
	return hbasesource.Page{
		Cells: cells, Done: done, Partial: len(sc.cells) > 0,
		Scanner: hbasesource.Scanner{Server: server, ID: id, Calls: sc.calls},
		Free:    func() { buffers.Put(buffer) },
	}
}

// fill appends cells up to the limit, and reports whether the scan has ended.
func (sc *scanner) fill(block []byte, t *table, limit hbasesource.Limit) ([]byte, bool) {
	block = sc.appendCells(block, limit.Bytes)
	spans, rows := sc.scan.Keys.Spans(), 0
	for i := range spans {
		within := t.rows.within(spans[sc.index(i, len(spans))])
		for j := range within {
			r := within[sc.index(j, len(within))]
			if len(block) >= limit.Bytes || rows >= limit.Rows {
				unread := span.From(r.key)
				if sc.scan.Reverse {
					unread = span.Below(span.After(r.key))
				}
				sc.scan.Keys = sc.scan.Keys.Intersect(unread)
				return block, false
			}
			sc.begin(r)
			before := len(block)
			if block = sc.appendCells(block, limit.Bytes); len(block) > before {
				rows++
			}
		}
	}
	sc.scan.Keys = span.Set{}
	return block, len(sc.cells) == 0
}

// index returns where the i-th of n ascending things lies in scan order.
func (sc *scanner) index(i, n int) int {
	if sc.scan.Reverse {
		return n - 1 - i
	}
	return i
}

func (sc *scanner) begin(r *row) {
	r.shared = true
	sc.key, sc.cells, sc.previous = r.key, r.cells, nil
}

// appendCells adds the wanted cells of the row in hand, and its first, until the block is full.
func (sc *scanner) appendCells(block []byte, full int) []byte {
	for ; len(sc.cells) > 0 && len(block) < full; sc.cells = sc.cells[1:] {
		c, previous := &sc.cells[0], sc.previous
		if oldest, ok := sc.oldest[c.column.Family]; !ok || c.timestamp < oldest || c.timestamp > sc.newest || c.expired() {
			continue
		}
		sc.previous = c
		if previous != nil && previous.column == c.column && !sc.scan.AllVersions {
			continue
		}
		start := len(block)
		if sc.wants(c.column) {
			block = hbasesource.AppendCell(block, sc.key, c.column, c.timestamp, hbasesource.TypePut, c.value)
		} else if previous == nil {
			block = hbasesource.AppendCell(block, sc.key, c.column, c.timestamp, hbasesource.TypePut, nil)
		}
		if c.ttl != 0 && sc.scan.KeepTags && len(block) > start {
			block = hbasesource.AppendTTL(block, start, c.ttl)
		}
	}
	return block
}

func (sc *scanner) wants(column hbasesource.Column) bool {
	return sc.scan.AllCells || slices.Contains(sc.scan.Cells, column) || slices.Contains(sc.scan.WholeFamilies, column.Family)
}
