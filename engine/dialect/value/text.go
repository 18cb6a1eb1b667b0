package value

import (
	"bytes"
	"math"
	"strconv"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/timetype"
)

// String returns a value of the type, not NULL, as MySQL prints it.
func String(ctx *sql.Context, v any, t sql.Type) (string, error) {
	switch v := v.(type) {
	case string:
		return v, nil
	case []byte:
		return string(v), nil
	case bool:
		return strconv.FormatInt(Bool(v), 10), nil
	case int64:
		return strconv.FormatInt(v, 10), nil
	case float64:
		return string(AppendDouble(nil, v)), nil
	case float32:
		return string(AppendSingle(nil, v)), nil
	case *apd.Decimal:
		if decimal, ok := t.(sql.DecimalType); ok {
			v = Round(v, int(decimal.Scale()))
		}
		return v.Text('f'), nil
	case time.Time:
		if KindOf(t) == Date {
			return v.Format(time.DateOnly), nil
		}
		return v.Format(time.DateTime) + formatFraction(time.Duration(v.Nanosecond()), Fraction(t)), nil
	case types.Timespan:
		return timetype.New(Fraction(t)).Format(v.AsTimeDuration()), nil
	}
	printed, err := t.SQL(ctx, nil, v)
	return printed.ToString(), err
}

// AppendDouble prints f as MySQL prints a DOUBLE: the shortest digits that read back the
// same, with an exponent only below 1e-15, or from 1e15 up if there is no fraction.
func AppendDouble(out []byte, f float64) []byte {
	size := math.Abs(f)
	if size == 0 || size >= 1e-15 && (size < 1e15 || f != math.Trunc(f)) {
		return strconv.AppendFloat(out, f, 'f', -1, 64)
	}
	// These exponents have two digits or more, so only the plus sign differs from Go's form.
	start := len(out)
	out = strconv.AppendFloat(out, f, 'e', -1, 64)
	if plus := bytes.IndexByte(out[start:], '+'); plus >= 0 {
		out = append(out[:start+plus], out[start+plus+1:]...)
	}
	return out
}

// AppendSingle prints f as MySQL prints a FLOAT, to six significant digits.
func AppendSingle(out []byte, f float32) []byte {
	var digits [16]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(f), 'e', 5, 64)), 64)
	return AppendDouble(out, rounded)
}
