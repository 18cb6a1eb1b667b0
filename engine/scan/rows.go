package scan

import (
	"bytes"
	"cmp"
	"context"
	"errors"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
)

// Unused in a list of output columns stands for one that nobody reads; it is left NULL.
const Unused = -1

// Output says what Rows returns.
type Output struct {
	Columns []int  // batch columns, or Unused
	Order   []Term // must be one that CanOrder accepts; if empty, rows come in key byte order
	Limit   int    // if not 0, rows after this many need not be returned
}

// row is an output row with what it takes to put it in order.
type row struct {
	values sql.Row
	key    []byte        // only for merging buckets
	terms  []codec.Value // only for sorting
}

// chunks yields rows a few at a time, then io.EOF. Close may be called at any point.
type chunks interface {
	Next() ([]row, error)
	Close()
}

// pass is one read of some keys, in byte order or its reverse.
type pass struct {
	where   vector.Predicate
	request hbasesource.Scan
	output  Output
	// withKeys fills in row.key; withTerms fills in row.terms, for a sort that needs every row.
	withKeys, withTerms bool
}

// Rows starts nothing until its first Next.
func (q *Query) Rows(output Output) sql.RowIter {
	for _, term := range output.Order {
		q.Column(term.Column)
	}
	if terms := q.openTerms(q.Where, output.Order); len(terms) > 0 {
		return newRowIter(q.ctx, pull(q.sorted(q.Where, output)))
	}
	return newRowIter(q.ctx, q.stream(pass{where: q.Where, request: q.Request(), output: output}))
}

var errEnough = errors.New("the task has found enough rows")

func (q *Query) stream(p pass) chunks {
	p.request.Expect, p.request.Multiplies = p.output.Limit, q.Words != nil
	out := &buffered{backlog: backlog{hold: usage.From(q.ctx).Buffer()}}
	out.source = hbasesource.Stream(q.ctx, q.Client, p.request, q.Stats,
		func(ctx context.Context, task hbasesource.Task, send func(weighed) error) error {
			limited, left := p.output.Limit > 0 && !p.withTerms, p.output.Limit
			err := q.newTaskReader(task, p.where, func(b *batch, rows []int32) error {
				if limited {
					rows = rows[:min(len(rows), left)]
				}
				chunk, err := b.materialize(rows, &p)
				bytes := b.weigh(rows, len(p.output.Columns))
				if err = cmp.Or(err, out.add(bytes)); err == nil {
					err = send(weighed{chunk, bytes})
				}
				if left -= len(rows); err == nil && limited && left == 0 {
					return errEnough
				}
				return err
			}).run(ctx)
			if errors.Is(err, errEnough) {
				return nil
			}
			return err
		})
	return out
}

// materialize copies rows out of the batch.
func (b *batch) materialize(rows []int32, p *pass) ([]row, error) {
	width := len(p.output.Columns)
	chunk, values := make([]row, len(rows)), make([]any, len(rows)*width)
	for i, at := range rows {
		chunk[i].values = values[i*width : (i+1)*width : (i+1)*width]
		if p.withKeys {
			chunk[i].key = bytes.Clone(b.rows[at].Key())
		}
	}
	for position, index := range p.output.Columns {
		if index == Unused {
			continue
		}
		if _, err := b.Column(index, rows); err != nil {
			return nil, err
		}
		for i, at := range rows {
			values[i*width+position] = b.columns[index].boxed(at)
		}
	}
	for _, term := range p.output.Order { // decoded in any case: a malformed key has no place in the order
		column, err := b.Column(term.Column, rows)
		if err != nil {
			return nil, err
		}
		for i := 0; p.withTerms && i < len(rows); i++ {
			v := column.Value(rows[i])
			v.Bytes = bytes.Clone(v.Bytes)
			chunk[i].terms = append(chunk[i].terms, v)
		}
	}
	return chunk, nil
}
