package function

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// inRows is x IN (SELECT ..). The stock one converts x to the type of the rows instead of comparing
// the two, and fails on rows of several columns.
type inRows struct {
	*plan.InSubquery
	tests     []sql.Expression // one for each column, over the values of x and then a row
	speller   value.Speller
	byKey     map[string][]int // of a subquery that runs once; nil until it has
	withNulls []int
}

// InRows returns an IN that compares as = does. It must come after the analyzer's checks.
func InRows(ctx *sql.Context, stock *plan.InSubquery) (sql.Expression, error) {
	rows, ok := stock.RightChild.(*plan.Subquery)
	parts, isRow := stock.LeftChild.(expression.Tuple)
	if !isRow {
		parts = expression.Tuple{stock.LeftChild}
	}
	if !ok || len(parts) != len(rows.Query.Schema(ctx)) {
		return stock, nil
	}
	in := &inRows{InSubquery: stock}
	for i, column := range rows.Query.Schema(ctx) {
		part := slot{expression.NewGetField(i, parts[i].Type(ctx), "", true), parts[i]}
		test, err := compare(ctx, "=", part, expression.NewGetField(len(parts)+i, column.Type, column.Name, true))
		if err != nil {
			return nil, err
		}
		if e, ok := value.EqualityOf(ctx, test); ok {
			in.speller.Equalities = append(in.speller.Equalities, e)
		}
		in.tests = append(in.tests, test)
	}
	return in, nil
}

// slot is a field that holds the value of an expression.
type slot struct {
	*expression.GetField
	of sql.Expression
}

func (s slot) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	return sql.GetCoercibility(ctx, s.of)
}

func (in *inRows) WithChildren(ctx *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	return InRows(ctx, plan.NewInSubquery(ctx, children[0], children[1]))
}

func (in *inRows) Type(*sql.Context) sql.Type { return types.Boolean }

func (in *inRows) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	x, err := in.LeftChild.Eval(ctx, row)
	if err != nil {
		return nil, err
	}
	subquery := in.RightChild.(*plan.Subquery)
	rows, err := subquery.EvalMultiple(ctx, row)
	if err != nil {
		return nil, err
	}
	pair := make(sql.Row, 2*len(in.tests))
	in.put(pair, 0, x)
	if err := in.speller.Spell(ctx, 0, pair); err != nil {
		return nil, err
	}
	if in.speller.HasNull || !subquery.CanCacheResults() {
		return in.among(ctx, pair, len(rows), func(i int) any { return rows[i] })
	}
	key := string(in.speller.Key) //nolint:staticcheck // a copy, since indexing reuses the buffer
	if err := in.index(ctx, pair, rows); err != nil {
		return nil, err
	}
	same := in.byKey[key]
	return in.among(ctx, pair, len(same)+len(in.withNulls), func(i int) any {
		if i < len(same) {
			return rows[same[i]]
		}
		return rows[in.withNulls[i-len(same)]]
	})
}

func (in *inRows) put(pair sql.Row, side int, v any) {
	if width := len(in.tests); width == 1 {
		pair[side] = v
	} else {
		copy(pair[side*width:], v.([]any))
	}
}

func (in *inRows) index(ctx *sql.Context, pair sql.Row, rows []any) error {
	if in.byKey != nil {
		return nil
	}
	byKey := map[string][]int{}
	for i, row := range rows {
		in.put(pair, 1, row)
		if err := in.speller.Spell(ctx, 1, pair); err != nil {
			return err
		}
		if in.speller.HasNull {
			in.withNulls = append(in.withNulls, i)
		} else {
			byKey[string(in.speller.Key)] = append(byKey[string(in.speller.Key)], i)
		}
	}
	in.byKey = byKey
	return nil
}

// among returns whether x equals one of n rows: true, false or nil.
func (in *inRows) among(ctx *sql.Context, pair sql.Row, n int, rowAt func(int) any) (result any, _ error) {
	result = false
	mayEqual := !slices.Contains(pair[:len(in.tests)], nil)
	for i := range n {
		in.put(pair, 1, rowAt(i))
		equal, err := in.equal(ctx, pair)
		if err != nil || equal == true || equal == nil && !mayEqual {
			return equal, err
		} else if equal == nil {
			result = nil
		}
	}
	return result, nil
}

func (in *inRows) equal(ctx *sql.Context, pair sql.Row) (result any, _ error) {
	result = true
	for _, test := range in.tests {
		if truth, err := test.Eval(ctx, pair); err != nil || truth == false {
			return false, err
		} else if truth == nil {
			result = nil
		}
	}
	return result, nil
}
