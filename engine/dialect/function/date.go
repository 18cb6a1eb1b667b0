package function

import (
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

var dateFunctions = map[string]definition{
	"date":       define(1, 1, date, func(f *frame) any { return f.as(0) }),
	"year":       datePart(time.Time.Year),
	"quarter":    datePart(quarter),
	"month":      datePart(func(t time.Time) int { return int(t.Month()) }),
	"day":        datePart(time.Time.Day),
	"dayofmonth": datePart(time.Time.Day),
	"dayofyear":  datePart(time.Time.YearDay),
	"dayofweek":  datePart(func(t time.Time) int { return int(t.Weekday()) + 1 }),
	"weekday":    datePart(func(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }),
	"to_days":    datePart(dayNumber),
	"to_seconds": datePart(func(t time.Time) int { return int(t.Unix()) + unixDay*secondsInDay }),
	"dayname":    define(1, 1, label, func(f *frame) any { return f.datetime(0).Weekday().String() }),
	"monthname":  define(1, 1, label, func(f *frame) any { return f.datetime(0).Month().String() }),
	"datediff":   define(2, 2, integer, func(f *frame) any { return int64(dayNumber(f.datetime(0)) - dayNumber(f.datetime(1))) }),
	"last_day":   define(1, 1, date, func(f *frame) any { return lastDay(f.datetime(0)) }),
	"from_days":  define(1, 1, date, fromDays),
	"makedate":   define(2, 2, date, makeDate),
	"timestamp":  define(1, 2, datetimeOfAll, timestamp),
	"period_add": define(2, 2, integer, func(f *frame) any {
		months := f.period(0) + f.int(1)
		return months/12*100 + months%12 + 1
	}),
	"period_diff": define(2, 2, integer, func(f *frame) any { return f.period(0) - f.period(1) }),
}

const (
	unixDay      = 719528 // TO_DAYS('1970-01-01')
	secondsInDay = 86400
)

func datePart(part func(time.Time) int) definition {
	return define(1, 1, integer, func(f *frame) any { return int64(part(f.datetime(0))) })
}

func quarter(t time.Time) int { return (int(t.Month()) + 2) / 3 }

func dayNumber(t time.Time) int { return int(value.Midnight(t).Unix()/secondsInDay) + unixDay }

func lastDay(t time.Time) time.Time { return time.Date(t.Year(), t.Month()+1, 0, 0, 0, 0, 0, time.UTC) }

func fromDays(f *frame) any {
	n := min(f.int(0), many)
	if n <= 365 {
		return types.ZeroTime
	}
	return inCalendar(time.Unix((n-unixDay)*secondsInDay, 0).UTC())
}

func makeDate(f *frame) any {
	year, day := int(f.int(0)), f.int(1)
	if year < 0 || year > 9999 || day < 1 || day > many {
		return nil
	}
	if year < 100 {
		year = value.FullYear(year)
	}
	return inCalendar(time.Date(year, 1, int(day), 0, 0, 0, 0, time.UTC))
}

func finestFraction(ctx *sql.Context, args []sql.Expression) (fraction int) {
	for _, arg := range args {
		fraction = max(fraction, fractionOf(ctx, arg))
	}
	return fraction
}

func datetimeOfAll(ctx *sql.Context, args []sql.Expression) sql.Type {
	return value.DatetimeType(finestFraction(ctx, args))
}

func timestamp(f *frame) any {
	if len(f.args) == 1 {
		return f.as(0)
	}
	return inCalendar(f.datetime(0).Add(f.timeOnly(1)))
}

// period reads YYMM or YYYYMM as a count of months.
func (f *frame) period(i int) int64 {
	n := f.int(i)
	year, month := n/100, n%100
	if month < 1 || month > 12 {
		f.fail(value.Errorf(1210, "HY000", "Incorrect arguments to %s: a period is YYYYMM", f.String()))
	}
	if year < 100 {
		year = int64(value.FullYear(int(year)))
	}
	return year*12 + month - 1
}
