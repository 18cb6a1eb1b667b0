package function

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// scannedType is the type of STR_TO_DATE, which follows from the codes in its format.
func scannedType(_ *sql.Context, args []sql.Expression) sql.Type {
	format, known := constant(args[1]).(string)
	fraction := 0
	if !known || hasCode(format, "f") {
		fraction = value.MaxFraction
	}
	switch {
	case known && !hasCode(format, "fHhIiklprSsT"):
		return types.Date
	case known && !hasCode(format, "abcDdejMmUuVvWwXxYy"):
		return value.TimeType(fraction)
	}
	return value.DatetimeType(fraction)
}

// dateScanner reads text by a format. It keeps each field under one of the codes for it.
type dateScanner struct {
	rest   string
	fields map[byte]int
	failed bool
}

func scanDate(f *frame) any {
	text := f.text(0)
	s := dateScanner{rest: text, fields: map[byte]int{}}
	s.scan(f.text(1))
	clock, okClock := s.clock()
	if value.KindOf(f.typ) == value.Time && okClock && !s.failed {
		return value.Span(clock)
	}
	if day, ok := s.date(); ok && okClock && !s.failed {
		return day.Add(clock)
	}
	if !f.null {
		value.Warn(f.ctx, "Incorrect datetime value: '%.128s' for function str_to_date", text)
	}
	return nil
}

func (s *dateScanner) scan(format string) {
	for i := 0; i < len(format) && !s.failed; i++ {
		if s.skip(unicode.IsSpace); s.rest == "" {
			return
		}
		if format[i] == '%' && i+1 < len(format) {
			i++
			s.code(format[i])
		} else if format[i] > ' ' {
			s.failed, s.rest = s.rest[0] != format[i], s.rest[1:]
		}
	}
}

func (s *dateScanner) code(code byte) {
	switch code {
	case 'Y', 'y':
		digits := 2
		if code == 'Y' {
			digits = 4
		}
		if s.number('Y', digits) <= 2 {
			s.fields['Y'] = value.FullYear(s.fields['Y'])
		}
	case 'm', 'c':
		s.number('m', 2)
	case 'd', 'e':
		s.number('d', 2)
	case 'D':
		s.number('d', 2)
		s.rest = s.rest[min(2, len(s.rest)):]
	case 'H', 'k':
		s.number('H', 2)
	case 'h', 'I', 'l':
		s.number('h', 2)
	case 's', 'S':
		s.number('s', 2)
	case 'i', 'U', 'u', 'V', 'v':
		s.number(code, 2)
	case 'f':
		digits := s.number('f', value.MaxFraction)
		s.fields['f'] *= int(value.Tick(digits))
	case 'j':
		s.number('j', 3)
	case 'X', 'x':
		s.number(code, 4)
	case 'w':
		s.number('w', 1)
	case 'M', 'b':
		s.name('m', code == 'b', 1, 12, func(n int) string { return time.Month(n).String() })
	case 'W', 'a':
		s.name('w', code == 'a', 0, 6, func(n int) string { return time.Weekday(n).String() })
	case 'p':
		s.name('p', false, 0, 1, func(n int) string { return []string{"AM", "PM"}[n] })
	case 'r':
		s.scan("%I:%i:%S %p")
	case 'T':
		s.scan("%H:%i:%S")
	case '#':
		s.skip(unicode.IsDigit)
	case '.':
		s.skip(unicode.IsPunct)
	case '@':
		s.skip(unicode.IsLetter)
	default:
		s.failed = true
	}
}

func (s *dateScanner) skip(wanted func(rune) bool) string {
	before := s.rest
	s.rest = strings.TrimLeftFunc(s.rest, wanted)
	return before[:len(before)-len(s.rest)]
}

// number reads up to so many digits, and returns how many there were.
func (s *dateScanner) number(field byte, digits int) int {
	digits = min(digits, value.SkipDigits(s.rest, 0))
	n, err := strconv.Atoi(s.rest[:digits])
	s.fields[field], s.rest, s.failed = n, s.rest[digits:], err != nil
	return digits
}

func (s *dateScanner) name(field byte, short bool, first, last int, nameOf func(int) string) {
	word := s.skip(unicode.IsLetter)
	for n := first; n <= last; n++ {
		if name := nameOf(n); len(word) >= min(len(name), 3) && (!short || len(word) == 3) && strings.EqualFold(word, name[:min(len(word), len(name))]) {
			s.fields[field] = n
			return
		}
	}
	s.failed = true
}

func (s *dateScanner) clock() (time.Duration, bool) {
	hour, ok := s.fields['H'], true
	if h, twelve := s.fields['h']; twelve {
		hour, ok = h%12+12*s.fields['p'], h >= 1 && h <= 12
	} else if _, half := s.fields['p']; half {
		ok = false
	}
	d := value.Clock(int64(hour), int64(s.fields['i']), int64(s.fields['s'])) + time.Duration(s.fields['f'])
	return d, ok && hour < 24 && s.fields['i'] < 60 && s.fields['s'] < 60
}

func (s *dateScanner) date() (time.Time, bool) {
	year, hasYear := s.fields['Y']
	weekday, hasWeekday := s.fields['w']
	for _, codes := range []string{"UY", "uY", "VX", "vx"} {
		if week, ok := s.fields[codes[0]]; ok && hasWeekday {
			mode := weekModes[codes[0]]
			year, ok := s.fields[codes[1]]
			return firstWeek(year, mode).AddDate(0, 0, (week-1)*7+(weekday+7-mode&1)%7), ok && week <= 53 && weekday <= 6 && (week > 0 || mode < 2)
		}
	}
	if day := s.fields['j']; day > 0 {
		return time.Date(year, 1, day, 0, 0, 0, 0, time.UTC), hasYear
	}
	return value.MakeDate(year, s.fields['m'], s.fields['d'])
}
