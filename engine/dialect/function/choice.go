package function

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

var choiceFunctions = map[string]definition{
	"if": {3, 3, func(ctx *sql.Context, _ string, args []sql.Expression) (sql.Expression, error) {
		return Case(ctx, args...)
	}},
	"nullif":   {2, 2, nullIf},
	"ifnull":   {2, 2, coalesce},
	"coalesce": {1, many, coalesce},
	"greatest": extreme(1),
	"least":    extreme(-1),
}

// Case takes pairs of a condition and a result, and then the result for all other cases.
func Case(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	last := len(args) - 1
	results := []sql.Expression{args[last]}
	for i := 1; i < last; i += 2 {
		results = append(results, args[i])
	}
	pattern := "case" + strings.Repeat(" when $ then $", last/2) + " else $ end"
	return newCall(ctx, pattern, CommonType(ctx, results), func(f *frame) any {
		for i := 0; i < last; i += 2 {
			if f.truth(i) {
				return f.as(i + 1)
			}
		}
		return f.as(last)
	}, args...).fold(ctx), nil
}

// CaseOf is like Case, with a first argument that values are compared with in place of conditions.
func CaseOf(ctx *sql.Context, args ...sql.Expression) (_ sql.Expression, err error) {
	cases := slices.Clone(args[1:])
	for i := 0; i < len(cases)-1; i += 2 {
		if cases[i], err = compare(ctx, "=", args[0], cases[i]); err != nil {
			return nil, err
		}
	}
	return Case(ctx, cases...)
}

func nullIf(ctx *sql.Context, _ string, args []sql.Expression) (sql.Expression, error) {
	return CaseOf(ctx, args[0], args[1], expression.NewLiteral(nil, types.Null), args[0])
}

func coalesce(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
	t := CommonType(ctx, args)
	return newCall(ctx, name+"(...)", t, func(f *frame) any {
		for i := range f.args {
			if v := f.as(i); !f.null || f.err != nil {
				return v
			}
			f.null = false
		}
		return nil
	}, args...).fold(ctx), nil
}

// extreme defines GREATEST or LEAST, which keep the argument that compares as wanted.
func extreme(wanted int) definition {
	pick := func(f *frame) any {
		best := f.as(0)
		for i := 1; i < len(f.args) && !f.null; i++ {
			v := f.as(i)
			order, err := f.typ.Compare(f.ctx, v, best)
			if f.fail(err); order == wanted {
				best = v
			}
		}
		return best
	}
	return definition{2, many, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
		result := CommonType(ctx, args)
		compared := result
		has := func(k value.Kind) bool {
			return slices.ContainsFunc(args, func(e sql.Expression) bool { return kindOf(ctx, e) == k })
		}
		if has(value.Datetime) {
			compared = datetimeOfAll(ctx, args)
		} else if has(value.Date) {
			compared = types.Date
		}
		if value.KindOf(result) == value.Text && value.KindOf(compared).Dated() {
			result = label(ctx, args)
		}
		return Convert(ctx, newCall(ctx, name+"(...)", compared, pick, args...).fold(ctx), result), nil
	}}
}

// NullLike is a NULL with the type of its argument.
func NullLike(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return newCall(ctx, "if(false, $, null)", args[0].Type(ctx), func(*frame) any { return nil }, args...), nil
}

// Tagged returns its argument under another spelling, so that the binder tells it from others.
func Tagged(tag string) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		return newCall(ctx, "$ /* "+tag+" */", args[0].Type(ctx), func(f *frame) any { return f.value(0) }, args...), nil
	}
}

// Key returns text that is equal for two rows just when GROUP BY takes their arguments as equal.
// With nullIfAny it is NULL when one of them is.
func Key(ctx *sql.Context, nullIfAny bool, args ...sql.Expression) sql.Expression {
	return newCall(ctx, "...", types.LongText, func(f *frame) any {
		row := make(sql.Row, len(f.args))
		for i := range row {
			if row[i] = f.nullable(i); row[i] == nil && nullIfAny {
				return nil
			}
		}
		key, err := value.Key(f.ctx, row, f.types)
		f.fail(err)
		return key
	}, args...)
}
