package pushdown

import (
	"cmp"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/internal/usage"
)

// maxReplayed is the most values that a replay keeps. A larger result, or one for which
// the statement has no memory to spare, is read again each time.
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

func (r *replay) record(ctx *sql.Context, open func() (sql.RowIter, error)) error {
	source, err := open()
	if err != nil {
		return err
	}
	var rows []sql.Row
	values, hold := 0, usage.From(ctx).Hold()
	fits := true
	err = eachRow(ctx, source, func(row sql.Row) bool {
		rows, values = append(rows, row), values+1+len(row)
		fits = values < maxReplayed && int64(hold.Bytes()) < usage.From(ctx).Limit()/4 && hold.Add(budget.Row(row)) == nil
		return fits
	})
	if err == nil && fits {
		r.rows, r.complete = rows, true
	} else {
		hold.Release()
	}
	return err
}

// eachRow hands rows to use until they end or it returns false, and closes them.
func eachRow(ctx *sql.Context, rows sql.RowIter, use func(sql.Row) bool) error {
	row, err := rows.Next(ctx)
	for err == nil && use(row) {
		row, err = rows.Next(ctx)
	}
	if stock.IsEnd(err) {
		err = nil
	}
	return cmp.Or(err, rows.Close(ctx))
}
