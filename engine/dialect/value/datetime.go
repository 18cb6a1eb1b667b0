package value

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
)

// MaxFraction is the most fraction digits that a second has.
const MaxFraction = 6

// Day is the length of every day: values here have no time zone.
const Day = 24 * time.Hour

// DatetimeType returns DATETIME(fraction).
func DatetimeType(fraction int) sql.Type {
	return types.MustCreateDatetimeType(sqltypes.Datetime, min(fraction, MaxFraction))
}

// Fraction returns how many fraction digits a type gives a second.
func Fraction(t sql.Type) int {
	switch t := t.(type) {
	case interface{ Precision() int }:
		return t.Precision()
	case sql.DecimalType:
		return min(int(t.Scale()), MaxFraction)
	}
	if k := KindOf(t); k.Integer() || k == Null {
		return 0
	}
	return MaxFraction
}

// Tick returns the smallest step of a time with that many fraction digits.
func Tick(fraction int) time.Duration {
	tick := time.Second
	for range fraction {
		tick /= 10
	}
	return tick
}

// Midnight returns the start of t's day.
func Midnight(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// MakeDate returns the date, and whether there is such a day.
func MakeDate(year, month, day int) (time.Time, bool) {
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return t, year >= 0 && year <= 9999 && int(t.Month()) == month && t.Day() == day
}

// FullYear reads a year of two digits.
func FullYear(year int) int {
	if year < 70 {
		return year + 2000
	}
	return year + 1900
}

// Parsed is a date read from text.
type Parsed struct {
	Time     time.Time
	HasClock bool
	Fraction int // digits
}

// ParseDatetime reads a date with an optional time, with any punctuation between its parts or
// with none. Dates with a zero month or day are not read.
func ParseDatetime(s string) (Parsed, bool) {
	parts, rest := splitDatetime(strings.TrimSpace(s))
	if len(parts) < 3 {
		return Parsed{}, false
	}
	var n [6]int
	for i, part := range parts {
		n[i], _ = strconv.Atoi(part) // an overflow is out of range below
	}
	if len(parts[0]) == 2 {
		n[0] = FullYear(n[0])
	}
	date, ok := MakeDate(n[0], n[1], n[2])
	if !ok || n[3] > 23 || n[4] > 59 || n[5] > 59 {
		return Parsed{}, false
	}
	p := Parsed{Time: date.Add(Clock(int64(n[3]), int64(n[4]), int64(n[5]))), HasClock: len(parts) > 3}
	if len(parts) == len(n) {
		fraction, digits := ParseFraction(rest)
		p.Time, p.Fraction = p.Time.Add(fraction), digits
	}
	return p, p.Time.Year() <= 9999
}

func splitDatetime(s string) (parts []string, rest string) {
	if n := SkipDigits(s, 0); n > 4 && (n == len(s) || s[n] == '.' || s[n] == 'T') {
		s = strings.Replace(s, "T", "", 1)
		n = SkipDigits(s, 0)
		width := 2
		if n == 8 || n >= 14 {
			width = 4
		}
		for ; n > 0 && len(parts) < 6; width = 2 {
			width = min(width, n)
			parts, s, n = append(parts, s[:width]), s[width:], n-width
		}
		return parts, s
	}
	for n := SkipDigits(s, 0); n > 0; n = SkipDigits(s, 0) {
		if parts, s = append(parts, s[:n]), s[n:]; len(parts) == 6 {
			break
		}
		s = strings.TrimLeftFunc(s, func(r rune) bool {
			return unicode.IsPunct(r) || unicode.IsSymbol(r) || len(parts) == 3 && (r == 'T' || unicode.IsSpace(r))
		})
	}
	return parts, s
}

// ParseFraction reads a leading ".123" as part of a second, and counts its digits.
func ParseFraction(s string) (time.Duration, int) {
	if !strings.HasPrefix(s, ".") {
		return 0, 0
	}
	digits := s[1:min(SkipDigits(s, 1), 10)]
	n, _ := strconv.Atoi(digits) // none is 0
	return (time.Duration(n) * Tick(len(digits))).Round(time.Microsecond), min(len(digits), MaxFraction)
}

// PadDateNumber restores the leading zeros that a date lost by being a number.
func PadDateNumber(s string) string {
	n := SkipDigits(s, 0)
	for _, width := range []int{6, 8, 12, 14} {
		if n <= width {
			return strings.Repeat("0", width-n) + s
		}
	}
	return ""
}
