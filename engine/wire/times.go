package wire

import (
	"bytes"
	"fmt"
	"time"

	"github.com/dolthub/vitess/go/sqltypes"
)

const microsecondDigits = 6

// fractionUnit is the nanoseconds in the last digit of a time with so many fraction digits.
var fractionUnit = [...]int{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3}

// moment is a date and time as the protocol holds it. All zero is MySQL's zero date.
type moment struct{ year, month, day, hour, minute, second, micros int }

// isPlainTime reports whether t needs no rounding, range check or change of zone.
func isPlainTime(c *column, t time.Time) bool {
	const year1, year10000 = -62135596800, 253402300800
	return t.Location() == time.UTC && t.Unix() >= year1 && t.Unix() < year10000 &&
		t.Nanosecond()%fractionUnit[c.decimals] == 0
}

func (e *rowEncoder) appendTime(out []byte, c *column, t time.Time) []byte {
	year, month, day := t.Date()
	m := moment{year: year, month: int(month), day: day}
	hasClock := c.wireType != sqltypes.Date
	if hasClock {
		m.hour, m.minute, m.second = t.Clock()
		m.micros = t.Nanosecond() / 1000
	}
	if e.binary {
		return m.appendBinary(out)
	}
	return closeShort(m.appendText(append(out, 0), hasClock, c.decimals), len(out))
}

func (m moment) appendText(out []byte, hasClock bool, decimals int) []byte {
	out = appendPair(appendPair(out, m.year/100), m.year%100)
	out = appendPair(append(out, '-'), m.month)
	out = appendPair(append(out, '-'), m.day)
	if !hasClock {
		return out
	}
	out = appendPair(append(out, ' '), m.hour)
	out = appendPair(append(out, ':'), m.minute)
	out = appendPair(append(out, ':'), m.second)
	if decimals == 0 {
		return out
	}
	out = appendPair(appendPair(appendPair(append(out, '.'), m.micros/1e4), m.micros/100%100), m.micros%100)
	return out[:len(out)-microsecondDigits+decimals]
}

func appendPair(out []byte, n int) []byte { return append(out, '0'+byte(n/10), '0'+byte(n%10)) }

// appendBinary leaves off the trailing parts that are zero, as MySQL does.
func (m moment) appendBinary(out []byte) []byte {
	start := len(out)
	out = append(out, 0)
	hasClock := m.hour|m.minute|m.second|m.micros != 0
	if m != (moment{}) {
		out = append(appendUint(out, uint64(m.year), 2), byte(m.month), byte(m.day))
	}
	if hasClock {
		out = m.appendBinaryClock(out)
	}
	return closeShort(out, start)
}

func (m moment) appendBinaryClock(out []byte) []byte {
	out = append(out, byte(m.hour), byte(m.minute), byte(m.second))
	if m.micros != 0 {
		out = appendUint(out, uint64(m.micros), 4)
	}
	return out
}

// appendBinaryDuration converts a TIME from its text, such as -838:59:59.5.
func appendBinaryDuration(out, text []byte) []byte {
	var m moment
	text, negative := bytes.CutPrefix(text, []byte("-"))
	m.micros = scanNumbers(text, &m.hour, &m.minute, &m.second)
	start := len(out)
	if out = append(out, 0, 0); negative {
		out[start+1] = 1
	}
	out = appendUint(out, uint64(m.hour/24), 4)
	m.hour %= 24
	return closeShort(m.appendBinaryClock(out), start)
}

func parseMoment(text []byte) (m moment) {
	m.micros = scanNumbers(text, &m.year, &m.month, &m.day, &m.hour, &m.minute, &m.second)
	return m
}

// scanNumbers reads the runs of digits in a formatted time into parts, and returns its
// fraction in microseconds.
func scanNumbers(text []byte, parts ...*int) (micros int) {
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	for _, b := range whole {
		if b < '0' || b > '9' {
			parts = parts[1:]
		} else {
			*parts[0] = *parts[0]*10 + int(b-'0')
		}
	}
	for i, b := range fraction[:min(len(fraction), microsecondDigits)] {
		micros += int(b-'0') * fractionUnit[i+1] / 1000
	}
	return micros
}

// momentText reads a binary date or datetime parameter, whose missing parts are zero.
func momentText(field []byte, hasClock bool) []byte {
	d := decoder{rest: field}
	m := moment{year: int(d.uint(2)), month: int(d.uint(1)), day: int(d.uint(1))}
	text := fmt.Appendf(nil, "%04d-%02d-%02d", m.year, m.month, m.day)
	if !hasClock {
		return text
	}
	return appendClockText(append(text, ' '), &d, 0)
}

// durationText reads a binary TIME parameter.
func durationText(field []byte) (text []byte) {
	d := decoder{rest: field}
	if d.uint(1) == 1 {
		text = append(text, '-')
	}
	return appendClockText(text, &d, d.uint(4))
}

func appendClockText(text []byte, d *decoder, days uint64) []byte {
	text = fmt.Appendf(text, "%02d:%02d:%02d", days*24+d.uint(1), d.uint(1), d.uint(1))
	if micros := d.uint(4); micros != 0 {
		text = fmt.Appendf(text, ".%06d", micros)
	}
	return text
}
