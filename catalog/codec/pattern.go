package codec

import (
	"fmt"
	"slices"
	"strings"
)

// field is one part of a date or time, from the most significant down.
type field uint8

const (
	yearField field = iota
	monthField
	dayField
	hourField
	minuteField
	secondField
	microField
	halfDayField // 0 before noon and 1 from then on
	literalField
)

// fields holds the number in each field.
type fields [literalField]int

// token is one % code of a pattern, or one byte of the text between them.
type token struct {
	field field
	code  byte // the letter after the %, or the literal byte
	width int
	names []string // the field as words, the first of which stands for first
	first int
}

var (
	monthNames   = strings.Fields("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
	patternCodes = map[byte]token{
		'Y': {field: yearField, width: 4},
		'y': {field: yearField, width: 2},
		'm': {field: monthField, width: 2},
		'b': {field: monthField, width: 3, names: monthNames, first: 1},
		'd': {field: dayField, width: 2},
		'H': {field: hourField, width: 2},
		'h': {field: hourField, width: 2},
		'p': {field: halfDayField, width: 2, names: []string{"AM", "PM"}},
		'i': {field: minuteField, width: 2},
		's': {field: secondField, width: 2},
		'f': {field: microField, width: maxTimeScale},
		'%': {field: literalField, width: 1},
	}
	patternSynonyms = strings.NewReplacer("%%", "%%", "%T", "%H:%i:%s", "%r", "%h:%i:%s %p", "%S", "%s", "%I", "%h")
)

// pattern is a date or time as text of a fixed width.
type pattern struct {
	tokens []token
	width  int
	sorted bool // the text sorts as the times do
}

// parsePattern reads MySQL's % codes. %f is as many digits as t's scale, or six if that is 0.
func parsePattern(t Type, format string) (pattern, error) {
	var p pattern
	for rest := patternSynonyms.Replace(format); rest != ""; rest = rest[1:] {
		tok := token{field: literalField, width: 1}
		if rest[0] == '%' {
			if rest = rest[1:]; rest == "" || patternCodes[rest[0]].width == 0 {
				return p, fmt.Errorf("format=%s has an unknown code, or one of no fixed width; use %%Y %%y %%m %%b %%d %%H %%h %%p %%i %%s %%f %%T %%r or %%%%", format)
			}
			tok = patternCodes[rest[0]]
		}
		if tok.code = rest[0]; tok.field == microField && t.Scale > 0 && t.Kind != Date {
			tok.width = t.Scale
		}
		p.tokens, p.width = append(p.tokens, tok), p.width+tok.width
	}
	if cure := p.analyse(t); cure != "" {
		return p, fmt.Errorf("format=%s does not spell a %s; %s", format, t.name(), cure)
	}
	return p, nil
}

// analyse sets p.sorted, and returns the cure if the fields do not make a value of t.
func (p *pattern) analyse(t Type) (cure string) {
	var order []field
	var codes string
	for _, tok := range p.tokens {
		if tok.field != literalField {
			codes += string(tok.code)
		}
		if tok.field < halfDayField {
			order = append(order, tok.field)
		}
	}
	p.sorted = slices.IsSorted(order) && !strings.ContainsAny(codes, "ybh")
	first, cure := yearField, "give each field once, from the year down, with none left out between"
	if t.Kind == Time {
		first, cure = hourField, "give each field once, from the hour down, with none left out between"
	}
	slices.Sort(order)
	for i, f := range order {
		if f != first+field(i) {
			return cure
		}
	}
	switch {
	case len(order) == 0:
		return cure
	case strings.Count(codes, "h") != strings.Count(codes, "p"):
		return "%h and %p go together"
	}
	return ""
}

// read parses the first p.width bytes of raw.
func (p *pattern) read(raw []byte, into *fields) bool {
	twelveHours := false
	for i := range p.tokens {
		tok := &p.tokens[i]
		text := raw[:tok.width]
		raw = raw[tok.width:]
		if tok.field == literalField {
			if text[0] != tok.code {
				return false
			}
			continue
		}
		n, ok := tok.read(text)
		if !ok {
			return false
		}
		into[tok.field], twelveHours = n, twelveHours || tok.code == 'h'
	}
	if twelveHours {
		into[hourField] += 12 * into[halfDayField]
	}
	return true
}

func (tok *token) read(text []byte) (n int, ok bool) {
	if tok.names != nil {
		i := slices.IndexFunc(tok.names, func(name string) bool { return name == string(text) })
		return tok.first + i, i >= 0
	}
	n, ok = readDigits(text)
	switch tok.code {
	case 'y': // 1970 to 2069, as in MySQL
		n = 1970 + (n+30)%100
	case 'h':
		n, ok = n%12, ok && n >= 1 && n <= 12
	case 'f':
		n *= int(powersOfTen[maxTimeScale-tok.width])
	}
	return n, ok
}

func readDigits(text []byte) (n int, ok bool) {
	for _, digit := range text {
		if !isDigit(digit) {
			return 0, false
		}
		n = 10*n + int(digit-'0')
	}
	return n, true
}

// append drops whatever the pattern has no place for.
func (p *pattern) append(dst []byte, from fields) []byte {
	for _, tok := range p.tokens {
		if tok.field == literalField {
			dst = append(dst, tok.code)
			continue
		}
		n := from[tok.field]
		switch tok.code {
		case 'b', 'p':
			dst = append(dst, tok.names[n-tok.first]...)
			continue
		case 'h':
			n = (n+11)%12 + 1
		case 'f':
			n /= int(powersOfTen[maxTimeScale-tok.width])
		}
		dst = appendDigits(dst, n, tok.width)
	}
	return dst
}

// appendDigits appends the last width digits of n.
func appendDigits(dst []byte, n, width int) []byte {
	for i := width - 1; i >= 0; i-- {
		dst = append(dst, '0'+byte(int64(n)/powersOfTen[i]%10))
	}
	return dst
}
