package write

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

var numberPrefix = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)

// numberOf returns v in one of the forms that package value calls a number.
func numberOf(ctx *sql.Context, to codec.Type, v any, from sql.Type) (any, flaw) {
	switch v := v.(type) {
	case string:
		return parseNumber(to, v)
	case []byte:
		return parseNumber(to, string(v))
	case time.Time, types.Timespan:
		digits, negative := strings.CutPrefix(text(ctx, v, from), "-")
		if digits = strings.NewReplacer("-", "", ":", "", " ", "").Replace(digits); negative {
			digits = "-" + digits
		}
		return parseNumber(to, digits)
	}
	number, err := value.Number(ctx, v)
	if err != nil {
		return int64(0), badValue
	}
	return number, 0
}

func parseNumber(to codec.Type, s string) (any, flaw) {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return n, 0
	}
	s = strings.Trim(s, " \t\r\n")
	prefix := numberPrefix.FindString(s)
	var problem flaw
	switch {
	case prefix == "" && to.Kind != codec.Float, prefix != s && to.Kind == codec.Decimal:
		problem = badValue
	case prefix == "" || prefix != s:
		problem = truncated
	}
	f, _ := strconv.ParseFloat(prefix, 64) // nothing is 0, and too large is infinite
	if to.Kind == codec.Float || math.Abs(f) > 1e70 || math.Abs(f) < 1e-70 {
		return f, problem
	}
	if exact, _, err := apd.NewFromString(prefix); err == nil {
		return exact, problem
	}
	return f, problem
}

// fitNumber rounds a number to a type, and cuts it to the type's range.
func fitNumber(t codec.Type, number any) (v codec.Value, inRange bool) {
	if t.Kind == codec.Float {
		f, most := value.Float(number), math.MaxFloat64
		if t.Size == 4 {
			most = math.MaxFloat32
		}
		cut := max(min(f, most), -most)
		if inRange = cut == f; t.Size == 4 {
			cut = float64(float32(cut))
		}
		return codec.FloatValue(cut), inRange
	}
	if f, ok := number.(float64); ok {
		if t.Kind != codec.Decimal {
			f = math.RoundToEven(f)
		}
		number = max(min(f, 1e70), -1e70) // beyond every exact type
	}
	if t.Kind == codec.Decimal {
		return fitDecimal(t, value.Decimal(number))
	}
	return fitInteger(t, number)
}

func fitInteger(t codec.Type, number any) (v codec.Value, inRange bool) {
	var negative, huge bool
	var size uint64
	if n, ok := number.(int64); ok {
		if negative, size = n < 0, uint64(n); negative {
			size = -size
		}
	} else {
		whole := value.Round(value.Decimal(number), 0)
		if negative, huge, size = whole.Negative, !whole.Coeff.IsUint64(), whole.Coeff.Uint64(); huge {
			size = math.MaxUint64
		}
	}
	most := uint64(math.MaxUint64) >> (64 - 8*t.Size)
	switch {
	case t.Kind != codec.Int && negative:
		most = 0
	case t.Kind == codec.Bool:
		most = 1
	case t.Kind == codec.Int && negative:
		most = most/2 + 1
	case t.Kind == codec.Int:
		most /= 2
	}
	inRange, size = !huge && size <= most, min(size, most)
	if t.Kind == codec.Uint {
		return codec.Value{Word: size}, inRange
	}
	if negative {
		size = -size
	}
	return codec.IntValue(int64(size)), inRange
}

func fitDecimal(t codec.Type, d *apd.Decimal) (v codec.Value, inRange bool) {
	d = value.Round(d, t.Scale)
	if inRange = d.NumDigits() <= int64(t.Precision); !inRange {
		d = &apd.Decimal{Negative: d.Negative}
		d.Coeff.SetString(strings.Repeat("9", t.Precision), 10)
	}
	return decimalValue(t, d), inRange
}

// decimalValue takes d's digits as having the type's scale.
func decimalValue(t codec.Type, d *apd.Decimal) codec.Value {
	unscaled := d.Coeff.MathBigInt()
	if d.Negative {
		unscaled.Neg(unscaled)
	}
	return t.DecimalValue(unscaled)
}
