package value

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// Number returns a value that is not NULL as an int64, uint64, *apd.Decimal or float64: the four
// forms that the other functions here call a number. Text becomes a float64.
func Number(ctx *sql.Context, v any) (any, error) {
	switch n := v.(type) {
	case int64, uint64, float64, *apd.Decimal:
		return v, nil
	case int:
		return int64(n), nil
	case int8:
		return int64(n), nil
	case int16:
		return int64(n), nil
	case int32:
		return int64(n), nil
	case uint8:
		return int64(n), nil
	case uint16:
		return int64(n), nil
	case uint32:
		return int64(n), nil
	case uint:
		return uint64(n), nil
	case float32:
		return float64(n), nil
	case bool:
		return Bool(n), nil
	case string:
		return parseFloat(ctx, n), nil
	case []byte:
		return parseFloat(ctx, string(n)), nil
	case sql.JSONWrapper:
		inner, err := n.ToInterface(ctx)
		if f, notNumber := Number(ctx, inner); err == nil && notNumber == nil {
			return exactIfLarge(f), nil
		}
		return 0.0, err
	case nil:
		return 0.0, nil
	}
	f, _, err := types.Float64.Convert(ctx, v)
	if err != nil {
		return nil, fmt.Errorf("the value is not a number: %w", err)
	}
	return f, nil
}

// exactIfLarge returns a number from a JSON document as a float64, unless it is an integer that this would round.
func exactIfLarge(number any) any {
	if _, isDecimal := number.(*apd.Decimal); isDecimal || math.Abs(Float(number)) < 1<<53 {
		return Float(number)
	}
	return number
}

// Bool returns 1 or 0.
func Bool(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func parseFloat(ctx *sql.Context, s string) float64 {
	f, _ := strconv.ParseFloat(NumericPrefix(ctx, s, "DOUBLE"), 64) // too large is infinite
	return max(min(f, math.MaxFloat64), -math.MaxFloat64)
}

// NumericPrefix returns the number that the text starts with, or "0", and warns of any rest.
// A number of the type "INTEGER" has no fraction or exponent.
func NumericPrefix(ctx *sql.Context, text, typeName string) string {
	s := strings.Trim(text, " \t\n\r")
	start := skipSign(s, 0)
	end := SkipDigits(s, start)
	digits := end - start
	if typeName != "INTEGER" {
		if end < len(s) && s[end] == '.' {
			end = SkipDigits(s, end+1)
			digits = end - start - 1
		}
		if end < len(s) && s[end]|0x20 == 'e' {
			if from := skipSign(s, end+1); SkipDigits(s, from) > from {
				end = SkipDigits(s, from)
			}
		}
	}
	if end < len(s) || digits == 0 && s != "" {
		Warn(ctx, "Truncated incorrect %s value: '%.128s'", typeName, text)
	}
	if digits == 0 {
		return "0"
	}
	return s[:end]
}

func skipSign(s string, i int) int {
	if i < len(s) && (s[i] == '-' || s[i] == '+') {
		return i + 1
	}
	return i
}

// SkipDigits returns the index of the first byte from i on that is not a digit.
func SkipDigits(s string, i int) int {
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	return i
}

// Float returns the float nearest to a number.
func Float(number any) float64 {
	switch n := number.(type) {
	case int64:
		return float64(n)
	case uint64:
		return float64(n)
	case *apd.Decimal:
		f, _ := n.Float64() // no DECIMAL is too large
		return f
	}
	return number.(float64)
}

// Decimal returns a number as a decimal. A float gives its shortest digits.
func Decimal(number any) *apd.Decimal {
	switch n := number.(type) {
	case int64:
		return apd.New(n, 0)
	case uint64:
		d := new(apd.Decimal)
		d.Coeff.SetUint64(n)
		return d
	case float64:
		d, _ := new(apd.Decimal).SetFloat64(n) // it parses what it has just printed
		return d
	}
	return number.(*apd.Decimal)
}

// Int returns the int64 nearest to a number.
func Int(number any) int64 {
	switch n := number.(type) {
	case int64:
		return n
	case float64:
		number = math.RoundToEven(n)
	}
	d := Round(Decimal(number), 0)
	if n, err := d.Int64(); err == nil {
		return n
	}
	if d.Negative {
		return math.MinInt64
	}
	return math.MaxInt64
}
