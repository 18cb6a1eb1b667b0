// Package scan runs the lowest part of a query: it reads one table's regions in parallel, decodes
// the rows into batches, filters them, and hands on either the rows or their aggregates.
// Deciding what to run here belongs to package pushdown.
package scan

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/cache"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/usage"
)

// Source is a table as one statement sees it.
type Source struct {
	Client *hbasesource.Client
	Table  *mapping.Table
	AsOf   time.Time    // zero for the present
	Within *span.Set    // if not nil, no other keys are read
	Cache  *cache.Cache // nil for none
	Words  *Words       // nil unless WithWords made the source
}

// Query is one read of a Source. It is built up with Column, Compute and Where, and then run.
// The columns of its batches are the table's, followed by the computed ones.
type Query struct {
	Source
	Where vector.Predicate
	Zone  *time.Location
	Stats *hbasesource.Stats
	// Plain turns off the shortcut of evaluating an expression once for each distinct input.
	Plain bool
	// NoCache, if not empty, says why the cache must not be used.
	NoCache   string
	CacheHits *atomic.Int64 // counts the regions, or pieces of them, that were not read

	ctx      *sql.Context
	read     []bool // by table column
	computed []*computed
	text     int // the column that Words splits

	held usage.Hold // the result of Reduce

	evaluating sync.Mutex // the engine's expressions keep state, so tasks take turns
	warnings   atomic.Int32
	keys       struct { // the spans of Where, which can take long to work out
		sync.Once
		span.Set
	}
}

// NewQuery returns a query for every row and no column.
func NewQuery(ctx *sql.Context, source Source) (*Query, error) {
	q := &Query{Source: source, Where: vector.And{}, CacheHits: new(atomic.Int64), ctx: ctx, read: make([]bool, len(source.Table.Columns))}
	if source.Words != nil {
		q.prepareWords()
	}
	var err error
	q.Zone, err = zoneFor(ctx, source.Table)
	return q, err
}

// Column makes one of the table's columns available in the query's batches.
func (q *Query) Column(index int) vector.Input {
	q.read[index] = true
	return vector.Input{Column: index, IsWord: q.Table.Columns[index].Codec.Type().IsWord()}
}

// Request returns what the query asks of HBase.
// Where must not be loosened afterwards.
func (q *Query) Request() hbasesource.Scan { return q.requestFor(q.Where, q.spans()) }

func (q *Query) spans() span.Set {
	q.keys.Do(func() { q.keys.Set = keySpans(q.Table, q.Where) })
	return q.keys.Set
}

func (q *Query) request(where vector.Predicate) hbasesource.Scan {
	return q.requestFor(where, keySpans(q.Table, where))
}

func (q *Query) requestFor(where vector.Predicate, keys span.Set) hbasesource.Scan {
	request := hbasesource.Scan{
		Table:    q.Table.Source,
		Keys:     keys,
		Families: q.Table.Families,
		Cells:    q.cells(),
		Filter:   cellFilter(q.Table, where),
		AsOf:     q.AsOf,
		Breadth:  len(q.Table.Columns),
	}
	for i, column := range q.Table.Columns {
		if q.read[i] && column.Role == mapping.WholeFamily && !slices.Contains(request.WholeFamilies, column.Cell.Family) {
			request.WholeFamilies = append(request.WholeFamilies, column.Cell.Family)
		}
		if column.Role == mapping.RawRow {
			request.WholeFamilies, request.AllCells = append(request.WholeFamilies, column.Wanted.WholeFamilies...), column.Wanted.All
		}
	}
	if len(request.Cells) >= manyCells && len(request.WholeFamilies) == 0 && mapsOnly(q.Table, request.Cells) {
		request.Fit = q.Table.Fit
	}
	if q.Within != nil {
		request.Keys = request.Keys.Intersect(*q.Within)
	}
	return request
}

const manyCells = 3 // take the server long enough to pick out that it pays to try whole rows

// mapsOnly reports whether a table maps no other cells than the sorted ones given.
func mapsOnly(table *mapping.Table, cells []hbasesource.Column) bool {
	return !slices.ContainsFunc(table.Columns, func(column *mapping.Column) bool {
		_, found := slices.BinarySearchFunc(cells, column.Cell, compareColumns)
		return column.Role == mapping.WholeFamily || column.Role == mapping.CellValue && !found
	})
}

// cells lists the cells that the query reads, in the order in which HBase sends them.
func (q *Query) cells() []hbasesource.Column {
	var cells []hbasesource.Column
	for i, column := range q.Table.Columns {
		if q.read[i] && (column.Role == mapping.CellValue || column.Role == mapping.CellTime) {
			cells = append(cells, column.Cell)
		}
		cells = append(cells, column.Wanted.Cells...)
	}
	slices.SortFunc(cells, compareColumns)
	return slices.Compact(cells)
}
