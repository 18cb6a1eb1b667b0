// Package scan runs the lowest part of a query: it reads one table's regions in parallel, decodes
// the rows into batches, filters them, and hands on either the rows or their aggregates.
// Deciding what to run here belongs to package pushdown.
package scan

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// Source is a table as one statement sees it.
type Source struct {
	Client *hbasesource.Client
	Table  *mapping.Table
	AsOf   time.Time // zero for the present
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

	ctx      *sql.Context
	read     []bool // by table column
	computed []*computed

	evaluating sync.Mutex // the engine's expressions keep state, so tasks take turns
	warnings   atomic.Int32
}

// NewQuery returns a query for every row and no column.
func NewQuery(ctx *sql.Context, source Source) (*Query, error) {
	q := &Query{Source: source, Where: vector.And{}, ctx: ctx, read: make([]bool, len(source.Table.Columns))}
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
func (q *Query) Request() hbasesource.Scan { return q.request(q.Where) }

func (q *Query) request(where vector.Predicate) hbasesource.Scan {
	request := hbasesource.Scan{
		Table:    q.Table.Source,
		Keys:     keySpans(q.Table, where),
		Families: q.Table.Families,
		Cells:    q.cells(),
		Filter:   cellFilter(q.Table, where),
		AsOf:     q.AsOf,
	}
	for i, column := range q.Table.Columns {
		if q.read[i] && column.Role == mapping.WholeFamily && !slices.Contains(request.WholeFamilies, column.Cell.Family) {
			request.WholeFamilies = append(request.WholeFamilies, column.Cell.Family)
		}
	}
	return request
}

// cells lists the cells that the query reads, in the order in which HBase sends them.
func (q *Query) cells() []hbasesource.Column {
	var cells []hbasesource.Column
	for i, column := range q.Table.Columns {
		if q.read[i] && (column.Role == mapping.CellValue || column.Role == mapping.CellTime) {
			cells = append(cells, column.Cell)
		}
	}
	slices.SortFunc(cells, compareColumns)
	return slices.Compact(cells)
}

// eachBatch reads a task and calls use with the rows of each batch that pass where, if there are any.
func (q *Query) eachBatch(ctx context.Context, task hbasesource.Task, where vector.Predicate, use func(*batch, []int32) error) error {
	b := newBatch(q, task.Scan.Cells)
	return q.Client.Read(ctx, task, q.Stats, func(block hbasesource.Block) error {
		for from := 0; from < block.Len(); from += vector.BatchRows {
			rows, err := where.Keep(b, b.load(block, from, min(from+vector.BatchRows, block.Len())))
			if err == nil && len(rows) > 0 {
				err = use(b, rows)
			}
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
}
