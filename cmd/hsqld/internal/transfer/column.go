package transfer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unicode/utf8"
)

// column is a column of the table, with what the input has shown of it.
type column struct {
	name, cell             string
	key, notNull, required bool
	domain                 *domain // nil until a new table is created

	readings []*reading // those that every value so far allows
	ruledOut []*reading
	reading  *reading // the one that was settled on; nil for text

	doubt      *sighting // the first value that the readings disagree on
	faintDoubt *sighting // the first such as 1.234, in a file with no sign of decimal commas
	shortYear  *sighting
	hasValue   bool
	hasCommas  bool // or semicolons between its fields

	// These serve a new table.
	longest   int
	binary    bool
	firstNull *sighting
	spoiler   *sighting // the value that was the first to be no number or date
}

// sighting is a value, kept for a message.
type sighting struct {
	at           place
	column, text string
}

func (c *column) sight(at place, f field) *sighting { return &sighting{at, c.name, shown(f.text)} }

func (s *sighting) because(reason any) error {
	return fmt.Errorf("%s, column %s: %s %v", s.at, s.column, s.text, reason)
}

// isNull reports whether a field is NULL. A blank one is, except in a column of text or bytes.
func (c *column) isNull(f field) bool {
	if c.domain == nil {
		return f.isBlank()
	}
	return f.form == absent || c.domain.class > bytesClass && len(bytes.TrimSpace(f.text)) == 0 && (c.domain.class != namedClass || f.form != verbatim)
}

// observe checks a field, and learns from it.
func (c *column) observe(at place, f field) error {
	c.longest, c.binary = max(c.longest, len(f.text)), c.binary || f.form == binary
	if c.isNull(f) && c.domain == nil {
		if c.firstNull == nil {
			c.firstNull = c.sight(at, f)
		}
		return nil
	}
	if len(c.readings) > 0 && !c.isNull(f) {
		if err := c.tryReadings(at, f); err != nil || len(c.readings) > 0 {
			return err
		}
	}
	_, _, err := c.value(at, f)
	return err
}

func (c *column) tryReadings(at place, f field) error {
	var failure error
	fits := false
	c.readings = slices.DeleteFunc(c.readings, func(r *reading) bool {
		if err := r.read(f, c.domain); err != nil {
			failure, r.misread, c.ruledOut = err, c.sight(at, f), append(c.ruledOut, r)
			return true
		}
		if c.domain == nil {
			r.widen()
		} else if r.misfit == nil && !c.domain.holds(r.plain) {
			r.misfit = c.sight(at, f)
		}
		fits = fits || r.misfit == nil
		return false
	})
	switch {
	case len(c.readings) == 0 && c.domain == nil:
		if c.hasValue {
			c.spoiler = c.sight(at, f)
		}
		return nil
	case len(c.readings) == 0:
		return c.unreadable(at, f, failure)
	case !fits:
		return c.readings[0].misfit.because(c.domain.misfit())
	}
	c.hasValue = true
	c.noteDoubt(at, f)
	return nil
}

func (c *column) unreadable(at place, f field, failure error) error {
	for _, r := range c.ruledOut {
		if r.read(f, c.domain) == nil {
			return c.sight(at, f).because(fmt.Sprintf("is spelled unlike %s (%s): spell the column one way", r.misread.text, r.misread.at))
		}
	}
	return c.sight(at, f).because(failure.Error() + ": correct it, or name it in --null if it stands for NULL")
}

func (c *column) noteDoubt(at place, f field) {
	first, last := c.readings[0], c.readings[len(c.readings)-1]
	commas := at.file.delimiter == ';' || bytes.IndexByte(f.text, ',') >= 0
	c.hasCommas = c.hasCommas || commas
	switch {
	case c.doubt != nil || bytes.Equal(first.plain, last.plain):
	case first.class == dateClass || commas:
		c.doubt = c.sight(at, f)
	case c.faintDoubt == nil:
		c.faintDoubt = c.sight(at, f)
	}
	if first.shortYear && !first.given && c.shortYear == nil {
		c.shortYear = c.sight(at, f)
	}
}

func (c *column) hasDecimalCommas() bool {
	return len(c.readings) == 1 && c.readings[0].decimalMark == ',' && c.hasCommas
}

// settle chooses the reading, once every value is seen. Where two remain and differ, it does not guess.
func (c *column) settle(decimalCommasBeside bool) error {
	if len(c.readings) == 0 || c.domain == nil && !c.hasValue {
		return nil
	}
	r, doubt := c.readings[0], c.doubt
	if decimalCommasBeside {
		doubt = cmp.Or(doubt, c.faintDoubt)
	}
	switch undecided := len(c.readings) > 1 && doubt != nil; {
	case c.shortYear != nil:
		return c.shortYear.because("has a two-digit year: give --dates dmy, mdy or ymd (the years are then 1970 to 2069)")
	case undecided && r.class == dateClass:
		return doubt.because("could have the day or the month first, and no other value settles it: give --dates dmy or --dates mdy")
	case undecided:
		return doubt.because("could have a decimal mark or a thousands separator, and no other value settles it: give --decimal point or --decimal comma")
	case r.misfit != nil:
		return r.misfit.because(c.domain.misfit())
	case c.domain == nil && r.decimalMark == ',' && !r.given && !c.hasCommas: // such as 10.100.200.123
		return nil
	}
	c.reading = r
	return nil
}

// value returns a field's plain spelling under the settled reading, valid until the next call.
func (c *column) value(at place, f field) (plain []byte, null bool, err error) {
	plain, null = f.text, c.isNull(f)
	takesBytes := f.form == binary && (c.domain == nil || c.domain.class == bytesClass)
	switch {
	case null && c.notNull:
		return nil, true, c.sight(at, f).because("is no value, and the column needs one")
	case null:
		return nil, true, nil
	case c.reading != nil:
		if err := c.reading.read(f, c.domain); err != nil {
			return nil, false, c.sight(at, f).because(err)
		}
		plain = c.reading.plain
	case !takesBytes && !utf8.Valid(plain) && f.form == binary:
		return nil, false, c.sight(at, f).because("is bytes that are not UTF-8 text: they need a binary column, such as LONGBLOB")
	case !takesBytes && !utf8.Valid(plain):
		return nil, false, c.sight(at, f).because(errNoUTF8)
	}
	if c.domain != nil && !c.domain.holds(plain) {
		return nil, false, c.sight(at, f).because(c.domain.misfit())
	}
	return plain, false, nil
}
