package budget

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/internal/usage"
)

// meter says how to charge for rows. They are held until their iterator is closed.
type meter struct {
	weigh func(sql.Row) int
	// keep, if not nil, takes over the charge at the end of the rows, which then outlive the iterator.
	keep func(account *usage.Account, bytes int) error
	// shared, if not nil, is charged instead of a hold of the iterator's own.
	shared *usage.Hold
	// releases says that closing the iterator releases the shared hold.
	releases bool
}

func keptBy[T any](holder *T) func(*usage.Account, int) error {
	return func(account *usage.Account, bytes int) error { return usage.Track(account, holder, bytes) }
}

func (m meter) over(ctx *sql.Context, rows sql.RowIter) sql.RowIter {
	it := &meteredRows{RowIter: rows, meter: m, hold: m.shared}
	if m.shared == nil {
		it.hold, it.releases = new(usage.From(ctx).Hold()), true
	}
	return it
}

type meteredRows struct {
	sql.RowIter
	meter
	hold *usage.Hold
}

func (it *meteredRows) Next(ctx *sql.Context) (sql.Row, error) {
	row, err := it.RowIter.Next(ctx)
	if err == nil {
		return row, it.hold.Add(it.weigh(row))
	}
	if stock.IsEnd(err) && it.keep != nil {
		bytes := it.hold.Bytes()
		it.hold.Release()
		if err := it.keep(usage.From(ctx), bytes); err != nil {
			return nil, err
		}
	}
	return nil, err
}

func (it *meteredRows) Close(ctx *sql.Context) error {
	if it.releases {
		it.hold.Release()
	}
	return it.RowIter.Close(ctx)
}
