package transfer

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// plainTime is the one spelling of a date and time. Midnight is spelled as the date alone.
const plainTime = "2006-01-02 15:04:05.999999999"

var errNoDate = errors.New("is not a date such as 2024-01-31, 31/01/2024 or 31 Jan 2024, with or without a time")

// date is what readDate finds.
type date struct {
	time.Time      // in UTC
	shortYear bool // so the century, and which part is the year, are open
	shifted   bool // from another time zone
}

var datePattern = regexp.MustCompile(`(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?` +
	`(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/., ]+)(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})` +
	`(?:(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?[ \x{202f}]?([ap]m)? ?(?:Z|UTC|GMT|([-+])(\d\d):?([0-5]\d)?)?)?$`)

// readDate reads a date. Where its spelling leaves that open, its parts are in the given order,
// such as "dmy". Two-digit years are 1970 to 2069, as in MySQL.
func readDate(text []byte, order string) (date, error) {
	if t, ok := readISO(text); ok {
		return date{Time: t}, nil
	}
	match := datePattern.FindStringSubmatch(string(text))
	if match == nil {
		return date{}, errNoDate
	}
	parts := []string{match[1], match[3], match[4]}
	order = orderOf(parts, order)
	year, month, day := parts[strings.IndexByte(order, 'y')], parts[strings.IndexByte(order, 'm')], parts[strings.IndexByte(order, 'd')]
	y, m, d := atoi(year), monthNumber(month), atoi(day)
	found := date{shortYear: len(year) == 2}
	if found.shortYear {
		y = 1970 + (y+30)%100
	}
	version := found.shortYear && match[2] == "." && len(month)+len(day) < 4 // such as 1.2.10
	clock, offset, ok := readClock(match[5:])
	midnight := time.Date(y, time.Month(m), d, 0, 0, 0, 0, time.UTC)
	if !ok || version || len(year)%2 != 0 || year[0] > '9' || midnight.Day() != d || int(midnight.Month()) != m {
		return date{}, errNoDate
	}
	found.Time, found.shifted = midnight.Add(clock-offset), offset != 0
	return found, nil
}

// readISO is the quick way for the usual spelling, and the only one for 20240131.
func readISO(text []byte) (time.Time, bool) {
	layout := time.DateTime
	switch {
	case len(text) == 8:
		layout = "20060102"
	case len(text) < len(time.DateOnly) || len(text) > len(plainTime) || text[4] != '-':
		return time.Time{}, false
	case len(text) == len(time.DateOnly):
		layout = time.DateOnly
	}
	t, err := time.Parse(layout, string(text))
	return t, err == nil
}

func orderOf(parts []string, open string) string {
	switch {
	case parts[0][0] > '9':
		return "mdy"
	case len(parts[0]) == 4 || open == "ymd" && len(parts[2]) < 4:
		return "ymd"
	case parts[1][0] > '9':
		return "dmy"
	}
	return open
}

func monthNumber(text string) int {
	for m := time.January; m <= time.December && text[0] > '9'; m++ {
		if strings.HasPrefix(strings.ToLower(m.String()), strings.ToLower(text)) {
			return int(m)
		}
	}
	return atoi(text)
}

// readClock takes datePattern's groups from the hour on.
func readClock(groups []string) (clock, offset time.Duration, ok bool) {
	hour, minute, second := atoi(groups[0]), atoi(groups[1]), atoi(groups[2])
	ok = hour < 24 && minute < 60 && second < 60
	if half := strings.ToLower(groups[4]); half != "" {
		ok = ok && hour >= 1 && hour <= 12
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	clock = time.Duration(hour*3600+minute*60+second)*time.Second + time.Duration(atoi((groups[3] + "000000000")[:9]))
	offset = time.Duration(atoi(groups[6])*60+atoi(groups[7])) * time.Minute
	if groups[5] == "-" {
		offset = -offset
	}
	return clock, offset, ok
}

// atoi gives 0 for what is no number.
func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func appendDate(out []byte, t time.Time) []byte {
	return bytes.TrimSuffix(t.AppendFormat(out, plainTime), []byte(" 00:00:00"))
}

// fractionDigits counts the digits after the seconds of a plain date.
func fractionDigits(plain []byte) int { return max(0, len(plain)-len(time.DateTime)-1) }
