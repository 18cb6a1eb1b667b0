package transfer

import (
	"bytes"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
)

// maxExponent is past that of any DOUBLE, and bounds how long a number is when written out.
const maxExponent = 400

var errNoNumber = errors.New("is not a number")

// readNumber appends the one plain spelling of a number, such as -1234.5, whose decimal mark is
// '.' or ','. The other mark, a space or an apostrophe may stand between groups of three digits.
func readNumber(out, text []byte, decimalMark byte) ([]byte, error) {
	start := len(out)
	if sign, size := utf8.DecodeRune(text); sign == '-' || sign == '−' {
		out, text = append(out, '-'), text[size:]
	} else if sign == '+' {
		text = text[size:]
	}
	digits := len(out)
	out, text = appendGrouped(out, text, decimalMark)
	whole := len(out) - digits
	out = append(out[:digits], bytes.TrimLeft(out[digits:], "0")...)
	if len(out) == digits {
		out = append(out, '0')
	}
	var fraction []byte
	if len(text) > 0 && text[0] == decimalMark {
		fraction, text = cutDigits(text[1:])
	}
	if whole+len(fraction) == 0 {
		return out, errNoNumber
	}
	if fraction = bytes.TrimRight(fraction, "0"); len(fraction) > 0 {
		out = append(append(out, '.'), fraction...)
	}
	if len(text) > 0 {
		return applyExponent(out, start, text)
	}
	if string(out[start:]) == "-0" {
		out = append(out[:start], '0')
	}
	return out, nil
}

func cutDigits(text []byte) (digits, rest []byte) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// appendGrouped appends the digits before the decimal mark, and returns what follows them.
func appendGrouped(out, text []byte, decimalMark byte) (_, rest []byte) {
	first, rest := cutDigits(text)
	out = append(out, first...)
	if len(rest) == 0 || rest[0] == decimalMark || len(first) == 0 || len(first) > 3 || first[0] == '0' {
		return out, rest
	}
	separator, size := utf8.DecodeRune(rest)
	if !bytes.ContainsRune([]byte(".,'’ \u00a0\u202f"), separator) {
		return out, rest
	}
	for prefix := rest[:size]; bytes.HasPrefix(rest, prefix); {
		group, after := cutDigits(rest[size:])
		if len(group) != 3 {
			break
		}
		out, rest = append(out, group...), after
	}
	return out, rest
}

// applyExponent writes out the number at out[start:] times an exponent such as "e-7".
func applyExponent(out []byte, start int, exponent []byte) ([]byte, error) {
	if exponent[0] != 'e' && exponent[0] != 'E' || len(out)-start > maxExponent {
		return out, errNoNumber
	}
	power, err := strconv.Atoi(string(exponent[1:]))
	if err != nil || power > maxExponent || power < -maxExponent {
		return out, errNoNumber
	}
	n, _, err := apd.NewFromString(string(out[start:]) + string(exponent))
	if err != nil {
		return out, errNoNumber
	}
	n.Reduce(n)
	return n.Append(out[:start], 'f'), nil
}

// measure counts a plain number's digits before and after the point.
func measure(number []byte) (whole, scale int) {
	before, after, _ := bytes.Cut(number, []byte("."))
	return len(bytes.TrimLeft(before, "-0")), len(after)
}

func significantDigits(number []byte) int {
	digits := bytes.Trim(number, "-0.")
	return len(digits) - bytes.Count(digits, []byte("."))
}

// fitsDouble reports whether a DOUBLE gives a plain number back unchanged.
func fitsDouble(number []byte) bool {
	if len(number) <= excelDigits {
		return true
	}
	n, err := strconv.ParseFloat(string(number), 64)
	return err == nil && strconv.FormatFloat(n, 'f', -1, 64) == string(number)
}

// looksLikeCode reports whether reading text as a number would drop something, as from 007 or +4930.
func looksLikeCode(text []byte) bool {
	text = bytes.TrimPrefix(text, []byte("-"))
	return len(text) > 1 && (text[0] == '+' || text[0] == '0' && text[1]-'0' <= 9)
}
