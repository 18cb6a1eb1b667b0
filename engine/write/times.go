package write

import (
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

func (c *converter) fitDate(ctx *sql.Context, column *mapping.Column, v any, from sql.Type) (codec.Value, flaw) {
	instant, ok := v.(time.Time)
	if clock, isClock := v.(types.Timespan); isClock {
		instant, ok = value.Midnight(ctx.QueryTime()).Add(clock.AsTimeDuration()), true
	} else if !ok {
		spelled := text(ctx, v, from)
		if value.KindOf(from).Numeric() {
			spelled = value.PadDateNumber(spelled)
		}
		instant, ok = parseDate(spelled, c.zone)
	}
	if stored := column.Codec.Type(); stored.Kind == codec.Date {
		instant = value.Midnight(instant.Round(time.Second))
	} else {
		instant = instant.Round(value.Tick(stored.Scale))
	}
	if !ok || instant.Year() < 0 || instant.Year() > 9999 {
		return null, badTime
	}
	fitted, _ := column.Unbox(ctx, instant, c.zone) // it takes any time.Time
	if column.Type.Type() == sqltypes.Timestamp && (fitted.Int() < 1e6 || fitted.Int() >= (math.MaxInt32+1)*1e6) {
		return null, badTime
	}
	return fitted, 0
}

var zoneSuffix = regexp.MustCompile(`:\d\d(?:\.\d*)?([-+]\d\d:\d\d)$`)

// parseDate reads a date, with nothing after it but perhaps an offset, as a wall clock reading in zone.
func parseDate(s string, zone *time.Location) (time.Time, bool) {
	s = strings.TrimSpace(s)
	if strings.ContainsFunc(s, func(r rune) bool { return r >= 'A' && r != 'T' }) {
		return time.Time{}, false
	}
	parsed, ok := value.ParseDatetime(s)
	if sign := len(s) - len("+00:00"); !ok || sign < len(time.DateOnly) || s[sign] != '+' && s[sign] != '-' {
		return parsed.Time, ok
	}
	if match := zoneSuffix.FindStringSubmatch(s); match != nil {
		offset, err := sql.MySQLOffsetToDuration(match[1])
		instant := parsed.Time.Add(-offset)
		_, local := instant.In(zone).Zone()
		return instant.Add(time.Duration(local) * time.Second), err == nil
	}
	return parsed.Time, true
}

func fitTime(s string, fraction int) (codec.Value, flaw) {
	const longest = 839*time.Hour - time.Second
	d, _, ok := value.ParseTime(s)
	if !ok || strings.ContainsFunc(s, func(r rune) bool { return r >= 'A' && r != 'T' }) {
		return codec.IntValue(0), badTime
	}
	if d.Abs() == longest && !strings.Contains(strings.ReplaceAll(s, ":", ""), "8385959") { // it was cut to the range
		return codec.IntValue(d.Microseconds()), badTime
	}
	return codec.IntValue(d.Round(value.Tick(fraction)).Microseconds()), 0
}
