package syntax

import (
	"strconv"
	"strings"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Version is the MySQL that the dialect follows, and versionNumber is how a comment names it.
const Version, versionNumber = "8.0.33", 80033

type tokenKind int

const (
	word     tokenKind = iota // a keyword or a bare name
	quoted                    // a name in quotes
	variable                  // @name or @@name
	text                      // a string
	number
	symbol  // one byte of punctuation
	foreign // a comment that only MariaDB runs, or only a later MySQL
)

type token struct {
	kind  tokenKind
	start int
	text  string
}

func (t token) end() int { return t.start + len(t.text) }

// is reports whether the token is the given keyword or symbol.
func (t token) is(s string) bool {
	return len(t.text) == len(s) && strings.EqualFold(t.text, s)
}

// scanner cuts SQL into tokens as MySQL does. It leaves errors to the parser.
type scanner struct {
	sql        string
	pos        int
	limit      int // the end of the text, or of the executable comment that pos is in
	ansiQuotes bool
	noEscapes  bool
}

// next returns the next token, or false at the end.
func (s *scanner) next() (token, bool) {
	for s.skipBlank() {
	}
	if s.pos >= len(s.sql) {
		return token{start: len(s.sql)}, false
	}
	start := s.pos
	kind := s.skipToken()
	return token{kind, start, s.sql[start:s.pos]}, true
}

// skipBlank passes one space or comment, or an edge of an executable comment.
func (s *scanner) skipBlank() bool {
	rest := s.sql[s.pos:s.limit]
	switch {
	case rest == "":
		if s.limit == len(s.sql) {
			return false
		}
		s.pos, s.limit = s.limit+len("*/"), len(s.sql)
	case rest[0] <= ' ' && rest[0] != 0:
		s.pos++
	case rest[0] == '#', strings.HasPrefix(rest, "--") && (len(rest) == 2 || rest[2] <= ' '):
		s.skipPast("\n")
	case isForeign(rest):
		return false
	case strings.HasPrefix(rest, "/*!") && strings.Contains(rest[3:], "*/"):
		s.pos += len("/*!")
		s.limit = s.pos + strings.Index(rest[3:], "*/")
		s.skipWhile(isDigit)
	case strings.HasPrefix(rest, "/*"):
		s.pos += len("/*")
		s.skipPast("*/")
	default:
		return false
	}
	return true
}

func isForeign(text string) bool {
	if text[0] != '/' {
		return false
	}
	digits, executable := strings.CutPrefix(text, "/*!")
	version, _ := strconv.Atoi(digits[:value.SkipDigits(digits[:min(len(digits), len("999999"))], 0)])
	return executable && version > versionNumber || strings.HasPrefix(text, "/*M!")
}

func (s *scanner) skipToken() tokenKind {
	c := s.sql[s.pos]
	s.pos++
	switch {
	case c == '`', c == '"' && s.ansiQuotes:
		s.skipQuoted(c, false)
		return quoted
	case c == '\'', c == '"':
		s.skipQuoted(c, !s.noEscapes)
		return text
	case c == '@' && strings.HasPrefix(s.sql[s.pos:s.limit], "@"):
		s.pos++
		s.skipWhile(func(c byte) bool { return isNamePart(c) || strings.IndexByte(".`'\"", c) >= 0 })
		return variable
	case c == '@':
		s.skipWhile(isNamePart)
		return variable
	case isForeign(s.sql[s.pos-1 : s.limit]):
		s.skipPast("*/")
		return foreign
	case isDigit(c):
		s.skipWhile(func(c byte) bool { return isNamePart(c) || c == '.' })
		return number
	case isNamePart(c):
		s.skipWhile(isNamePart)
		return word
	}
	return symbol
}

func (s *scanner) skipQuoted(quote byte, escapes bool) {
	for s.pos < s.limit {
		c := s.sql[s.pos]
		s.pos++
		if c == '\\' && escapes || c == quote && s.pos < s.limit && s.sql[s.pos] == quote {
			s.pos = min(s.pos+1, s.limit)
		} else if c == quote {
			return
		}
	}
}

func (s *scanner) skipWhile(wanted func(byte) bool) {
	for s.pos < s.limit && wanted(s.sql[s.pos]) {
		s.pos++
	}
}

func (s *scanner) skipPast(end string) {
	if i := strings.Index(s.sql[s.pos:s.limit], end); i >= 0 {
		s.pos += i + len(end)
	} else {
		s.pos = s.limit
	}
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNamePart(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '$' || c >= 0x80
}
