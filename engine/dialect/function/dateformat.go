package function

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/catalog/timetype"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

var formatFunctions = map[string]definition{
	"date_format": define(2, 2, formattedType, func(f *frame) any {
		t := f.datetime(0)
		return formatDate(f.text(1), t, t.Hour())
	}),
	"time_format": define(2, 2, formattedType, formatTime),
	"str_to_date": define(2, 2, scannedType, scanDate),
}

func formattedType(ctx *sql.Context, args []sql.Expression) sql.Type {
	return textType(ctx.GetCollation(), 6*width(ctx, args[1]))
}

// hasCode reports whether a format has one of the % codes.
func hasCode(format, codes string) bool {
	for i := 0; i+1 < len(format); i++ {
		if format[i] == '%' {
			if i++; strings.IndexByte(codes, format[i]) >= 0 {
				return true
			}
		}
	}
	return false
}

func formatTime(f *frame) any {
	d, format := f.duration(0), f.text(1)
	if hasCode(format, "abDjMUuVvWwXx") {
		return nil
	}
	format = strings.NewReplacer("%%", "%%", "%Y", "0000", "%y", "00", "%m", "00", "%d", "00", "%c", "0", "%e", "0").Replace(format)
	s := formatDate(format, time.Time{}.Add(d.Abs()), int(d.Abs()/time.Hour))
	if d < 0 && s != nil {
		return "-" + s.(string)
	}
	return s
}

func formatDate(format string, t time.Time, hour int) any {
	if format == "" {
		return nil
	}
	out := make([]byte, 0, 32)
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i+1 == len(format) {
			out = append(out, format[i])
			continue
		}
		i++
		out = appendCode(out, format[i], t, hour)
	}
	return string(out)
}

// layouts are the codes that Go's time package has too.
var layouts = [256]string{
	'a': "Mon", 'b': "Jan", 'c': "1", 'd': "02", 'e': "2", 'h': "03", 'I': "03", 'i': "04", 'j': "002", 'l': "3",
	'M': "January", 'm': "01", 'p': "PM", 'r': "03:04:05 PM", 'S': "05", 's': "05", 'W': "Monday", 'Y': "2006", 'y': "06",
}

// weekModes gives the mode of each code for a week, or for a week's year.
var weekModes = map[byte]int{'U': 0, 'u': 1, 'V': 2, 'v': 3, 'X': 2, 'x': 3}

func appendCode(out []byte, code byte, t time.Time, hour int) []byte {
	switch code {
	case 'D':
		suffix := "th"
		if day := t.Day(); day/10 != 1 && day%10 >= 1 && day%10 <= 3 {
			suffix = []string{"st", "nd", "rd"}[day%10-1]
		}
		return fmt.Appendf(out, "%d%s", t.Day(), suffix)
	case 'f':
		return fmt.Appendf(out, "%06d", t.Nanosecond()/1000)
	case 'H':
		return fmt.Appendf(out, "%02d", hour)
	case 'k':
		return strconv.AppendInt(out, int64(hour), 10)
	case 'T':
		return append(out, timetype.New(0).Format(value.Clock(int64(hour), int64(t.Minute()), int64(t.Second())))...)
	case 'U', 'u', 'V', 'v':
		return fmt.Appendf(out, "%02d", weekNumber(t, weekModes[code]))
	case 'X', 'x':
		year, _ := yearWeek(t, weekModes[code])
		return fmt.Appendf(out, "%04d", year)
	case 'w':
		return strconv.AppendInt(out, int64(t.Weekday()), 10)
	}
	if layouts[code] == "" {
		return append(out, code)
	}
	return t.AppendFormat(out, layouts[code])
}
