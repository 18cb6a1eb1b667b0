package function

import (
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// operator is one of + - * / DIV %, on each kind of number.
type operator struct {
	small   func(a, b int64) int64 // where both fit in 32 bits
	exact   func(a, b *apd.Decimal) *apd.Decimal
	float   func(a, b float64) float64
	divides bool
}

var operators = map[string]operator{
	"+": {func(a, b int64) int64 { return a + b }, plus, func(a, b float64) float64 { return a + b }, false},
	"-": {func(a, b int64) int64 { return a - b }, minus, func(a, b float64) float64 { return a - b }, false},
	"*": {func(a, b int64) int64 { return a * b }, value.Multiply, func(a, b float64) float64 { return a * b }, false},
	"/": {nil, value.Divide, func(a, b float64) float64 { return a / b }, true},
	"%": {func(a, b int64) int64 { return a % b }, remainder, math.Mod, true},

	"div": {func(a, b int64) int64 { return a / b }, quotient, nil, true},
}

var bitOperators = map[string]func(a, b uint64) uint64{
	"&":  func(a, b uint64) uint64 { return a & b },
	"|":  func(a, b uint64) uint64 { return a | b },
	"^":  func(a, b uint64) uint64 { return a ^ b },
	"<<": func(a, b uint64) uint64 { return a << b },
	">>": func(a, b uint64) uint64 { return a >> b },
}

func plus(a, b *apd.Decimal) *apd.Decimal {
	sum := new(apd.Decimal)
	value.Add(sum, a, b)
	return sum
}

func minus(a, b *apd.Decimal) *apd.Decimal     { return plus(a, new(apd.Decimal).Neg(b)) }
func quotient(a, b *apd.Decimal) *apd.Decimal  { return value.Quotient(a, b, 0) }
func remainder(a, b *apd.Decimal) *apd.Decimal { return minus(a, value.Multiply(quotient(a, b), b)) }

// Arithmetic returns the binary operator with that symbol, or nil.
func Arithmetic(symbol string) Builder {
	pattern := "($ " + symbol + " $)"
	if op, ok := bitOperators[symbol]; ok {
		return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
			return newCall(ctx, pattern, types.Uint64, func(f *frame) any { return op(f.bits(0), f.bits(1)) }, args...).fold(ctx), nil
		}
	}
	op, ok := operators[symbol]
	if !ok {
		return nil
	}
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		t := arithmeticType(ctx, symbol, args[0], args[1])
		return newCall(ctx, pattern, t, op.apply, args...).fold(ctx), nil
	}
}

func arithmeticType(ctx *sql.Context, symbol string, a, b sql.Expression) sql.Type {
	kindA, kindB := numericKind(ctx, a), numericKind(ctx, b)
	kind := max(kindA, kindB)
	p1, s1 := value.Digits(a.Type(ctx))
	p2, s2 := value.Digits(b.Type(ctx))
	switch symbol {
	case "*":
		return numberType(kind, p1+p2, s1+s2)
	case "/":
		return numberType(max(kind, value.Fixed), p1+s2+value.DivisionDigits, s1+value.DivisionDigits)
	case "div":
		if kindA == value.Unsigned || kindB == value.Unsigned {
			return types.Uint64
		}
		return types.Int64
	case "%":
		if kind.Integer() {
			kind = kindA
		}
	}
	return numberType(kind, max(p1-s1, p2-s2)+max(s1, s2)+1, max(s1, s2))
}

func (op operator) apply(f *frame) any {
	a, b := f.number(0), f.number(1)
	if f.null {
		return nil
	}
	if op.divides && value.Float(b) == 0 {
		value.WarnDivisionByZero(f.ctx)
		return nil
	}
	if f.typ == types.Float64 {
		return f.finite(op.float(value.Float(a), value.Float(b)))
	}
	x, okX := a.(int64)
	y, okY := b.(int64)
	if okX && okY && f.typ == types.Int64 && x == int64(int32(x)) && y == int64(int32(y)) {
		return op.small(x, y)
	}
	return f.exactly(op.exact(value.Decimal(a), value.Decimal(b)))
}

func (f *frame) finite(x float64) any {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return f.fail(value.OutOfRange("DOUBLE", f.String()))
	}
	return x
}

// exactly returns d as a value of the call's exact type, or fails if it does not fit.
func (f *frame) exactly(d *apd.Decimal) any {
	switch value.KindOf(f.typ) {
	case value.Signed:
		if n, err := d.Int64(); err == nil {
			return n
		}
		return f.fail(value.OutOfRange("BIGINT", f.String()))
	case value.Unsigned:
		if d = value.Round(d, 0); !d.Negative && d.Coeff.IsUint64() {
			return d.Coeff.Uint64()
		}
		return f.fail(value.OutOfRange("BIGINT UNSIGNED", f.String()))
	}
	if d.NumDigits()+int64(d.Exponent) > types.DecimalTypeMaxPrecision {
		return f.fail(value.OutOfRange("DECIMAL", f.String()))
	}
	_, scale := value.Digits(f.typ)
	return value.Round(d, scale)
}

// Negate is the unary minus.
func Negate(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	kind := numericKind(ctx, args[0])
	if kind == value.Unsigned {
		kind = value.Signed
	}
	if kind == value.Signed && isLiteral(args[0]) && kindOf(ctx, args[0]).Integer() {
		if n, _ := value.Number(ctx, constant(args[0])); value.Float(n) < 0 || value.Float(n) > 1<<63 {
			kind = value.Fixed
		}
	}
	precision, scale := value.Digits(args[0].Type(ctx))
	return newCall(ctx, "-($)", numberType(kind, precision, scale), func(f *frame) any {
		if kind == value.Double {
			return -f.float(0)
		}
		return f.exactly(new(apd.Decimal).Neg(f.decimal(0)))
	}, args[0]).fold(ctx), nil
}

// Invert is the operator ~.
func Invert(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return Arithmetic("^")(ctx, args[0], expression.NewLiteral(uint64(math.MaxUint64), types.Uint64))
}

// Average is a sum divided by a count, with the digits beyond its type's scale that MySQL's AVG
// passes to the arithmetic around it.
func Average(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return newCall(ctx, "($ / $ /* unrounded */)", arithmeticType(ctx, "/", args[0], args[1]), func(f *frame) any {
		if value.KindOf(f.typ) == value.Double || f.float(1) == 0 {
			return operators["/"].apply(f)
		}
		return value.Divide(f.decimal(0), f.decimal(1))
	}, args...), nil
}

// SignedLiteral gives a literal such as 200 a signed type. The binder makes it unsigned.
func SignedLiteral(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	if value.KindOf(args[0].Type(ctx)) != kindOf(ctx, args[0]) {
		return convert(ctx, args[0], types.Int64), nil
	}
	return args[0], nil
}
