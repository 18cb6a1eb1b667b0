package function

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

// The stock comparisons are right when both sides have one type, so that is what they are given.

var mirrored = map[string]string{"=": "=", "<=>": "<=>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// Comparison returns one of = <=> < <= > >=, or nil.
func Comparison(symbol string) Builder {
	if mirrored[symbol] == "" {
		return nil
	}
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		return compare(ctx, symbol, args[0], args[1])
	}
}

func compare(ctx *sql.Context, symbol string, a, b sql.Expression) (sql.Expression, error) {
	rowA, isRow := a.(expression.Tuple)
	if rowB, ok := b.(expression.Tuple); ok && isRow && len(rowA) == len(rowB) {
		return compareRows(ctx, symbol, rowA, rowB)
	}
	if isLiteral(a) && !isLiteral(b) {
		symbol, a, b = mirrored[symbol], b, a
	}
	literal, exact, err := fit(ctx, a, b)
	switch {
	case err != nil:
		return nil, err
	case exact:
		b = literal
	case literal != nil && symbol[0] == '>':
		symbol, b = ">", literal
	case literal != nil && (symbol == "<" || symbol == "<="):
		symbol, b = "<=", literal
	default:
		a, b = align(ctx, a, b)
	}
	switch symbol {
	case "<":
		return expression.NewLessThan(a, b), nil
	case "<=":
		return expression.NewLessThanOrEqual(a, b), nil
	case ">":
		return expression.NewGreaterThan(a, b), nil
	case ">=":
		return expression.NewGreaterThanOrEqual(a, b), nil
	case "<=>":
		return expression.NewNullSafeEquals(a, b), nil
	}
	return expression.NewEquals(a, b), nil
}

// maxRowWidth bounds the depth to which an ordering of rows expands.
const maxRowWidth = 64

func compareRows(ctx *sql.Context, symbol string, a, b expression.Tuple) (sql.Expression, error) {
	if len(a) == 1 {
		return compare(ctx, symbol, a[0], b[0])
	}
	if len(a) > maxRowWidth {
		return nil, value.Unsupported("comparing rows of more than 64 values", "compare their parts")
	}
	rest, err := compareRows(ctx, symbol, a[1:], b[1:])
	if err != nil {
		return nil, err
	}
	equality := "="
	if symbol == "<=>" {
		equality = symbol
	}
	tied, err := compare(ctx, equality, a[0], b[0])
	if err != nil || symbol == equality {
		return expression.NewAnd(tied, rest), err
	}
	decided, err := compare(ctx, symbol[:1], a[0], b[0])
	return expression.NewOr(decided, expression.NewAnd(tied, rest)), err
}

// align converts two expressions so that the stock comparison of them is MySQL's.
func align(ctx *sql.Context, a, b sql.Expression) (sql.Expression, sql.Expression) {
	// Beside a date, constant text keeps its time of day, and text from a row loses it.
	if kindOf(ctx, a) == value.Date && isConstantText(ctx, b) {
		return a, comparedAs(ctx, b, value.DatetimeType(value.MaxFraction))
	}
	if kindOf(ctx, b) == value.Date && isConstantText(ctx, a) {
		return comparedAs(ctx, a, value.DatetimeType(value.MaxFraction)), b
	}
	if types.IsJSON(a.Type(ctx)) || types.IsJSON(b.Type(ctx)) { // the stock comparison may parse the other side
		a, b = budget.Parsing(ctx, a), budget.Parsing(ctx, b)
	}
	t := comparisonType(ctx, a, b)
	if t == nil {
		return a, b
	}
	return comparedAs(ctx, a, t), comparedAs(ctx, b, t)
}

func isConstantText(ctx *sql.Context, e sql.Expression) bool {
	return kindOf(ctx, e).Stringy() && !transform.InspectExpr(ctx, e, func(_ *sql.Context, e sql.Expression) bool {
		switch e.(type) {
		case *expression.GetField, *plan.Subquery:
			return true
		}
		return false
	})
}

// comparedAs converts an operand. Text that is no date compares as the zero date.
func comparedAs(ctx *sql.Context, e sql.Expression, t sql.Type) sql.Expression {
	if !value.KindOf(t).Dated() || !kindOf(ctx, e).Stringy() {
		return Convert(ctx, e, t)
	}
	return newCall(ctx, "cast($ as "+t.String()+")", t, func(f *frame) any {
		if at := f.as(0); !f.null || f.err != nil || f.nullable(0) == nil {
			return at
		}
		f.null = false
		return types.ZeroTime
	}, e).fold(ctx)
}

// InSubquery is x IN (rows), as the analyzer knows it. InRows makes it compare rightly.
func InSubquery(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return plan.NewInSubquery(ctx, args[0], args[1]), nil
}

// comparisonType returns the type in which two expressions compare, or nil if they need none.
func comparisonType(ctx *sql.Context, a, b sql.Expression) sql.Type {
	typeA, typeB := a.Type(ctx), b.Type(ctx)
	x, y := value.KindOf(typeA), value.KindOf(typeB)
	x, y = min(x, y), max(x, y)
	switch {
	case x == value.Null, y == value.Other, x == y && x != value.Fixed && x != value.Time, y.Dated() && x.Dated():
		return nil
	case x == value.Fixed && typeA.Equals(typeB):
		return nil
	case x.Stringy():
		if collation, _ := collationOf(ctx, a, b); collation != sql.Collation_binary {
			return textType(collation, many)
		}
		return types.MediumBlob
	case x == value.Date && y.Stringy():
		return types.Date
	case x.Dated():
		return value.DatetimeType(value.MaxFraction)
	case x == value.Time:
		return types.Time
	case numericKind(ctx, a).Exact() && numericKind(ctx, b).Exact():
		_, scaleA := value.Digits(typeA)
		_, scaleB := value.Digits(typeB)
		return value.DecimalType(types.DecimalTypeMaxPrecision, max(scaleA, scaleB))
	}
	return types.Float64
}

// Not is NOT, for an operand with no column in it: the analyzer folds the stock NOT NULL to true.
func Not(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return newCall(ctx, "(not $)", types.Boolean, func(f *frame) any { return f.float(0) == 0 }, args...).fold(ctx), nil
}

// Truth returns a condition for an expression. The stock engine rounds some values first.
func Truth(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	if kind := kindOf(ctx, args[0]); kind.Integer() || kind == value.Null || kind == value.Other && !types.IsJSON(args[0].Type(ctx)) {
		return args[0], nil
	}
	return newCall(ctx, "($ <> 0)", types.Boolean, func(f *frame) any { return f.float(0) != 0 }, args...).fold(ctx), nil
}
