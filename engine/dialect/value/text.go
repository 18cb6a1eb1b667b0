package value

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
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
		return FormatFloat(v, -1), nil
	case float32:
		return FormatFloat(float64(v), 6), nil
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
		return FormatTime(v.AsTimeDuration(), Fraction(t)), nil
	}
	printed, err := t.SQL(ctx, nil, v)
	return printed.ToString(), err
}

// FormatFloat prints a float with at most the given digits, or with as few as identify it if -1.
func FormatFloat(f float64, digits int) string {
	if digits > 0 {
		f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', digits-1, 64), 64)
	}
	size := math.Abs(f)
	if f == 0 || size >= 1e-15 && (size < 1e15 || f != math.Trunc(f)) {
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e+", "e", 1)
}
