package pushdown

import (
	"errors"
	"math/big"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	stock "github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect"
	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/vector"
)

type function uint8

const (
	first function = iota // a plain column beside the aggregates: its value in the group's first row
	count
	countDistinct
	sum // and AVG
	minimum
	maximum
)

// aggregate is one output column of a grouping.
type aggregate struct {
	function function
	args     []sql.Expression // bound
	original sql.Expression
}

func (a aggregate) onlyArg() sql.Expression {
	if len(a.args) != 1 {
		return nil
	}
	return a.args[0]
}

var errNoMerge = errors.New("partial results of this function cannot be merged")

func (p planner) bindAggregate(input *scanNode, e sql.Expression) (aggregate, error) {
	a, args := aggregate{original: e}, e.Children()
	switch e.(type) {
	case *stock.Count:
		a.function = count
	case *stock.CountDistinct:
		a.function = countDistinct
	case *dialect.Sum:
		a.function = sum
	case *stock.Min:
		a.function = minimum
	case *stock.Max:
		a.function = maximum
	case sql.Aggregation:
		return a, errNoMerge
	default:
		args = []sql.Expression{e}
	}
	for _, arg := range args {
		literal, _ := arg.(*expression.Literal)
		if _, star := arg.(*expression.Star); a.function == count && (star || literal != nil && literal.Val != nil) {
			continue
		}
		if _, ok := arg.(*expression.DistinctExpression); ok {
			return a, errNoMerge
		}
		bound, err := p.bind(input, arg)
		if err != nil {
			return a, err
		}
		a.args = append(a.args, bound)
	}
	return a, nil
}

// identities returns columns whose values are equal just where those of the expressions are.
func (r *read) identities(exprs []sql.Expression) (inputs []vector.Input, err error) {
	inputs = make([]vector.Input, len(exprs))
	for i, e := range exprs {
		if index, ok := r.native(e); ok && !r.followsClockChanges(r.Table.Columns[index]) {
			inputs[i] = r.Column(index)
		} else if inputs[i], err = r.compute(e, scan.Identity); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

func (r *read) boxer(index int) func(codec.Value) any {
	box := r.Table.Columns[index].Boxer(r.Zone)
	return func(v codec.Value) any {
		if v.Null {
			return nil
		}
		return box(v)
	}
}

// accumulate adds an output column to a, from how to make its accumulator and how to read it.
func accumulate[T vector.Accumulator](a *aggregation, create func() T, result func(T, int32) (any, error)) {
	position := len(a.accumulators)
	a.accumulators = append(a.accumulators, func() vector.Accumulator { return create() })
	a.results = append(a.results, func(g *vector.Groups, group int32) (any, error) {
		return result(g.Accumulators[position].(T), group)
	})
}

func (a aggregate) addTo(into *aggregation, r *read) error {
	if a.function == count || a.function == countDistinct {
		inputs, err := r.identities(a.args)
		accumulate(into,
			func() *vector.Count { return vector.NewCount(inputs, a.function == countDistinct) },
			func(c *vector.Count, group int32) (any, error) { return c.Counts[group], nil })
		return err
	}
	if index, ok := r.native(a.args[0]); ok && a.addNative(into, r, index) {
		return nil
	}
	input, err := r.compute(a.args[0], scan.ValueOnly)
	if a.function == sum && err == nil && a.addFormula(into, r, input) {
		return nil
	} else if a.function == sum {
		accumulate(into,
			func() *boxedTotals { return &boxedTotals{column: input.Column} },
			func(t *boxedTotals, group int32) (any, error) {
				return a.original.(*dialect.Sum).Result(r.ctx, t.totals[group])
			})
		return err
	}
	argType := a.args[0].Type(r.ctx)
	accumulate(into,
		func() *boxedChoice {
			return &boxedChoice{column: input.Column, typ: argType, sign: a.sign()}
		},
		func(c *boxedChoice, group int32) (any, error) { return c.chosen[group].value, nil })
	return err
}

func (a aggregate) sign() int { return map[function]int{minimum: -1, maximum: 1}[a.function] }

// addNative adds an aggregate of a plain column, if there is an accumulator that needs no boxing for it.
func (a aggregate) addNative(into *aggregation, r *read, index int) bool {
	stored := r.Table.Columns[index].Codec.Type()
	total, _ := a.original.(*dialect.Sum)
	switch kind := stored.Kind; {
	case a.sign() != 0:
		box := r.boxer(index)
		accumulate(into,
			func() *vector.Extreme { return &vector.Extreme{Column: index, Sign: a.sign()} },
			func(e *vector.Extreme, group int32) (any, error) { return box(e.Values[group]), nil })
	case a.function == sum && kind == codec.Float:
		accumulate(into,
			func() *vector.FloatSums { return &vector.FloatSums{Column: index} },
			func(s *vector.FloatSums, group int32) (any, error) {
				var t dialect.Total
				t.AddFloats(&s.Sums[group], s.Counts[group])
				return total.Result(r.ctx, &t)
			})
	case a.function == sum && (kind == codec.Int || kind == codec.Uint || kind == codec.Bool || kind == codec.Decimal && stored.IsWord()):
		var unscaled big.Int
		accumulate(into,
			func() *vector.ExactSum { return &vector.ExactSum{Column: index, Unsigned: kind == codec.Uint} },
			func(s *vector.ExactSum, group int32) (any, error) {
				var t dialect.Total
				values := s.Result(group, &unscaled)
				t.AddExact(mapping.ScaledDecimal(&unscaled, stored.Scale), values)
				return total.Result(r.ctx, &t)
			})
	default:
		return false
	}
	r.Column(index)
	return true
}
