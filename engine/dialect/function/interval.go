package function

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// step is a length of time: months, or microseconds.
type step struct{ months, micros int64 }

const microsInDay = secondsInDay * 1e6

var steps = map[string]step{
	"year": {months: 12}, "quarter": {months: 3}, "month": {months: 1},
	"week": {micros: 7 * microsInDay}, "day": {micros: microsInDay}, "hour": {micros: 3600e6},
	"minute": {micros: 60e6}, "second": {micros: 1e6}, "microsecond": {micros: 1},
}

// unitParts returns the simple units in one such as day_second, from the largest down.
func unitParts(unit string) ([]string, error) {
	if _, ok := steps[unit]; ok {
		return []string{unit}, nil
	}
	order := []string{"year", "month", "day", "hour", "minute", "second", "microsecond"}
	first, last, _ := strings.Cut(unit, "_")
	i, j := slices.Index(order, first), slices.Index(order, last)
	if i < 0 || j <= i || (i < 2) != (j < 2) {
		return nil, value.Errorf(1064, "42000", "%s is not a unit of time", strings.ToUpper(unit))
	}
	return order[i : j+1], nil
}

// AddInterval is x + INTERVAL n unit, or with a sign of -1, x - INTERVAL n unit.
func AddInterval(unit string, sign int64) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		parts, err := unitParts(unit)
		if err != nil {
			return nil, err
		}
		fraction, smallest := value.Fraction(args[0].Type(ctx)), steps[parts[len(parts)-1]]
		if smallest.micros == 1 {
			fraction = value.MaxFraction
		} else if unit == "second" {
			fraction = max(fraction, value.Fraction(args[1].Type(ctx)))
		}
		wholeDays := smallest.micros%microsInDay == 0
		t := label(ctx, args)
		switch kind := kindOf(ctx, args[0]); {
		case kind == value.Date && wholeDays:
			t = types.Date
		case kind == value.Time && !wholeDays && (parts[0] != "day" || smallest.micros == 1):
			t = value.TimeType(fraction)
		case kind.Temporal():
			t = value.DatetimeType(fraction)
		}
		pattern := "($ + interval $ " + unit + ")"
		if sign < 0 {
			pattern = "($ - interval $ " + unit + ")"
		}
		return newCall(ctx, pattern, t, func(f *frame) any {
			s := f.step(1, parts)
			return f.move(step{sign * s.months, sign * s.micros}, wholeDays)
		}, args...).fold(ctx), nil
	}
}

// move returns the first argument, later by a step.
func (f *frame) move(s step, wholeDays bool) any {
	if value.KindOf(f.typ) == value.Time {
		micros := f.duration(0).Microseconds() + s.micros
		if span := value.Span(time.Duration(micros) * time.Microsecond); int64(span) == micros {
			return span
		}
		return nil
	}
	p := f.parsed(0)
	t := p.Time
	if s.months != 0 {
		first := t.AddDate(0, int(s.months), 1-t.Day())
		t = first.AddDate(0, 0, min(t.Day(), lastDay(first).Day())-1)
	}
	t = time.UnixMicro(t.UnixMicro() + s.micros).UTC()
	if wholeDays && !p.HasClock {
		return f.temporal(inCalendar(t), types.Date)
	}
	return f.temporal(inCalendar(t), value.DatetimeType(usedFraction(t.Nanosecond())))
}

// step reads an amount of the unit with these parts. One that leaves the calendar is NULL.
func (f *frame) step(i int, parts []string) (total step) {
	var amounts []int64
	switch {
	case len(parts) > 1:
		amounts = f.compoundAmounts(f.text(i), parts)
	case parts[0] == "second":
		amounts, parts = []int64{f.micros(i)}, []string{"microsecond"}
	default:
		amounts = []int64{f.int(i)}
	}
	for j, n := range amounts {
		unit := steps[parts[len(parts)-len(amounts)+j]]
		if size := float64(n) * float64(unit.micros+unit.months*28*microsInDay); max(size, -size) > 4e17 {
			f.null = true
			return step{}
		}
		total = step{total.months + n*unit.months, total.micros + n*unit.micros}
	}
	return total
}

// compoundAmounts reads text such as '1 02:30'. Missing numbers are the leading ones.
func (f *frame) compoundAmounts(s string, parts []string) []int64 {
	fields := strings.FieldsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
	if len(fields) > len(parts) {
		f.null = true
		return nil
	}
	amounts := make([]int64, len(fields))
	for i, field := range fields {
		if i == len(fields)-1 && parts[len(parts)-1] == "microsecond" {
			field += strings.Repeat("0", max(value.MaxFraction-len(field), 0))
		}
		amounts[i], _ = strconv.ParseInt(field, 10, 64) // an overflow gives the largest
		if strings.HasPrefix(strings.TrimSpace(s), "-") {
			amounts[i] = -amounts[i]
		}
	}
	return amounts
}

// TimestampDiff is TIMESTAMPDIFF(unit, from, to).
func TimestampDiff(unit string) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		s, ok := steps[unit]
		if !ok {
			return nil, value.Errorf(1064, "42000", "TIMESTAMPDIFF has no unit %s", strings.ToUpper(unit))
		}
		return newCall(ctx, "timestampdiff("+unit+", $, $)", types.Int64, func(f *frame) any {
			from, to := f.datetime(0), f.datetime(1)
			if s.months == 0 {
				return (to.UnixMicro() - from.UnixMicro()) / s.micros
			}
			return wholeMonths(from, to) / s.months
		}, args...).fold(ctx), nil
	}
}

func wholeMonths(from, to time.Time) int64 {
	if to.Before(from) {
		return -wholeMonths(to, from)
	}
	intoMonth := func(t time.Time) time.Duration { return t.Sub(value.Midnight(t)) + time.Duration(t.Day())*value.Day }
	months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	return int64(months) - value.Bool(intoMonth(to) < intoMonth(from))
}

// Extract is EXTRACT(unit FROM x).
func Extract(unit string) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		parts, err := unitParts(unit)
		if err != nil {
			return nil, err
		}
		if len(parts) == 1 && steps[unit].micros%microsInDay == 0 {
			return Named(unit)(ctx, args...)
		}
		return newCall(ctx, "extract("+unit+" from $)", types.Int64, func(f *frame) any {
			if unit == "year_month" {
				t := f.datetime(0)
				return int64(t.Year()*100 + int(t.Month()))
			}
			var n, sign int64 = 0, 1
			at, d, dated := f.moment(0)
			if dated {
				if d = at.Sub(value.Midnight(at)); parts[0] == "day" {
					n = int64(at.Day())
				}
			} else if d < 0 {
				d, sign = -d, -1
			}
			for _, part := range parts {
				n = appendTimePart(n, part, d)
			}
			return sign * n
		}, args...).fold(ctx), nil
	}
}

func appendTimePart(n int64, part string, d time.Duration) int64 {
	switch part {
	case "hour":
		return n*100 + int64(d/time.Hour)
	case "minute":
		return n*100 + int64(d/time.Minute)%60
	case "second":
		return n*100 + int64(d/time.Second)%60
	case "microsecond":
		return n*1e6 + d.Microseconds()%1e6
	}
	return n
}
