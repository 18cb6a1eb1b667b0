package pushdown

import (
	"io"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// extremeOrders returns, if the node is nothing but MIN and MAX of what the key sorts by, the order
// in which each of them is the first row. Otherwise it returns nil.
func (n *aggregateNode) extremeOrders(r *read) (orders []scan.Term) {
	for _, a := range n.selected {
		index, ok := r.native(a.onlyArg())
		if len(n.keys) > 0 || a.sign() == 0 || !ok {
			return nil
		}
		term := scan.Term{Column: index, Descending: a.function == maximum}
		if order, _ := r.CanOrder([]scan.Term{term}); len(order) == 0 {
			return nil
		}
		orders = append(orders, term)
	}
	return orders
}

// seekExtremes reads one row for each MIN or MAX.
func (r *read) seekExtremes(orders []scan.Term) ([]sql.Row, error) {
	result, where := make(sql.Row, len(orders)), r.Where
	for i, term := range orders {
		r.Where = vector.AllOf(where, vector.NewIn(r.Column(term.Column), codec.Domain{Values: span.All()}))
		rows := r.Rows(scan.Output{Columns: []int{term.Column}, Order: []scan.Term{term}, Limit: 1})
		if err := eachRow(r.ctx, rows, func(row sql.Row) bool { result[i] = row[0]; return false }); err != nil {
			return nil, err
		}
	}
	return []sql.Row{result}, nil
}

// lazyRows computes its rows at the first Next.
type lazyRows struct {
	compute func() ([]sql.Row, error)
	rows    []sql.Row
}

func (it *lazyRows) Next(*sql.Context) (row sql.Row, err error) {
	if it.compute != nil {
		if it.rows, err = it.compute(); err != nil {
			return nil, err
		}
		it.compute = nil
	}
	if len(it.rows) == 0 {
		return nil, io.EOF
	}
	row, it.rows = it.rows[0], it.rows[1:]
	return row, nil
}

func (it *lazyRows) Close(*sql.Context) error { return nil }
