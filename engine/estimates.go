package engine

import (
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/pushdown"
)

var _ sql.StatisticsTable = (*table)(nil)

// RowCount is never exact: the engine would answer COUNT(*) with it.
func (t *table) RowCount(ctx *sql.Context) (rows uint64, exact bool, err error) {
	size, err := pushdown.SizeOf(ctx, t.source)
	return uint64(size.Rows), false, err
}

func (t *table) DataLength(ctx *sql.Context) (uint64, error) {
	size, err := pushdown.SizeOf(ctx, t.source)
	return uint64(size.Bytes), err
}
