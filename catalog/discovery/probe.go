package discovery

import (
	"context"
	"errors"
	"io"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// A row is cut off at either of these.
const (
	maxRowCells = 2000
	maxRowBytes = 16 << 20
)

var errEnough = errors.New("enough rows")

type cell struct {
	column hbasesource.Column
	value  string
}

type row struct {
	key   string
	cells []cell
	bytes int
}

// startsFamily reports whether cell i is the row's first in its family.
func (r row) startsFamily(i int) bool {
	return i == 0 || r.cells[i-1].column.Family != r.cells[i].column.Family
}

// quota ends a read after the row that uses it up.
type quota struct{ rows, bytes int }

// run is neighbouring rows, in the order of their scan. Where it ends depends on the rows alone,
// never on how HBase cut them into responses.
type run struct {
	rows  []row
	bytes int
	more  bool // the scan had not ended
	cut   bool // the last row was too large to read whole
}

func (r *run) fills(q quota) bool { return len(r.rows) >= q.rows || r.bytes >= q.bytes }

// add takes a row, or a further piece of the last one.
func (r *run) add(piece hbasesource.Row, q quota) error {
	if len(r.rows) == 0 || r.rows[len(r.rows)-1].key != string(piece.Key()) {
		if r.more = r.fills(q); r.more {
			return errEnough
		}
		r.rows = append(r.rows, row{key: string(piece.Key())})
	}
	last := &r.rows[len(r.rows)-1]
	for c := range piece.Cells() {
		column := hbasesource.Column{Family: string(c.Family()), Qualifier: string(c.Qualifier())}
		if column.Qualifier == mapping.MarkerQualifier {
			continue
		}
		last.cells = append(last.cells, cell{column, string(c.Value())})
		last.bytes += len(c)
		r.bytes += len(c)
		if len(last.cells) >= maxRowCells || last.bytes >= maxRowBytes {
			r.more, r.cut = true, true
			return errEnough
		}
	}
	return nil
}

// sized returns a scan whose calls fetch little more than the quota.
func sized(scan hbasesource.Scan, q quota) hbasesource.Scan {
	const largestPiece = 512 << 10
	scan.Expect, scan.PieceBytes = q.rows+1, min(q.bytes, largestPiece)
	return scan
}

func readRun(ctx context.Context, client *hbasesource.Client, task hbasesource.Task, q quota) (run, error) {
	var r run
	task.Scan = sized(task.Scan, q)
	err := client.Read(ctx, task, nil, func(block hbasesource.Block) error {
		for piece := range block.Rows() {
			if err := r.add(piece, q); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return r, err
}

// readHead reads the first rows of a scan, through however many regions that takes.
func readHead(ctx context.Context, client *hbasesource.Client, scan hbasesource.Scan, q quota) (run, error) {
	regions := hbasesource.Stream(ctx, client, sized(scan, q), nil,
		func(ctx context.Context, task hbasesource.Task, send func(run) error) error {
			r, err := readRun(ctx, client, task, q)
			if err != nil || len(r.rows) == 0 {
				return err
			}
			return send(r)
		})
	defer regions.Close()
	var head run
	for !head.more {
		next, err := regions.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return run{}, err
		}
		more := next.more || head.fills(q)
		head = run{append(head.rows, next.rows...), head.bytes + next.bytes, more, next.cut}
	}
	return head, nil
}

// probe is a short read from one end of a span.
type probe struct {
	keys    span.Span
	reverse bool
}

// rest returns the keys that are left once the probe has read r, which has more.
func (p probe) rest(r run) span.Span {
	last := []byte(r.rows[len(r.rows)-1].key)
	if p.reverse {
		return span.Span{Start: p.keys.Start, Stop: last}
	}
	return span.Span{Start: span.After(last), Stop: p.keys.Stop}
}
