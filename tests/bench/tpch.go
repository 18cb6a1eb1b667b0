package main

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

func (scale tpch) contenders() []contender {
	return []contender{
		{name: "phoenix", kind: phoenixJDBC, table: scale.tables("PHOENIX", relation.inPhoenix)},
		{name: "hsqld", kind: hsqldServe, table: scale.tables("PLAIN", relation.plain)},
	}
}

// tpchQueries has the specification's validation parameters, with the date arithmetic worked out.
// Phoenix joins tables in the order written and holds all but the first in memory, so the one that
// leaves the most rows comes first.
func tpchQueries() []query {
	const revenue = "l_extendedprice * (1 - l_discount)"
	qs := []query{
		{name: "q1", check: sameNumbers(6, 7, 8), sql: `
			SELECT l_returnflag, l_linestatus, SUM(l_quantity), SUM(l_extendedprice), SUM(` + revenue + `),
				SUM(` + revenue + ` * (1 + l_tax)), AVG(l_quantity), AVG(l_extendedprice), AVG(l_discount), COUNT(*)
			FROM LINEITEM_$T WHERE l_shipdate <= DATE '1998-09-02'
			GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus`},
		{name: "q3", check: sameNumbers(), sql: `
			SELECT l_orderkey, SUM(` + revenue + `) AS revenue, o_orderdate, o_shippriority
			FROM LINEITEM_$T JOIN (ORDERS_$T JOIN CUSTOMER_$T ON c_custkey = o_custkey) ON l_orderkey = o_orderkey
			WHERE c_mktsegment = 'BUILDING' AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
			GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10`},
		{name: "q6", check: sameNumbers(), sql: `
			SELECT SUM(l_extendedprice * l_discount) FROM LINEITEM_$T
			WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1995-01-01'
				AND l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24`},
		{name: "q12", check: sameNumbers(), sql: `
			SELECT l_shipmode,
				SUM(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH' THEN 1 ELSE 0 END),
				SUM(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END)
			FROM ORDERS_$T JOIN LINEITEM_$T ON o_orderkey = l_orderkey
			WHERE l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
				AND l_receiptdate >= DATE '1994-01-01' AND l_receiptdate < DATE '1995-01-01'
			GROUP BY l_shipmode ORDER BY l_shipmode`},
		{name: "q14", check: sameNumbers(0), sql: `
			SELECT 100.00 * SUM(CASE WHEN p_type LIKE 'PROMO%' THEN ` + revenue + ` ELSE 0 END) / SUM(` + revenue + `)
			FROM PART_$T JOIN LINEITEM_$T ON l_partkey = p_partkey
			WHERE l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-10-01'`},
	}
	for i := range qs {
		qs[i].sql = strings.Join(strings.Fields(qs[i].sql), " ") // a request to Phoenix is one line
	}
	return qs
}

// sameNumbers compares rows in order, and numbers by value, since Phoenix drops trailing zeros.
// The given columns are quotients, which Phoenix cuts off after four decimal places.
func sameNumbers(quotients ...int) check {
	return func(got, want answer) error {
		for i, row := range got.first {
			for column, text := range row {
				tolerance := new(big.Rat)
				if slices.Contains(quotients, column) {
					tolerance.SetFrac64(1, 10_000)
				}
				if !within(tolerance, text, want.first[i][column]) {
					return fmt.Errorf("row %d is %q against %q", i+1, row, want.first[i])
				}
			}
		}
		return nil
	}
}

func within(tolerance *big.Rat, a, b string) bool {
	x, okX := new(big.Rat).SetString(a)
	y, okY := new(big.Rat).SetString(b)
	if !okX || !okY {
		return a == b
	}
	return x.Abs(x.Sub(x, y)).Cmp(tolerance) <= 0
}
