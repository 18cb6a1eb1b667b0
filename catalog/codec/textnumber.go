package codec

import (
	"bytes"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	// maxIntegerDigits bounds leading zeros, so that a number's spellings can be listed.
	maxIntegerDigits = 20
	// maxSpelledOut is how many integers get a point for each of their spellings.
	maxSpelledOut = 2000
)

var (
	errNotInteger   = errors.New("the text is not an integer of at most 20 digits; declare the column DECIMAL or VARCHAR")
	errNotNumber    = errors.New("the text is not a number; declare the column VARCHAR")
	errNotBool      = errors.New("the text is not true, false, 1 or 0; declare the column VARCHAR")
	errNotCanonical = errors.New("the value is not spelled as the sampled ones are; map the table with CREATE TABLE and encoding=text")
)

func isDigit(b byte) bool { return b-'0' <= 9 }

func cutSign(raw []byte) (rest []byte, negative bool) {
	if len(raw) > 0 && (raw[0] == '-' || raw[0] == '+') {
		return raw[1:], raw[0] == '-'
	}
	return raw, false
}

func cutDigits(raw []byte) (digits, rest []byte) {
	n := 0
	for n < len(raw) && isDigit(raw[n]) {
		n++
	}
	return raw[:n], raw[n:]
}

// parseNumber reads a decimal number with an optional exponent, collecting its digits in room.
func parseNumber(room, raw []byte) (n number, ok bool) {
	const wildExponent = 1 << 40 // beyond the length of any cell
	raw, n.negative = cutSign(raw)
	whole, raw := cutDigits(raw)
	var fraction []byte
	if len(raw) > 0 && raw[0] == '.' {
		fraction, raw = cutDigits(raw[1:])
	}
	n.digits, n.exponent = append(append(room, whole...), fraction...), -len(fraction)
	if len(raw) > 0 && (raw[0] == 'e' || raw[0] == 'E') {
		unsigned, negative := cutSign(raw[1:])
		var power []byte
		if power, raw = cutDigits(unsigned); len(power) == 0 {
			return n, false
		}
		var exponent int64
		for _, digit := range power {
			exponent = min(10*exponent+int64(digit-'0'), wildExponent)
		}
		if negative {
			exponent = -exponent
		}
		n.exponent += int(exponent)
	}
	return n, len(n.digits) > 0 && len(raw) == 0
}

// textInteger is an integer in digits, with an optional sign and leading zeros unless it is canonical.
type textInteger struct {
	valid     WordRange
	zero      uint64 // the Word of 0
	canonical bool
	errRange  error
}

func newTextInteger(t Type, canonical bool) *textInteger {
	f := &textInteger{valid: t.words(), canonical: canonical, errRange: t.rangeError()}
	if t.Kind == Int {
		f.zero = signBit
	}
	return f
}

func (f *textInteger) decode(raw []byte, _ *[]byte) (Value, error) {
	digits, negative := cutSign(raw)
	if len(digits) == 0 || len(digits) > maxIntegerDigits {
		return Value{}, errNotInteger
	}
	var magnitude, overflow uint64
	for i, digit := range digits {
		switch {
		case !isDigit(digit):
			return Value{}, errNotInteger
		case i < maxIntegerDigits-1:
			magnitude = 10*magnitude + uint64(digit-'0')
		default:
			high, low := bits.Mul64(magnitude, 10)
			magnitude, overflow = bits.Add64(low, uint64(digit-'0'), 0)
			overflow |= high
		}
	}
	word, room := f.zero+magnitude, f.valid.High-f.zero
	if negative {
		word, room = f.zero-magnitude, f.zero-f.valid.Low
	}
	switch {
	case overflow != 0 || magnitude > room:
		return Value{}, f.errRange
	case f.canonical && (raw[0] == '+' || digits[0] == '0' && len(raw) > 1):
		return Value{}, errNotCanonical
	}
	return Value{Word: word}, nil
}

func (f *textInteger) append(dst []byte, v Value) ([]byte, error) { return f.spell(dst, v.Word), nil }

func (f *textInteger) spell(dst []byte, word uint64) []byte {
	if word < f.zero {
		return strconv.AppendUint(append(dst, '-'), f.zero-word, 10)
	}
	return strconv.AppendUint(dst, word-f.zero, 10)
}

func (f *textInteger) cover(values span.Set) (spans []span.Span) {
	words, ok := listWords(values, f.valid)
	if !ok {
		return everything()
	}
	spellOut := !f.canonical && len(words) <= maxSpelledOut
	for _, word := range words {
		if spelling := f.spell(nil, word); spellOut {
			spans = appendSpellings(spans, spelling)
		} else {
			spans = append(spans, span.Point(spelling))
		}
	}
	if !f.canonical && !spellOut {
		spans = append(spans, span.Prefix([]byte("0")), span.Prefix([]byte("+")), span.Prefix([]byte("-0")))
	}
	return spans
}

// appendSpellings adds a point for each way to write the integer whose canonical spelling is given.
func appendSpellings(spans []span.Span, canonical []byte) []span.Span {
	const zeros = "00000000000000000000"
	digits, negative := cutSign(canonical)
	signs := []string{"", "+"}
	switch {
	case negative:
		signs = []string{"-"}
	case digits[0] == '0':
		signs = []string{"", "+", "-"}
	}
	for _, sign := range signs {
		for padding := range maxIntegerDigits - len(digits) + 1 {
			spans = append(spans, pointOf([]byte(sign), []byte(zeros[:padding]), digits))
		}
	}
	return spans
}

// listWords returns each word of values, unless they are points too many or ranges too long to be worth it.
func listWords(values span.Set, limits WordRange) (words []uint64, ok bool) {
	const longestRange = 100
	for r := range wordsWithin(values, limits) {
		if r.High-r.Low >= longestRange || len(words) >= maxSpans {
			return nil, false
		}
		for i := range r.High - r.Low + 1 {
			words = append(words, r.Low+i)
		}
	}
	return words, true
}

func (f *textInteger) shape() shape { return shape{oneForm: f.canonical, spelled: true} }

// textFloat is a FLOAT or DOUBLE in digits. Its canonical spelling is Java's.
type textFloat struct {
	size      int
	canonical bool
	errRange  error
}

func (f textFloat) decode(raw []byte, _ *[]byte) (Value, error) {
	var room [digitRoom]byte
	n, ok := parseNumber(room[:0], raw)
	if !ok {
		return Value{}, errNotNumber
	}
	parsed, err := strconv.ParseFloat(string(raw), 8*f.size)
	switch {
	case err != nil || parsed == 0 && len(n.trimmed().digits) > 0:
		return Value{}, f.errRange
	case f.canonical && !bytes.Equal(raw, f.spell(room[:0], parsed)):
		return Value{}, errNotCanonical
	}
	return FloatValue(parsed), nil
}

func (f textFloat) spell(dst []byte, n float64) []byte {
	if n == 0 {
		return append(dst, "0.0"...)
	}
	format := byte('E')
	if size := math.Abs(n); size >= 1e-3 && size < 1e7 {
		format = 'f'
	}
	var room [digitRoom]byte
	mantissa, exponent, scientific := bytes.Cut(strconv.AppendFloat(room[:0], n, format, -1, 8*f.size), []byte("E"))
	if dst = append(dst, mantissa...); !slices.Contains(mantissa, '.') {
		dst = append(dst, ".0"...)
	}
	if !scientific {
		return dst
	}
	power, negative := cutSign(exponent)
	if dst = append(dst, 'E'); negative {
		dst = append(dst, '-')
	}
	return append(dst, bytes.TrimLeft(power, "0")...)
}

func (f textFloat) append(dst []byte, v Value) ([]byte, error) { return f.spell(dst, v.Float()), nil }

func (f textFloat) cover(values span.Set) (spans []span.Span) {
	words, ok := listWords(values, allWords)
	if !ok || !f.canonical {
		return everything()
	}
	for _, word := range words {
		spans = append(spans, span.Point(f.spell(nil, Value{Word: word}.Float())))
	}
	return spans
}

func (f textFloat) shape() shape { return shape{oneForm: f.canonical, spelled: true} }

var boolWords = [2]string{"false", "true"}

const lowerCaseBit = 0x20

// textBool is true or false; unless it is canonical, in any case, or 1 or 0.
type textBool struct{ canonical bool }

func (f textBool) decode(raw []byte, _ *[]byte) (Value, error) {
	for truth, word := range boolWords {
		if string(raw) == word {
			return IntValue(int64(truth)), nil
		}
		if len(raw) == 1 && int(raw[0]) == '0'+truth || equalsInAnyCase(raw, word) {
			if f.canonical {
				return Value{}, errNotCanonical
			}
			return IntValue(int64(truth)), nil
		}
	}
	return Value{}, errNotBool
}

// equalsInAnyCase is bytes.EqualFold without the letters outside ASCII that fold into it.
func equalsInAnyCase(raw []byte, word string) bool {
	return len(raw) == len(word) && bytes.EqualFold(raw, []byte(word))
}

func (textBool) append(dst []byte, v Value) ([]byte, error) {
	return append(dst, boolWords[v.Int()]...), nil
}

func (f textBool) cover(values span.Set) (spans []span.Span) {
	words, _ := listWords(values, intRange(0, 1))
	for _, word := range words {
		truth := Value{Word: word}.Int()
		lower := boolWords[truth]
		if f.canonical {
			spans = append(spans, span.Point([]byte(lower)))
			continue
		}
		spans = append(spans, span.Point([]byte{'0' + byte(truth)}))
		for capitals := range 1 << len(lower) {
			spelling := []byte(lower)
			for i := range spelling {
				spelling[i] -= byte(capitals>>i&1) * lowerCaseBit
			}
			spans = append(spans, span.Point(spelling))
		}
	}
	return spans
}

func (f textBool) shape() shape { return shape{oneForm: f.canonical, spelled: true} }
