package pushdown

import (
	"math"
	"math/big"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect"
	scalar "github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/vector"
)

// maxWordScale is the largest power of ten that fits a word.
const maxWordScale = 18

// formula returns a bound expression as arithmetic on words, with the scale of its results, or nil.
func (r *read) formula(e sql.Expression) (_ *vector.Formula, scale int) {
	kind := value.KindOf(e.Type(r.ctx))
	if !kind.Exact() {
		return nil, 0
	}
	if kind == value.Fixed {
		_, scale = value.Digits(e.Type(r.ctx))
	}
	if index, ok := r.native(e); ok {
		stored := r.Table.Columns[index].Codec.Type()
		if !stored.IsWord() || !types.IsNumber(e.Type(r.ctx)) {
			return nil, 0
		}
		return &vector.Formula{Column: r.Column(index).Column, Unsigned: stored.Kind == codec.Uint}, scale
	}
	if isConstant(r.ctx, e) {
		return r.constantFormula(e, scale), scale
	}
	symbol := scalar.Operator(e)
	if symbol != "+" && symbol != "-" && symbol != "*" {
		return nil, 0
	}
	left, leftScale := r.formula(e.Children()[0])
	right, rightScale := r.formula(e.Children()[1])
	if symbol != "*" {
		left, right = shifted(left, scale-leftScale), shifted(right, scale-rightScale)
	}
	if left == nil || right == nil || symbol == "*" && scale != leftScale+rightScale { // SQL would round it
		return nil, 0
	}
	return &vector.Formula{Operator: symbol[0], Left: left, Right: right, Unsigned: kind == value.Unsigned}, scale
}

func (r *read) constantFormula(e sql.Expression, scale int) *vector.Formula {
	e, err := withValues(r.ctx, e, r.values)
	var v any
	if err == nil {
		v, err = e.Eval(r.ctx, nil)
	}
	if err == nil && v != nil {
		v, err = value.Number(r.ctx, v)
	}
	if err != nil || v == nil {
		return nil
	}
	unscaled, err := value.Multiply(value.Decimal(v), apd.New(1, int32(scale))).Int64()
	if err != nil {
		return nil
	}
	return &vector.Formula{Column: vector.NoColumn, Constant: unscaled}
}

// shifted multiplies a formula by a power of ten.
func shifted(f *vector.Formula, digits int) *vector.Formula {
	switch {
	case f == nil || digits < 0 || digits > maxWordScale:
		return nil
	case digits == 0:
		return f
	}
	return &vector.Formula{Operator: '*', Left: f, Right: &vector.Formula{Column: vector.NoColumn, Constant: int64(math.Pow10(digits))}}
}

// addFormula adds SUM or AVG of arithmetic that words can do. computed is the same as the engine works it out.
func (a aggregate) addFormula(into *aggregation, r *read, computed vector.Input) bool {
	formula, scale := r.formula(a.args[0])
	if formula == nil {
		return false
	}
	var unscaled big.Int
	accumulate(into,
		func() *formulaTotals {
			return &formulaTotals{calculator: vector.NewCalculator(formula), wide: boxedTotals{column: computed.Column}}
		},
		func(f *formulaTotals, group int32) (any, error) {
			var t dialect.Total
			values := f.words.Result(group, &unscaled)
			t.AddExact(mapping.ScaledDecimal(&unscaled, scale), values)
			if int(group) < len(f.wide.totals) {
				t.Merge(f.wide.totals[group])
			}
			return a.original.(*dialect.Sum).Result(r.ctx, &t)
		})
	return true
}

// formulaTotals adds up a formula in words, and leaves to the engine the rows that overflow them.
type formulaTotals struct {
	calculator *vector.Calculator
	groups     int
	words      vector.ExactSum
	wide       boxedTotals // grown only once a row needs it
}

func (f *formulaTotals) Grow(groups int) {
	f.groups = groups
	f.words.Grow(groups)
}

func (f *formulaTotals) Add(b vector.Batch, rows, groups []int32) error {
	failed, err := f.calculator.Run(b, rows)
	if err != nil {
		return err
	}
	for _, i := range failed {
		f.wide.Grow(f.groups)
		if err := f.wide.Add(b, rows[i:i+1], groups[i:i+1]); err != nil {
			return err
		}
	}
	return f.words.Add(f.calculator, rows, groups)
}

func (f *formulaTotals) Merge(other vector.Accumulator, into []int32, task int) error {
	from := other.(*formulaTotals)
	if len(from.wide.totals) > 0 {
		f.wide.Grow(f.groups)
		if err := f.wide.Merge(&from.wide, into, task); err != nil {
			return err
		}
	}
	return f.words.Merge(&from.words, into, task)
}

func (f *formulaTotals) Size() int { return f.calculator.Size() + f.words.Size() + f.wide.Size() }

// pair translates a comparison of two native columns whose stored values compare alike, or returns nil.
func (t *translator) pair(a, b sql.Expression, accepted outcomes, want bool) vector.Predicate {
	left, leftOK := t.native(scalar.Unaligned(a))
	right, rightOK := t.native(scalar.Unaligned(b))
	if !leftOK || !rightOK {
		return nil
	}
	x, y := t.Table.Columns[left], t.Table.Columns[right]
	storedX, storedY := x.Codec.Type(), y.Codec.Type()
	if storedX.Kind != storedY.Kind || storedX.Scale != storedY.Scale || storedX.Kind == codec.Decimal && (!storedX.IsWord() || !storedY.IsWord()) ||
		storedX.Kind == codec.Datetime && x.Type.Type() != y.Type.Type() || t.followsClockChanges(x) ||
		storedX.Kind != codec.Float && a.Type(t.ctx) == types.Float64 {
		return nil
	}
	if !want {
		accepted ^= less | equal | greater
	}
	return vector.Pair{
		Left: t.Column(left).Column, Right: t.Column(right).Column,
		Less: accepted&less != 0, Equal: accepted&equal != 0, Greater: accepted&greater != 0,
	}
}
