package dialect

import (
	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/vector"
)

// Total is the running state of SUM or AVG. Nothing is rounded until Sum.Result, so neither the
// order of the values nor their split over several Totals matters. The zero Total is empty.
// A Total keeps no reference to what it is given, and must not be copied once used.
type Total struct {
	count  int64
	small  int64        // integers, for as long as they fit
	exact  *apd.Decimal // decimals, and the integers that did not fit
	floats vector.FloatSum
}

// Add adds a value of the argument that is not NULL.
func (t *Total) Add(ctx *sql.Context, v any) error { return t.add(ctx, v, 1) }

// add adds the value if sign is 1, and takes it out again if sign is -1.
func (t *Total) add(ctx *sql.Context, v any, sign int64) error {
	number, err := value.Number(ctx, v)
	if err != nil {
		return err
	}
	t.count += sign
	if f, ok := number.(float64); ok {
		t.floats.Add(f * float64(sign))
	} else if n, ok := number.(int64); ok && sign > 0 {
		t.addInt(n)
	} else if d := value.Decimal(number); sign > 0 {
		t.addDecimal(d)
	} else {
		t.addDecimal(new(apd.Decimal).Neg(d))
	}
	return nil
}

// AddExact adds the sum of count integers or decimals.
func (t *Total) AddExact(sum *apd.Decimal, count int64) {
	t.count += count
	t.addDecimal(sum)
}

// AddFloats adds the sum of count floats.
func (t *Total) AddFloats(sum *vector.FloatSum, count int64) {
	t.count += count
	t.floats.Merge(sum)
}

// Merge adds everything that was added to other.
func (t *Total) Merge(other *Total) {
	t.AddFloats(&other.floats, other.count)
	t.addInt(other.small)
	if other.exact != nil {
		t.addDecimal(other.exact)
	}
}

func (t *Total) addInt(n int64) {
	if sum := t.small + n; (sum > t.small) == (n > 0) {
		t.small = sum
		return
	}
	t.addDecimal(apd.New(n, 0))
}

func (t *Total) addDecimal(d *apd.Decimal) {
	if t.exact == nil {
		t.exact = new(apd.Decimal).Set(d)
		return
	}
	value.Add(t.exact, t.exact, d)
}

// exactPart returns the sum of the integers and decimals in a new decimal.
func (t *Total) exactPart() *apd.Decimal {
	sum := apd.New(t.small, 0)
	if t.exact != nil {
		value.Add(sum, sum, t.exact)
	}
	return sum
}

// float returns the whole sum as a float.
func (t *Total) float() float64 {
	if t.exact == nil {
		return t.floats.Total() + float64(t.small)
	}
	return t.floats.Total() + value.Float(t.exactPart())
}
