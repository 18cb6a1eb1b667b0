package function

import "time"

var weekFunctions = map[string]definition{
	"week": define(1, 2, integer, func(f *frame) any { return int64(weekNumber(f.datetime(0), f.weekMode())) }),
	"yearweek": define(1, 2, integer, func(f *frame) any {
		year, week := yearWeek(f.datetime(0), f.weekMode())
		return int64(year*100 + week)
	}),
	"weekofyear": datePart(func(t time.Time) int { return weekNumber(t, 3) }),
}

// weekMode reads the optional mode, of which NULL is 0.
func (f *frame) weekMode() int {
	wasNull := f.null
	mode := int(f.intOr(1, 0) & 7)
	f.null = wasNull || f.err != nil
	return mode
}

// firstWeek returns the day on which week 1 of the year starts. Weeks start on Monday in odd
// modes. Week 1 is the first with four days in the year in modes 1, 3, 4 and 6, else with seven.
func firstWeek(year, mode int) time.Time {
	day := 7
	if (mode&1 == 1) != (mode&4 == 4) {
		day = 4
	}
	within := time.Date(year, 1, day, 0, 0, 0, 0, time.UTC)
	return within.AddDate(0, 0, -((int(within.Weekday()) + 7 - mode&1) % 7))
}

// yearWeek returns a week from 1 to 53, and the year that it belongs to.
func yearWeek(t time.Time, mode int) (year, week int) {
	year = t.Year() + 1
	for dayNumber(t) < dayNumber(firstWeek(year, mode)) {
		year--
	}
	return year, (dayNumber(t)-dayNumber(firstWeek(year, mode)))/7 + 1
}

// weekNumber counts within the date's own year, from 0, except in modes 2, 3, 6 and 7.
func weekNumber(t time.Time, mode int) int {
	if mode&2 != 0 {
		_, week := yearWeek(t, mode)
		return week
	}
	return (dayNumber(t) - dayNumber(firstWeek(t.Year(), mode)) + 7) / 7
}
