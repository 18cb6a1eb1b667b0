package value

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/timetype"
)

const maxTime = 839*time.Hour - time.Second

// TimeType returns TIME(fraction).
func TimeType(fraction int) sql.Type { return timetype.New(fraction) }

// Span returns a duration as a TIME value, cut to that type's range.
func Span(d time.Duration) types.Timespan {
	return types.Timespan(max(min(d, maxTime), -maxTime).Microseconds())
}

// Clock adds up hours, minutes and seconds. Each is cut to somewhat beyond the range of TIME.
func Clock(hours, minutes, seconds int64) time.Duration {
	return time.Duration(min(hours, 1e3)*3600+min(minutes, 1e5)*60+min(seconds, 1e7)) * time.Second
}

func formatFraction(d time.Duration, digits int) string {
	if digits == 0 {
		return ""
	}
	return fmt.Sprintf(".%0*d", digits, int(d/Tick(digits)))
}

// ParseTime reads [-][D ]HH:MM[:SS][.f], or digits as HHMMSS, or the time of a whole datetime.
// It also counts the fraction's digits.
func ParseTime(s string) (d time.Duration, fraction int, ok bool) {
	s = strings.TrimSpace(s)
	if p, ok := ParseDatetime(s); ok && p.HasClock && len(s) >= 12 && (strings.ContainsAny(s, " T") || SkipDigits(s, 0) >= 12) {
		return p.Time.Sub(Midnight(p.Time)), p.Fraction, true
	}
	s, negative := strings.CutPrefix(s, "-")
	number := func(prefix string) (int64, bool) {
		end := SkipDigits(s, len(prefix))
		if !strings.HasPrefix(s, prefix) || end == len(prefix) {
			return 0, false
		}
		n, _ := strconv.ParseInt(s[len(prefix):end], 10, 64) // an overflow gives the largest
		s = s[end:]
		return n, true
	}
	hours, ok := number("")
	more, hasDays := number(" ")
	if hasDays {
		hours = min(hours, 1e3)*24 + min(more, 1e3)
	}
	minutes, hasMinutes := number(":")
	seconds, _ := number(":")
	if !hasDays && !hasMinutes {
		hours, minutes, seconds = hours/1e4, hours/100%100, hours%100
	}
	part, fraction := ParseFraction(s)
	if d = min(Clock(hours, minutes, seconds)+part, maxTime); negative {
		d = -d
	}
	return d, fraction, (ok || fraction > 0) && minutes < 60 && seconds < 60
}
