package reads_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hsqld/hsqld/tests/gateway"
)

// TestRandomJoinsHaveOneAnswer asks each join with pushdown off and on, in memory and on HBase.
func TestRandomJoinsHaveOneAnswer(t *testing.T) {
	t.Parallel()
	queries, stride := 60, 2
	if os.Getenv("HSQLD_TEST_LONG") != "" {
		queries, stride = 1000, 1
	}
	for layout := len(randomLayouts) - 1; layout >= 0; layout -= stride {
		t.Run(fmt.Sprint("layout ", layout), func(t *testing.T) {
			random := rand.New(rand.NewPCG(2, uint64(layout)))
			table := newRandomTable(t, random, layout)
			gateways := load(t, table)
			asker := joinAsker{asker{random, table}}
			for range queries {
				query := asker.query()
				gateways[0].Exec("SET hsqld_pushdown = OFF")
				want := sortedRows(gateways[0], query)
				gateways[0].Exec("SET hsqld_pushdown = ON")
				for _, g := range gateways {
					if diff := cmp.Diff(want, sortedRows(g, query)); diff != "" {
						t.Errorf("%s\non %s (-pushdown off +on):\n%s\n%s", query, g.Site.Name, diff, g.Text("EXPLAIN "+query))
						break
					}
				}
			}
		})
	}
}

func sortedRows(g *gateway.Gateway, query string) []string {
	return slices.Sorted(slices.Values(g.Rows(query)))
}

type joinAsker struct{ asker }

// partner is mostly the column itself, and otherwise one of a type that it compares with.
func (a joinAsker) partner(c randomColumn) randomColumn {
	for a.IntN(3) == 0 {
		if other := a.column(); other.isNumber() == c.isNumber() && other.isTime() == c.isTime() {
			return other
		}
	}
	return c
}

// input is a table, or a derived one with the same columns.
func (a joinAsker) input(alias string) string {
	name := a.oneOf("whole", "cut")
	filtered := "(SELECT * FROM " + name + " WHERE " + a.test()
	return a.oneOf(name, filtered+")", filtered+")", filtered+" ORDER BY "+a.keyOrder()+" LIMIT 7)") + " " + alias
}

func (a joinAsker) on(left, right string) string {
	var parts []string
	if a.IntN(2) == 0 {
		for _, c := range a.table.key[:1+a.IntN(len(a.table.key))] {
			parts = append(parts, fmt.Sprintf("%s.%s = %s.%s", left, a.partner(c), right, c))
		}
	} else {
		c := a.column()
		parts = append(parts, fmt.Sprintf("%s.%s %s %s.%s", right, c, a.oneOf("=", "=", "=", "=", "<=>"), left, a.partner(c)))
	}
	if a.IntN(3) == 0 {
		parts = append(parts, a.oneOf(left+".i < "+right+".n", right+".flag", left+".i > 0", left+".d = "+right+".wide"))
	}
	return strings.Join(parts, " AND ")
}

func (a joinAsker) join(left, right string) string {
	return a.oneOf(" JOIN ", " JOIN ", " LEFT JOIN ", " RIGHT JOIN ") + a.input(right) + " ON " + a.on(left, right)
}

// subquery is a condition on the row of x.
func (a joinAsker) subquery() string {
	c, d, not := a.column(), a.column(), a.oneOf("", "NOT ")
	switch a.IntN(6) {
	case 0, 1:
		return fmt.Sprintf("x.%s %sIN (SELECT %s FROM %s)", c, not, a.partner(c), a.input("s"))
	case 2:
		return fmt.Sprintf("(x.%s, x.%s) %sIN (SELECT %s, %s FROM %s)", c, d, not, c, d, a.input("s"))
	case 3:
		return fmt.Sprintf("x.%s %s (SELECT %s(%s) FROM %s)", c, a.operator(), a.oneOf("MIN", "MAX"), c, a.input("s"))
	}
	return fmt.Sprintf("%sEXISTS (SELECT 1 FROM %s WHERE %s)", not, a.input("s"), a.on("x", "s"))
}

// small is an input with the one column v.
func (a joinAsker) small(c randomColumn) string {
	value := func() string { return "SELECT " + c.String() + " v FROM whole WHERE " + a.test() }
	return a.oneOf(
		"("+value()+" GROUP BY 1) y",
		"("+value()+" UNION ALL "+value()+") y",
		"(SELECT MAX("+c.String()+") v FROM cut GROUP BY flag) y",
		"(SELECT "+a.constant(c)+" v) y")
}

func (a joinAsker) query() string {
	c, from := a.column(), a.input("x")
	switch a.IntN(8) {
	case 0, 1:
		return fmt.Sprintf("SELECT x.k1, x.%s, y.k1, y.%s FROM %s%s", c, a.column(), from, a.join("x", "y"))
	case 2:
		return fmt.Sprintf("SELECT COUNT(*), COUNT(x.k1), SUM(y.i), SUM(z.d) FROM %s%s%s WHERE x.flag OR x.k1 IS NULL",
			from, a.join("x", "y"), a.join(a.oneOf("x", "y"), "z"))
	case 3:
		return fmt.Sprintf("SELECT x.k1, x.n, y.v IS NULL FROM %s %sJOIN %s ON x.%s = y.v", from, a.oneOf("", "LEFT ", "RIGHT "), a.small(c), c)
	case 4:
		return fmt.Sprintf("SELECT x.k1, y.i FROM %s%s WHERE %s", from, a.join("x", "y"), a.subquery())
	case 5:
		return fmt.Sprintf("SELECT k1, (SELECT %s FROM %s WHERE %s) FROM %s",
			a.oneOf("COUNT(*)", "MAX(s.i)", "SUM(s.d * s.i - 1)"), a.input("s"), a.on("x", "s"), from)
	}
	return fmt.Sprintf("SELECT k1, %s FROM %s WHERE %s", c, from, a.subquery())
}
