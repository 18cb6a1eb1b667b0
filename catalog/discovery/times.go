package discovery

import (
	"math"
	"strconv"

	"github.com/hsqld/hsqld/catalog/codec"
)

var (
	dateType   = codec.Type{Kind: codec.Date}
	secondType = codec.Type{Kind: codec.Datetime}
	microType  = codec.Type{Kind: codec.Datetime, Scale: 6}
)

// timePatterns leave out those that could have the day or the month first.
var timePatterns = []struct {
	sqlType string
	stored  codec.Type
	format  string
}{
	{"date", dateType, "%Y-%m-%d"},
	{"date", dateType, "%Y/%m/%d"},
	{"date", dateType, "%Y%m%d"},
	{"datetime", secondType, "%Y-%m-%d %H:%i:%s"},
	{"datetime", secondType, "%Y-%m-%dT%H:%i:%s"},
	{"datetime", secondType, "%Y-%m-%dT%H:%i:%sZ"},
	{"datetime", secondType, "%Y%m%d%H%i%s"},
	{"datetime", secondType, "%Y%m%d%H%i"},
	{"datetime", secondType, "%Y%m%d%H"},
	{"datetime(6)", microType, ""}, // any fraction, as Hive writes it
}

var epochUnits = []struct {
	sqlType, format string
	seconds         func(count int64) int64
}{
	{"datetime", codec.FormatSeconds, func(n int64) int64 { return n }},
	{"datetime(3)", codec.FormatMillis, func(n int64) int64 { return n / 1e3 }},
	{"datetime(6)", codec.FormatMicros, func(n int64) int64 { return n / 1e6 }},
	{"datetime(3)", codec.FormatReverseMillis, func(n int64) int64 { return (math.MaxInt64 - max(n, 0)) / 1e3 }},
}

// refine is guessType for a person to review: it also takes for times the values that could all be times.
func refine(values []string) guess {
	g := guessType(values)
	if (g == asText || g == asDigits) && all(values, startsWithYear) {
		for _, p := range timePatterns {
			if allDecode(values, codec.Spec{Type: p.stored, Encoding: codec.AsText, Format: p.format}) {
				return guess{p.sqlType, codec.AsText, p.format}
			}
		}
	}
	switch g {
	case asLong:
		return asEpoch(g, each(values, signed))
	case asDigits:
		return asEpoch(g, each(values, func(digits string) int64 {
			n, _ := strconv.ParseInt(digits, 10, 64) // guessType has read them
			return n
		}))
	}
	return g
}

func startsWithYear(value string) bool { return "1900" <= value && value < "2100" }

func asEpoch(number guess, counts []int64) guess {
	for _, unit := range epochUnits {
		if all(counts, func(n int64) bool { return isRecent(unit.seconds(n)) }) {
			return guess{unit.sqlType, number.encoding, unit.format}
		}
	}
	return number
}
