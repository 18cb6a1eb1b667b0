package transfer

import (
	"bytes"
	"errors"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/text/width"
)

var errLossy = errors.New("would lose something")

// reading is one way to read a column, such as numbers with a decimal comma, and what came of it.
type reading struct {
	class       class
	decimalMark byte
	order       string
	given       bool // by a flag

	plain     []byte // of the last value
	shortYear bool   // in the last value

	misread *sighting // the first value that cannot be read so, which rules the reading out
	misfit  *sighting // the first that the column's type does not hold

	whole, scale                     int
	hasClock, pastBigint, pastDouble bool
}

// readingsFor returns the ways to read these classes that the flags leave open, the usual one first.
func readingsFor(s Spelling, classes ...class) (readings []*reading) {
	for _, class := range classes {
		switch {
		case class == numberClass && s.Decimal == "":
			readings = append(readings, &reading{class: class, decimalMark: '.'}, &reading{class: class, decimalMark: ','})
		case class == numberClass:
			readings = append(readings, &reading{class: class, decimalMark: map[string]byte{"point": '.', "comma": ','}[s.Decimal], given: true})
		case class == dateClass && s.Dates == "":
			readings = append(readings, &reading{class: class, order: "dmy"}, &reading{class: class, order: "mdy"})
		case class == dateClass:
			readings = append(readings, &reading{class: class, order: s.Dates, given: true})
		}
	}
	return readings
}

// read sets plain. With no domain the type is yet to be chosen, and only what loses nothing is read.
func (r *reading) read(f field, d *domain) (err error) {
	text := bytes.TrimSpace(f.text)
	if d != nil && len(text) > 0 && text[len(text)-1]-'0' > 9 {
		text = respell(text)
	}
	switch {
	case d == nil && (f.form == verbatim || f.form == binary):
		return errLossy
	case r.class == dateClass && f.form == computed && len(text) != len("20060102"):
		return errors.New("is a number: format the cell as a date")
	case r.class == dateClass:
		found, err := readDate(text, r.order)
		if err == nil && d == nil && (found.shifted || len(text) == len("20060102") && !bytes.ContainsAny(text, "-/. ")) {
			return errLossy
		}
		r.plain, r.shortYear = appendDate(r.plain[:0], found.Time), found.shortYear
		return err
	case f.form == computed:
		r.plain, err = readNumber(r.plain[:0], text, '.')
	case d == nil && looksLikeCode(text):
		return errLossy
	case d != nil && d.boolean && len(text) > 1 && text[0] > '9':
		truth, err := strconv.ParseBool(string(text))
		if r.plain = append(r.plain[:0], '0'); err != nil {
			return errors.New("is not true, false or a number")
		} else if truth {
			r.plain[0] = '1'
		}
	default:
		r.plain, err = readNumber(r.plain[:0], text, r.decimalMark)
	}
	return err
}

var accountantsMinus = regexp.MustCompile(`^(?:\(([\d.].*)\)|([\d.].*)-)$`)

// respell turns full-width digits, (5) and 5- into the usual forms. They are sure to be numbers
// only in a column that is known to hold numbers.
func respell(text []byte) []byte {
	return accountantsMinus.ReplaceAll(width.Fold.Bytes(text), []byte("-$1$2"))
}

// widen makes room for the last value in the type that will be chosen.
func (r *reading) widen() {
	if r.class == dateClass {
		r.hasClock = r.hasClock || len(r.plain) > len(time.DateOnly)
		r.scale = max(r.scale, fractionDigits(r.plain))
		return
	}
	whole, scale := measure(r.plain)
	r.whole, r.scale = max(r.whole, whole), max(r.scale, scale)
	r.pastBigint = r.pastBigint || whole > bigintDigits && !integerTest(64, false)(r.plain)
	r.pastDouble = r.pastDouble || !fitsDouble(r.plain)
}
