package vector

import (
	"math"
	"math/bits"

	"github.com/hsqld/hsqld/catalog/codec"
)

// Formula is exact arithmetic on integers. Decimals take part unscaled.
type Formula struct {
	Operator    byte // '+', '-' or '*'; 0 in a leaf
	Left, Right *Formula
	Column      int   // of a leaf, or NoColumn
	Constant    int64 // of a leaf with NoColumn
	Unsigned    bool  // the column's words are unsigned, or the operator must not go below 0
}

// NoColumn marks a Formula that is a constant.
const NoColumn = -1

// The states of a row in a calculation. They combine by OR.
const (
	isNull uint8 = 1 << iota
	overflowed
)

// Calculator works out a Formula for one goroutine. It is a Batch whose only column is the last result.
type Calculator struct {
	formula     *Formula
	left, right *Calculator
	values      []int64 // these two by place in the list of rows
	states      []uint8
	result      Column
	failed      []int32
}

// NewCalculator returns a Calculator. It takes memory only once it runs.
func NewCalculator(f *Formula) *Calculator {
	if f.Operator == 0 {
		return &Calculator{formula: f}
	}
	return &Calculator{formula: f, left: NewCalculator(f.Left), right: NewCalculator(f.Right)}
}

// Run calculates the given rows. It returns the places in that list of the rows for which some step
// did not fit in 64 bits, and leaves their results NULL.
func (c *Calculator) Run(b Batch, rows []int32) (failed []int32, err error) {
	if err := c.calculate(b, rows); err != nil || len(rows) == 0 {
		return nil, err
	}
	size := int(rows[len(rows)-1]) + 1
	c.result.Nulls, c.result.Words, c.failed = Grow(c.result.Nulls, size), Grow(c.result.Words, size), c.failed[:0]
	for i, row := range rows {
		c.result.Nulls[row], c.result.Words[row] = c.states[i] != 0, codec.IntValue(c.values[i]).Word
		if c.states[i]&overflowed != 0 {
			c.failed = append(c.failed, int32(i))
		}
	}
	return c.failed, nil
}

// Column implements Batch.
func (c *Calculator) Column(int, []int32) (*Column, error) { return &c.result, nil }

// Size returns about how many bytes the calculator occupies.
func (c *Calculator) Size() int {
	if c == nil {
		return 0
	}
	return SizeOf(c.values) + SizeOf(c.states) + SizeOf(c.result.Words) + c.left.Size() + c.right.Size()
}

func (c *Calculator) calculate(b Batch, rows []int32) error {
	c.values, c.states = Grow(c.values, len(rows)), Grow(c.states, len(rows))
	if c.formula.Operator == 0 {
		return c.load(b, rows)
	}
	if err := c.left.calculate(b, rows); err != nil {
		return err
	}
	if err := c.right.calculate(b, rows); err != nil {
		return err
	}
	for i := range rows {
		v, fits := operate(c.formula.Operator, c.left.values[i], c.right.values[i])
		c.values[i], c.states[i] = v, c.left.states[i]|c.right.states[i]
		if c.states[i] == 0 && (!fits || c.formula.Unsigned && v < 0) {
			c.states[i] = overflowed
		}
	}
	return nil
}

func (c *Calculator) load(b Batch, rows []int32) error {
	if c.formula.Column == NoColumn {
		for i := range rows {
			c.values[i] = c.formula.Constant
		}
		return nil
	}
	column, err := b.Column(c.formula.Column, rows)
	if err != nil {
		return err
	}
	for i, row := range rows {
		switch word := column.Words[row]; {
		case column.Nulls[row]:
			c.states[i] = isNull
		case !c.formula.Unsigned:
			c.values[i], c.states[i] = codec.Value{Word: word}.Int(), 0
		case word > math.MaxInt64:
			c.states[i] = overflowed
		default:
			c.values[i], c.states[i] = int64(word), 0
		}
	}
	return nil
}

func operate(operator byte, a, b int64) (result int64, fits bool) {
	switch operator {
	case '+':
		return a + b, (a+b > a) == (b > 0)
	case '-':
		return a - b, (a-b < a) == (b > 0)
	}
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-(a>>63&b)-(b>>63&a) == int64(low)>>63
}
