package pushdown

import (
	"errors"
	"io"

	"github.com/dolthub/go-mysql-server/sql"
)

// maxReplayed is the most values that a replay keeps. A larger result is read again each time.
const maxReplayed = 2 << 20

// replay spares HBase the reads of a node that runs once for each row of a join or outer query.
// The first run streams; the second keeps its rows for the later ones.
type replay struct {
	runs     int
	rows     []sql.Row
	complete bool
}

func (r *replay) open(ctx *sql.Context, open func() (sql.RowIter, error)) (sql.RowIter, error) {
	if r.runs++; r.runs == 2 {
		if err := r.record(ctx, open); err != nil {
			return nil, err
		}
	}
	if r.complete {
		return sql.RowsToRowIter(r.rows...), nil
	}
	return open()
}

func (r *replay) record(ctx *sql.Context, open func() (sql.RowIter, error)) (err error) {
	source, err := open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close(ctx)) }()
	var rows []sql.Row
	for values := 0; values < maxReplayed; {
		row, err := source.Next(ctx)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a cut connection
			r.rows, r.complete = rows, true
			break
		} else if err != nil {
			return err
		}
		rows, values = append(rows, row), values+1+len(row)
	}
	return nil
}
