package transfer

import (
	"bytes"
	"encoding/hex"
	"unicode"
	"unicode/utf8"
)

// Files hold only text, so two marks stand for what is none: \N for NULL, and \x with hexadecimal
// digits for bytes. Text that looks like a mark gets one more backslash.
const (
	nullMark  = `\N`
	bytesMark = `\x`
)

// looksLikeMark reports whether text is a mark, perhaps after more backslashes.
func looksLikeMark(text []byte) bool {
	if len(text) < 2 || text[0] != '\\' {
		return false
	}
	rest := bytes.TrimLeft(text, `\`)
	digits, isBytes := bytes.CutPrefix(rest, []byte("x"))
	return string(rest) == "N" || isBytes && len(digits) > 0 && len(digits)%2 == 0 && len(bytes.Trim(digits, "0123456789abcdefABCDEF")) == 0
}

// mark spells a value that is not NULL. Bytes that read as text are written as that text.
func mark(value []byte, kind Kind) []byte {
	switch {
	case kind == Binary && (!utf8.Valid(value) || bytes.ContainsFunc(value, isHidden)):
		return markBytes(value)
	case looksLikeMark(value):
		return append([]byte{'\\'}, value...)
	}
	return value
}

func markBytes(value []byte) []byte { return hex.AppendEncode([]byte(bytesMark), value) }

func isHidden(r rune) bool { return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r' }

// unmark undoes mark.
func (f *field) unmark() {
	switch {
	case !looksLikeMark(f.text):
	case f.text[1] == '\\':
		f.text, f.form = f.text[1:], verbatim
	case f.text[1] == 'N':
		*f = field{form: absent}
	default:
		f.text, _ = hex.AppendDecode(nil, f.text[len(bytesMark):])
		f.form = binary
	}
}

// needsGuard reports whether a spreadsheet could run text as a formula, or text would be taken
// for such text with its guard, a leading apostrophe.
func needsGuard(text []byte) bool {
	for _, b := range text {
		if b != '\'' && b != ' ' {
			return b == '=' || b == '+' || b == '-' || b == '@' || b == '\t' || b == '\r' || b == '\n'
		}
	}
	return false
}

func (f *field) unguard() {
	if len(f.text) > 1 && f.text[0] == '\'' && needsGuard(f.text[1:]) {
		f.text, f.form = f.text[1:], verbatim
	}
}
