package discovery

import (
	"context"
	"math/big"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	regionsOpened = 512 // how many regions are read from their start
	regionsClosed = 64  // and how many of them from their end, and within
	bisections    = 64
	probesAtOnce  = 16
	spreadBytes   = 32 << 20
	// patience ends the probes of a cluster in trouble. A healthy one needs a fraction of it.
	patience = 5 * time.Second
)

var (
	wholeTable = quota{rows: 5000, bytes: 8 << 20}
	oneProbe   = quota{rows: 16, bytes: 32 << 10}
)

// Sample is some of a table's rows, or all of a small table's. It never changes.
type Sample struct {
	source hbasesource.TableName
	rows   []row // in key order
	even   []row // those that are spread evenly, and so tell how often a column is present
	whole  bool
}

// Empty reports whether the table had no rows.
func (s *Sample) Empty() bool { return len(s.rows) == 0 }

// Draw samples a table.
func Draw(ctx context.Context, client *hbasesource.Client, source hbasesource.TableName) (*Sample, error) {
	scan := hbasesource.Scan{Table: source, Keys: span.All(), AllCells: true}
	head, err := readHead(ctx, client, scan, wholeTable)
	if err != nil {
		return nil, err
	}
	if !head.more {
		return &Sample{source: source, rows: head.rows, even: head.rows, whole: true}, nil
	}
	s := &spread{client: client, scan: scan, cut: head.cut}
	s.weigh(head)
	patient, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := s.draw(patient); err != nil && (patient.Err() == nil || ctx.Err() != nil) {
		return nil, err
	}
	sample := &Sample{source: source, rows: merged(head.rows, s.rows), even: merged(s.rows)}
	if len(sample.even) < probesAtOnce {
		sample.even = sample.rows
	}
	return sample, nil
}

// merged returns the rows in key order, each once, with the cells of all its readings.
func merged(lists ...[]row) (rows []row) {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, func(a, b row) int { return strings.Compare(a.key, b.key) })
	for _, r := range all {
		if len(rows) == 0 || rows[len(rows)-1].key != r.key {
			rows = append(rows, r)
			continue
		}
		last := &rows[len(rows)-1]
		last.cells = slices.Concat(last.cells, r.cells)
		slices.SortStableFunc(last.cells, func(a, b cell) int { return compareColumns(a.column, b.column) })
		last.cells = slices.CompactFunc(last.cells, func(a, b cell) bool { return a.column == b.column })
	}
	return rows
}

// spread gathers short runs of rows from all over a table.
type spread struct {
	client *hbasesource.Client
	scan   hbasesource.Scan

	rows     []row
	bytes    int
	heaviest int  // the bytes of the largest row so far
	cut      bool // whether a row was cut off, which hides its later families
}

// draw reads from both ends of regions, and then from the middle of what is left, again and again.
// A middle is taken between keys that exist, so it closes in on the rows however they are spelled.
func (s *spread) draw(ctx context.Context) error {
	regions, err := s.client.Regions(ctx, s.scan.Table)
	if err != nil {
		return err
	}
	var probes []probe
	for _, region := range evenly(regions, min(regionsOpened, max(1, s.affordable()/2))) {
		probes = append(probes, probe{keys: region.Keys})
	}
	gaps, err := s.probe(ctx, probes)
	if err != nil {
		return err
	}
	probes = nil
	for _, gap := range evenly(gaps, min(regionsClosed, s.affordable()/2)) {
		probes = append(probes, probe{gap, true})
	}
	for left := bisections; len(probes) > 0; left -= len(probes) / 2 {
		if gaps, err = s.probe(ctx, probes); err != nil {
			return err
		}
		probes = nil
		for _, gap := range evenly(gaps, min(left, s.affordable()/2)) {
			middle := midpoint(gap)
			probes = append(probes, probe{span.Span{Start: gap.Start, Stop: middle}, true}, probe{keys: span.Span{Start: middle, Stop: gap.Stop}})
		}
	}
	return s.drawFamilies(ctx)
}

// affordable returns how many more probes fit the budget, if no row is larger than those so far.
// A probe learns that a row has ended only from the start of the next.
func (s *spread) affordable() int {
	return max(0, spreadBytes-s.bytes) / (oneProbe.bytes/2 + 2*s.heaviest)
}

func (s *spread) weigh(r run) {
	for _, row := range r.rows {
		s.heaviest = max(s.heaviest, row.bytes)
	}
}

// probe runs probes, in waves so that the budget ends them at the same place every time.
// It returns the spans that still hold unread rows.
func (s *spread) probe(ctx context.Context, probes []probe) (gaps []span.Span, err error) {
	for wave := range slices.Chunk(probes, probesAtOnce) {
		if s.bytes >= spreadBytes {
			break
		}
		runs := make([]run, len(wave))
		group, ctx := errgroup.WithContext(ctx)
		for i, p := range wave {
			scan := s.scan
			scan.Keys, scan.Reverse = span.Of(p.keys), p.reverse
			group.Go(func() (err error) {
				runs[i], err = readRun(ctx, s.client, hbasesource.Task{Scan: scan}, oneProbe)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		for i, r := range runs {
			s.rows, s.bytes, s.cut = append(s.rows, r.rows...), s.bytes+r.bytes, s.cut || r.cut
			if s.weigh(r); r.more {
				gaps = append(gaps, wave[i].rest(r))
			}
		}
	}
	return gaps, nil
}

// drawFamilies reads each family by itself, if one of them may have hidden the others.
func (s *spread) drawFamilies(ctx context.Context) error {
	if !s.cut {
		return nil
	}
	families := listFamilies(ctx, s.client, s.scan.Table)
	for _, family := range families[min(1, len(families)):] { // nothing hides the first
		scan := s.scan
		scan.Families = []string{family}
		head, err := readHead(ctx, s.client, scan, quota{rows: 500, bytes: 256 << 10})
		if err != nil {
			return err
		}
		s.rows = append(s.rows, head.rows...)
	}
	return nil
}

// listFamilies returns nil if the master is away or will not tell.
func listFamilies(ctx context.Context, client *hbasesource.Client, source hbasesource.TableName) (names []string) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	descriptor, _ := client.Describe(ctx, source)
	for _, family := range descriptor.Families {
		names = append(names, family.Name)
	}
	return names
}

// evenly picks up to n items at equal distances, the first and the last among them.
func evenly[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	picked := make([]T, n)
	for i := range picked {
		picked[i] = items[len(items)-1-(n-1-i)*(len(items)-1)/max(1, n-1)]
	}
	return picked
}

// midpoint returns the key halfway through a bounded span, reading keys as fractions in base 256.
func midpoint(s span.Span) []byte {
	length := max(len(s.Start), len(s.Stop)) + 1
	sum := new(big.Int)
	for _, bound := range [][]byte{s.Start, s.Stop} {
		padded := make([]byte, length)
		copy(padded, bound)
		sum.Add(sum, new(big.Int).SetBytes(padded))
	}
	return sum.Rsh(sum, 1).FillBytes(make([]byte, length))
}
