package codec

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"unicode/utf8"
)

const (
	maxDecimalDigits = 65
	maxTimeScale     = 6

	second     = 1_000_000
	day        = 86_400 * second
	firstDate  = -62_135_596_800 * second // 0001-01-01
	lastDate   = 253_402_300_800*second - 1
	longestDay = (838*3600 + 59*60 + 59) * second // MySQL's largest TIME
)

var (
	integerNames = map[int]string{1: "TINYINT", 2: "SMALLINT", 3: "MEDIUMINT", 4: "INT", 8: "BIGINT"}
	floatNames   = map[int]string{4: "FLOAT", 8: "DOUBLE"}

	errNotUTF8   = errors.New("the bytes are not UTF-8 text; declare the column VARBINARY")
	errNotFinite = errors.New("NaN and the infinities have no SQL value; declare the column VARBINARY to see the bytes")
)

var powersOfTen = func() (powers [maxWordDigits + 1]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 10 * powers[i-1]
	}
	return powers
}()

func (t Type) isTemporal() bool { return t.Kind == Date || t.Kind == Datetime || t.Kind == Time }

func (t Type) validate() error {
	var ok bool
	switch t.Kind {
	case Int, Uint:
		ok = integerNames[t.Size] != ""
	case Float:
		ok = floatNames[t.Size] != ""
	case Bool, Date:
		ok = true
	case Decimal:
		ok = t.Precision > 0 && t.Precision <= maxDecimalDigits && t.Scale >= 0 && t.Scale <= t.Precision
	case Datetime, Time:
		ok = t.Scale >= 0 && t.Scale <= maxTimeScale
	case Text, Binary:
		ok = t.Length > 0 || t.Length == 0 && !t.Fixed
	}
	if !ok {
		return fmt.Errorf("%s cannot be stored; check its length, precision and scale", t.name())
	}
	return nil
}

// name spells t for messages.
func (t Type) name() string {
	switch t.Kind {
	case Int:
		return integerNames[t.Size]
	case Uint:
		return integerNames[t.Size] + " UNSIGNED"
	case Bool:
		return "BOOLEAN"
	case Float:
		return floatNames[t.Size]
	case Decimal:
		return fmt.Sprintf("DECIMAL(%d,%d)", t.Precision, t.Scale)
	case Date:
		return "DATE"
	case Datetime:
		return fmt.Sprintf("DATETIME(%d)", t.Scale)
	case Time:
		return fmt.Sprintf("TIME(%d)", t.Scale)
	case Text:
		return t.stringName("CHAR", "TEXT")
	case Binary:
		return t.stringName("BINARY", "BLOB")
	}
	return "an unknown type"
}

func (t Type) stringName(fixed, unlimited string) string {
	switch {
	case t.Fixed:
		return fmt.Sprintf("%s(%d)", fixed, t.Length)
	case t.Length == 0:
		return unlimited
	}
	return fmt.Sprintf("VAR%s(%d)", fixed, t.Length)
}

// words returns the smallest and largest Word of an integer, date or time.
func (t Type) words() WordRange {
	switch t.Kind {
	case Uint:
		return WordRange{0, math.MaxUint64 >> (64 - 8*t.Size)}
	case Int:
		most := int64(math.MaxInt64) >> (64 - 8*t.Size)
		return intRange(-most-1, most)
	case Bool:
		return intRange(0, 1)
	case Time:
		return intRange(-longestDay, longestDay)
	case Date, Datetime:
		return intRange(firstDate, lastDate)
	}
	return allWords
}

// step returns the microseconds between neighbouring values of a date or time.
func (t Type) step() int64 {
	if t.Kind == Date {
		return day
	}
	return powersOfTen[maxTimeScale-t.Scale]
}

func (t Type) rangeError() error {
	switch {
	case t.Kind == Time:
		return errors.New("the time is outside -838:59:59 to 838:59:59; check the column's format=")
	case t.isTemporal():
		return errors.New("the date is outside the years 0001 to 9999; check the column's format= (seconds, millis or micros)")
	case t.Kind == Text || t.Kind == Binary:
		return fmt.Errorf("the value is too long for %s; declare a greater length", t.name())
	}
	return fmt.Errorf("the number is out of range for %s; declare a wider type", t.name())
}

// checker tells whether a value belongs to a type. Its errors are made once, so that failing is cheap.
type checker struct {
	typ      Type
	words    WordRange
	step     int64
	errRange error
	errStep  [2]error // for a value of whole milliseconds, and for a finer one
}

func newChecker(t Type) checker {
	c := checker{typ: t, words: t.words(), errRange: t.rangeError()}
	if !t.isTemporal() {
		return c
	}
	c.step = t.step()
	finer, fault := Type{Kind: t.Kind}, "the time has more fraction digits than "+t.name()+" holds"
	if t.Kind == Date {
		finer.Kind, fault = Datetime, "the time is not midnight UTC, so it is no DATE"
	}
	for i := range c.errStep {
		finer.Scale = 3 * (i + 1)
		c.errStep[i] = fmt.Errorf("%s; declare the column %s", fault, finer.name())
	}
	return c
}

func (c *checker) value(v Value) error {
	switch c.typ.Kind {
	case Text, Binary:
		return c.bytes(c.typ.unpadded(v.Bytes))
	case Date, Datetime, Time:
		return c.micros(v.Int())
	case Float:
		f := v.Float()
		if !isFinite(f) {
			return errNotFinite
		}
		if c.typ.Size == 4 && float64(float32(f)) != f {
			return errors.New("the number does not fit a FLOAT exactly; declare the column DOUBLE")
		}
	case Decimal:
		if c.typ.Unscaled(new(big.Int), v).CmpAbs(bigPowerOfTen(c.typ.Precision)) >= 0 {
			return c.errRange
		}
	default:
		if !c.words.holds(v.Word) {
			return c.errRange
		}
	}
	return nil
}

func (c *checker) micros(micros int64) error {
	switch {
	case !c.words.holds(IntValue(micros).Word):
		return c.errRange
	case c.step == 1 || micros%c.step == 0:
		return nil
	case micros%1000 == 0:
		return c.errStep[0]
	}
	return c.errStep[1]
}

func (c *checker) bytes(raw []byte) error {
	isText := c.typ.Kind == Text
	if isText && !utf8.Valid(raw) {
		return errNotUTF8
	}
	if most := c.typ.Length; most > 0 && len(raw) > most && (!isText || countRunes(raw) > most) {
		return c.errRange
	}
	return nil
}

// countRunes counts the characters of valid UTF-8. Unlike utf8.RuneCount it never copies them.
func countRunes(text []byte) (count int) {
	for _, b := range text {
		if utf8.RuneStart(b) {
			count++
		}
	}
	return count
}

func isFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }
