package function

import (
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/internal/usage"
)

var regexpFunctions = map[string]definition{
	"regexp_like": withRegexp(2, 3, always(types.Boolean), func(f *frame, re *regexp.Regexp) any {
		return re.MatchString(f.text(0))
	}),
	"regexp_instr": withRegexp(2, 6, integer, func(f *frame, re *regexp.Regexp) any {
		s, side := f.text(0), f.intOr(4, 0)
		if side != 0 && side != 1 {
			return f.fail(value.Errorf(1210, "HY000", "Incorrect arguments to regexp_instr: return_option must be 1 or 0."))
		}
		for _, match := range f.matches(re, s, f.intOr(2, 1), max(f.intOr(3, 1), 1)) {
			return chars{s: s[:match[side]]}.count() + 1
		}
		return int64(0)
	}),
	"regexp_substr": withRegexp(2, 5, joined, func(f *frame, re *regexp.Regexp) any {
		s := f.text(0)
		for _, match := range f.matches(re, s, f.intOr(2, 1), max(f.intOr(3, 1), 1)) {
			return s[match[0]:match[1]]
		}
		return nil
	}),
	"regexp_replace": withRegexp(3, 6, grown, regexpReplace),
}

// withRegexp defines a function of text and a pattern, whose last possible argument is flags.
func withRegexp(least, most int, typ typer, fn func(*frame, *regexp.Regexp) any) definition {
	type compiled struct {
		pattern, flags string
		re             *regexp.Regexp
	}
	return definition{least, most, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
		var last atomic.Pointer[compiled]
		collation, _ := collationOf(ctx, args[:2]...)
		return define(least, most, typ, func(f *frame) any {
			pattern, flags := f.text(1), ""
			if len(f.args) == most {
				flags = f.text(most - 1)
			}
			c := last.Load()
			if c == nil || c.pattern != pattern || c.flags != flags {
				if !f.affords(patternWeight(pattern)) {
					return nil
				}
				re, err := compileRegexp(pattern, flags, ignoresCase(collation))
				if err != nil {
					return f.fail(err)
				}
				c = &compiled{pattern, flags, re}
				last.Store(c)
			}
			return fn(f, c.re)
		}).build(ctx, name, args)
	}}
}

// patternWeight is about the most memory that compiling takes. A class of Unicode is a long table.
func patternWeight(pattern string) int {
	return 256*len(pattern) + 32<<10*(strings.Count(pattern, `\`)+strings.Count(pattern, "[:"))
}

func compileRegexp(pattern, flags string, ignoreCase bool) (*regexp.Regexp, error) {
	if pattern == "" {
		return nil, value.Errorf(3685, "HY000", "Illegal argument to a regular expression.")
	}
	prefix := ""
	if ignoreCase {
		prefix = "(?i)"
	}
	for _, flag := range flags {
		setting, ok := map[rune]string{'c': "(?-i)", 'i': "(?i)", 'm': "(?m)", 'n': "(?s)", 'u': ""}[flag]
		if !ok {
			return nil, value.Errorf(1210, "HY000", "Incorrect arguments to a regular expression: the flags are c, i, m, n and u")
		}
		prefix += setting
	}
	re, err := regexp.Compile(prefix + widenClasses(pattern))
	if err != nil {
		return nil, value.Errorf(3688, "HY000", "%v; patterns have RE2's syntax, without back-references or look-around", err)
	}
	return re, nil
}

// unicodeClasses are those that cover all of Unicode in MySQL and only ASCII in Go.
var unicodeClasses = map[string]string{
	`\w`: `\pL\pM\p{Nd}\p{Pc}`, `\d`: `\p{Nd}`, `\s`: `\t\n\v\f\r\pZ`,
	"[:alpha:]": `\pL`, "[:alnum:]": `\pL\p{Nd}`, "[:upper:]": `\p{Lu}`, "[:lower:]": `\p{Ll}`,
}

var regexpToken = regexp.MustCompile(`(?s)\[:\w+:\]|\\.|\[\^?\]?|\]`)

func widenClasses(pattern string) string {
	inBrackets := false
	return regexpToken.ReplaceAllStringFunc(pattern, func(token string) string {
		lower := strings.ToLower(token)
		switch class := unicodeClasses[lower]; {
		case class == "" && token[0] != '\\' && !strings.HasPrefix(token, "[:"):
			inBrackets = token != "]"
		case class == "", inBrackets && token != lower:
		case inBrackets:
			return class
		case token != lower:
			return "[^" + class + "]"
		default:
			return "[" + class + "]"
		}
		return token
	})
}

// matches returns the submatch offsets of one occurrence from a position on, or of all if it is 0.
func (f *frame) matches(re *regexp.Regexp, s string, position, occurrence int64) [][]int {
	text := chars{s: s}
	if position < 1 || position > text.count()+1 {
		f.fail(value.Errorf(3686, "HY000", "Index out of bounds in regular expression search."))
	}
	start, limit := text.offset(position-1), int(occurrence)
	if occurrence == 0 {
		limit = -1
	}
	// A few more matches than the statement has memory for are enough to refuse.
	matchBytes := 64 + 16*re.NumSubexp()
	if limit < 0 || limit > usage.LargeValue {
		most := int(usage.From(f.ctx).Limit()/int64(matchBytes)) + usage.LargeValue
		limit = int(min(uint(limit), uint(most))) // -1 is the largest
	}
	all := re.FindAllStringSubmatchIndex(s[start:], limit)
	if !f.affords(len(all) * matchBytes) {
		return nil
	}
	for _, match := range all {
		for i := range match {
			if match[i] >= 0 {
				match[i] += start
			}
		}
	}
	return all[min(max(occurrence-1, 0), int64(len(all))):]
}

var replacementToken = regexp.MustCompile(`(?s)\\.|\$\d`)

func regexpReplace(f *frame, re *regexp.Regexp) any {
	s := f.text(0)
	template := replacementToken.ReplaceAllStringFunc(f.text(2), func(token string) string {
		if token[0] == '\\' {
			return strings.ReplaceAll(token[1:], "$", "$$")
		}
		if int(token[1]-'0') > re.NumSubexp() {
			f.fail(value.Errorf(3686, "HY000", "Index out of bounds in regular expression search."))
		}
		return "${" + token[1:] + "}"
	})
	var out []byte
	copied := 0
	for _, match := range f.matches(re, s, f.intOr(3, 1), max(f.intOr(4, 0), 0)) {
		if !f.fits(int64(len(out))) {
			return nil
		}
		out, copied = re.ExpandString(append(out, s[copied:match[0]]...), template, s, match), match[1]
	}
	return string(out) + s[copied:]
}
