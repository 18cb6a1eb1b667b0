package dialect

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// withSpelledKeys gives a hash join keys that are equal wherever its condition holds. The stock
// ones can differ for strings that a collation joins. The join tests its condition in any case.
func withSpelledKeys(ctx *sql.Context, n *plan.HashLookup) sql.Node {
	left, isRow := n.LeftProbeKey.(expression.Tuple)
	right, ok := n.RightEntryKey.(expression.Tuple)
	if !isRow || !ok {
		return n
	}
	speller := new(value.Speller)
	for i := range left {
		if e, ok := value.EqualityOf(ctx, expression.NewEquals(left[i], right[i])); ok {
			speller.Equalities = append(speller.Equalities, e)
		}
	}
	if !slices.ContainsFunc(speller.Equalities, func(e value.Equality) bool { return e.Collated }) {
		return n
	}
	return plan.NewHashLookup(ctx, n.Child, spelledKey{right, speller, 1}, spelledKey{left, speller, 0}, n.JoinType)
}

type spelledKey struct {
	sql.Expression
	speller *value.Speller
	side    int
}

func (spelledKey) Type(*sql.Context) sql.Type { return types.LongBlob }
func (spelledKey) Children() []sql.Expression { return nil }

func (k spelledKey) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	err := k.speller.Spell(ctx, k.side, row)
	return slices.Clone(k.speller.Key), err
}
