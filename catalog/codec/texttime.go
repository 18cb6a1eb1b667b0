package codec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/hsqld/hsqld/hbasesource/span"
)

const maxFractionDigits = 9

var (
	defaultPatterns = map[Kind]string{Date: "%Y-%m-%d", Datetime: "%Y-%m-%d %H:%i:%s", Time: "%H:%i:%s"}

	errNanoseconds = errors.New("the time has more than six fraction digits; declare the column VARCHAR")
)

// textTime is a date or time as text, zero-padded.
type textTime struct {
	checker
	pattern   pattern
	fraction  bool // a fraction of any length may follow the pattern, as in Hive
	duration  bool // a TIME as MySQL spells it, which may be negative or have three digits of hours
	errSyntax error
	errFit    error
}

func newTextTime(t Type, format string) (form, error) {
	f := &textTime{checker: newChecker(t), fraction: format == "" && t.Kind != Date, duration: format == "" && t.Kind == Time}
	format = cmp.Or(format, defaultPatterns[t.Kind])
	f.errSyntax = fmt.Errorf("the text is not a valid %s of the form %s; give the column the format= that it has", t.name(), format)
	f.errFit = fmt.Errorf("the value cannot be written in the form %s without loss; change it or the column's format=", format)
	var err error
	if f.pattern, err = parsePattern(t, format); err != nil {
		return nil, err
	}
	f.pattern.sorted = f.pattern.sorted && !f.duration
	return f, nil
}

func (f *textTime) decode(raw []byte, _ *[]byte) (Value, error) {
	micros, err := f.read(raw)
	if err == nil {
		err = f.micros(micros)
	}
	if err != nil {
		return Value{}, err
	}
	return IntValue(micros), nil
}

func (f *textTime) read(raw []byte) (micros int64, err error) {
	negative, hundreds, hoursInDay := false, 0, 24
	if f.duration {
		hoursInDay = 100
		if negative = len(raw) > 0 && raw[0] == '-'; negative {
			raw = raw[1:]
		}
		if len(raw) > 3 && raw[3] == ':' && isDigit(raw[0]) && raw[0] != '0' {
			hundreds, raw = int(raw[0]-'0'), raw[1:]
		}
	}
	at := fields{yearField: 1970, monthField: 1, dayField: 1}
	if len(raw) < f.pattern.width || !f.pattern.read(raw, &at) {
		return 0, f.errSyntax
	}
	if rest := raw[f.pattern.width:]; len(rest) > 0 {
		if at[microField], err = f.readFraction(rest); err != nil {
			return 0, err
		}
	}
	days, ok := daysSince1970(at[yearField], at[monthField], at[dayField])
	if !ok || at[hourField] >= hoursInDay || at[minuteField] > 59 || at[secondField] > 59 {
		return 0, f.errSyntax
	}
	seconds := ((100*hundreds+at[hourField])*60+at[minuteField])*60 + at[secondField]
	micros = days*day + int64(seconds)*second + int64(at[microField])
	switch {
	case negative && micros == 0:
		return 0, f.errSyntax
	case negative:
		return -micros, nil
	}
	return micros, nil
}

func (f *textTime) readFraction(text []byte) (micros int, err error) {
	digits := text[1:]
	if !f.fraction || text[0] != '.' || len(digits) == 0 || len(digits) > maxFractionDigits {
		return 0, f.errSyntax
	}
	nanos, ok := readDigits(digits)
	switch nanos *= int(powersOfTen[maxFractionDigits-len(digits)]); {
	case !ok:
		return 0, f.errSyntax
	case nanos%1000 != 0:
		return 0, errNanoseconds
	}
	return nanos / 1000, nil
}

func daysSince1970(year, month, dayOfMonth int) (days int64, ok bool) {
	const daysInEveryMonth = 28
	if month < 1 || month > 12 || dayOfMonth < 1 {
		return 0, false
	}
	date := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	return date.Unix() / (day / second), dayOfMonth <= daysInEveryMonth || date.Day() == dayOfMonth
}

// spell appends the shortest text of micros, dropping whatever the pattern has no place for.
func (f *textTime) spell(dst []byte, micros int64) []byte {
	const hour = 3600 * second
	if f.duration && micros < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	t := time.UnixMicro(micros).UTC()
	at := fields{t.Year(), int(t.Month()), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond() / 1000, t.Hour() / 12}
	if f.duration {
		if at[hourField] = int(micros / hour); at[hourField] >= 100 {
			dst = appendDigits(dst, at[hourField]/100, 1)
		}
	}
	dst = f.pattern.append(dst, at)
	if f.fraction && at[microField] != 0 {
		dst = bytes.TrimRight(appendDigits(append(dst, '.'), at[microField], maxTimeScale), "0")
	}
	return dst
}

func (f *textTime) spells(text []byte, micros int64) bool {
	read, err := f.read(text)
	return err == nil && read == micros
}

func (f *textTime) append(dst []byte, v Value) ([]byte, error) {
	out := f.spell(dst, v.Int())
	if !f.spells(out[len(dst):], v.Int()) {
		return nil, f.errFit
	}
	return out, nil
}

// spellings returns, in ascending order, the texts of micros: with each number of trailing zeros.
func (f *textTime) spellings(micros int64) [][]byte {
	text := f.spell(nil, micros)
	all := [][]byte{text}
	if !f.fraction {
		return all
	}
	if micros%second == 0 {
		text = concat(text, []byte("."))
	}
	for range maxFractionDigits - len(text[bytes.IndexByte(text, '.')+1:]) {
		text = concat(text, []byte("0"))
		all = append(all, text)
	}
	return all
}

func (f *textTime) cover(values span.Set) (spans []span.Span) {
	limits := f.words
	if f.typ.Kind == Time && !f.duration {
		limits = intRange(0, day-1)
	}
	for r := range wordsWithin(values, limits) {
		low, high := r.ints()
		low, high = ceilDiv(low, f.step)*f.step, floorDiv(high, f.step)*f.step
		switch {
		case low > high:
		case low == high:
			for _, text := range f.spellings(low) {
				if f.spells(text, low) {
					spans = append(spans, span.Point(text))
				}
			}
		case f.pattern.sorted:
			spans = append(spans, f.coverRange(low, high, r.Low == limits.Low, r.High == limits.High))
		default:
			return everything()
		}
	}
	return spans
}

// coverRange leaves open ends open, so that text which is no date is met and reported.
func (f *textTime) coverRange(low, high int64, openBelow, openAbove bool) (s span.Span) {
	if !openBelow {
		if s.Start = f.spell(nil, low); !f.spells(s.Start, low) {
			s.Start = span.After(s.Start)
		}
	}
	if !openAbove {
		last := f.spellings(high)
		s.Stop = span.After(last[len(last)-1])
	}
	return s
}

func (f *textTime) shape() shape {
	s := shape{spelled: true}
	if !f.fraction {
		s.width, s.oneForm = f.pattern.width, true
	}
	if f.pattern.sorted {
		s.runs = oneRun()
	}
	return s
}
