package function

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // the binary may run where there are no zone files

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

var zoneFunctions = map[string]definition{
	"convert_tz": define(3, 3, func(ctx *sql.Context, args []sql.Expression) sql.Type { return datetimeOfAll(ctx, args[:1]) }, convertZone),

	"unix_timestamp": {0, 1, newUnixTimestamp},
	"from_unixtime":  {1, 2, fromUnixTime},
	"curdate":        clock(value.Date, false),
	"current_date":   clock(value.Date, false),
	"utc_date":       clock(value.Date, true),
	"curtime":        clock(value.Time, false),
	"current_time":   clock(value.Time, false),
	"utc_time":       clock(value.Time, true),
	"utc_timestamp":  clock(value.Datetime, true),
}

// maxUnixTime is the last second that MySQL converts between zones.
const maxUnixTime = 32536771199

var (
	offsetPattern = regexp.MustCompile(`([+-])(\d?\d):([0-5]\d)$`)
	zonesByName   sync.Map // holds only names that exist, so it is bounded
)

func findZone(name string) (*time.Location, bool) {
	if known, ok := zonesByName.Load(name); ok {
		return known.(*time.Location), true
	}
	zone := time.Local
	if m := offsetPattern.FindStringSubmatch(name); m != nil && m[0] == name {
		minutes, _ := strconv.Atoi(m[1] + m[3])
		hours, _ := strconv.Atoi(m[1] + m[2])
		if minutes += hours * 60; minutes > 14*60 || minutes <= -14*60 {
			return nil, false
		}
		zone = time.FixedZone(name, minutes*60)
	} else if strings.EqualFold(name, "UTC") {
		zone = time.UTC
	} else if !strings.EqualFold(name, "SYSTEM") {
		var err error
		if zone, err = time.LoadLocation(name); err != nil || name == "" || strings.Contains(name, "//") || strings.Contains(name, ".") {
			return nil, false
		}
	}
	zonesByName.Store(name, zone)
	return zone, true
}

// zoneSuffix returns the zone of a datetime that ends in an offset.
func zoneSuffix(s string) (*time.Location, bool) {
	if len(s) < len("2000-1-1 0:0:0+00:00") {
		return nil, false
	}
	if suffix := s[len(s)-6:]; suffix[0] == '+' || suffix[0] == '-' {
		return findZone(suffix)
	}
	return nil, false
}

// SessionZone returns the zone that the session's time_zone names. With an error it returns UTC.
func SessionZone(ctx *sql.Context) (*time.Location, error) {
	setting, err := ctx.GetSessionVariable(ctx, "time_zone")
	name, _ := setting.(string)
	if zone, ok := findZone(name); ok {
		return zone, nil
	}
	return time.UTC, cmp.Or[error](err, value.Errorf(1298, "HY000", "Unknown or incorrect time zone: '%s'", name))
}

func (f *frame) sessionZone() *time.Location {
	zone, err := SessionZone(f.ctx)
	f.fail(err)
	return zone
}

// instant returns when the clocks of a zone show the given datetime.
func instant(shown time.Time, zone *time.Location) time.Time {
	return time.Date(shown.Year(), shown.Month(), shown.Day(), shown.Hour(), shown.Minute(), shown.Second(), shown.Nanosecond(), zone)
}

// local returns what the session's clock shows at an instant.
func (f *frame) local(t time.Time) time.Time { return instant(t.In(f.sessionZone()), time.UTC) }

func convertZone(f *frame) any {
	shown := f.datetime(0)
	from, knownFrom := findZone(f.text(1))
	to, knownTo := findZone(f.text(2))
	if !knownFrom || !knownTo {
		return nil
	}
	if t := instant(shown, from); t.Unix() > 0 && t.Unix() <= maxUnixTime {
		return instant(t.In(to), time.UTC)
	}
	return shown
}

func unixType(ctx *sql.Context, args []sql.Expression) sql.Type {
	if fraction := finestFraction(ctx, args); fraction > 0 {
		return value.DecimalType(12+fraction, fraction)
	}
	return types.Int64
}

func unixTimestamp(f *frame) any {
	if len(f.args) == 0 {
		return f.ctx.QueryTime().Unix()
	}
	t := instant(f.datetime(0), f.sessionZone())
	if f.null && f.err == nil && f.nullable(0) != nil || t.Unix() <= 0 && !f.null || t.Unix() > maxUnixTime {
		f.null, t = false, time.Unix(0, 0)
	}
	return f.exactly(apd.New(t.UnixMicro(), -6))
}

func fromUnixTime(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
	at := newCall(ctx, name+"($)", value.DatetimeType(value.Fraction(args[0].Type(ctx))), func(f *frame) any {
		if micros := f.micros(0); micros >= 0 && micros/1e6 <= maxUnixTime {
			return f.local(time.UnixMicro(micros))
		}
		return nil
	}, args[0]).fold(ctx)
	if len(args) == 1 {
		return at, nil
	}
	return formatFunctions["date_format"].build(ctx, "date_format", []sql.Expression{at, args[1]})
}

// Now is NOW([fraction]). It is not called by name, because column defaults need the stock one.
func Now(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return clock(value.Datetime, false).build(ctx, "now", args)
}

// clock defines a function that gives the statement's start.
func clock(kind value.Kind, utc bool) definition {
	return definition{0, 1, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
		fraction := 0
		if len(args) > 0 {
			n, ok := constant(args[0]).(int8)
			if fraction = int(n); !ok || n < 0 || n > value.MaxFraction {
				return nil, value.Errorf(1426, "42000", "Too-big precision specified for '%s'. Maximum is 6.", name)
			}
		}
		t := map[value.Kind]sql.Type{value.Date: types.Date, value.Time: value.TimeType(fraction), value.Datetime: value.DatetimeType(fraction)}[kind]
		return newCall(ctx, name+"(...)", t, func(f *frame) any {
			now := f.ctx.QueryTime().UTC().Truncate(value.Tick(fraction))
			if !utc {
				now = f.local(now)
			}
			return constant(convert(f.ctx, expression.NewLiteral(now, types.DatetimeMaxPrecision), t))
		}, args...), nil
	}}
}

func newUnixTimestamp(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
	call := newCall(ctx, name+"(...)", unixType(ctx, args), unixTimestamp, args...)
	if len(args) == 0 { // a column default must not keep the time of its CREATE TABLE
		return call, nil
	}
	return call.fold(ctx), nil
}
