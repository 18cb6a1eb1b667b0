package shell

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxStatementBytes is the most that a gateway accepts.
const maxStatementBytes = 64 << 20

var errTooLong = errors.New("a statement is longer than 64 MiB: split it, or look for an unclosed quote")

// countedVerbs open the statements that report affected rows.
var countedVerbs = []string{"INSERT", "REPLACE", "UPDATE", "DELETE", "LOAD", "CREATE"}

// Statement is one statement of a script, without its semicolon and the comments before it.
type Statement struct {
	Text string
	Verb string // the first word, in capitals
}

// ReportsCount tells Exec from Query. The driver gives either the count of affected rows or rows,
// so the choice comes before the statement is sent.
func (s Statement) ReportsCount() bool { return slices.Contains(countedVerbs, s.Verb) }

// Split returns the statements of a script that is held in memory.
func Split(script string) (statements []Statement, err error) {
	input := bufio.NewReader(strings.NewReader(script))
	for {
		next, err := readStatement(input)
		if errors.Is(err, io.EOF) {
			return statements, nil
		} else if err != nil {
			return nil, err
		}
		statements = append(statements, next)
	}
}

// splitter finds the semicolon that is outside quotes and comments.
type splitter struct {
	input *bufio.Reader
	text  []byte
	start int // where the first thing that is no comment or space begins, or -1
	err   error
}

// readStatement returns the next statement that is not empty, then io.EOF.
func readStatement(input *bufio.Reader) (Statement, error) {
	s := splitter{input: input, start: -1}
	for s.take() {
		if s.text[len(s.text)-1] != ';' {
			s.finishToken()
		} else if s.text = s.text[:len(s.text)-1]; s.start >= 0 {
			break
		}
	}
	if s.err != nil && (s.start < 0 || !errors.Is(s.err, io.EOF)) {
		return Statement{}, s.err
	}
	text := string(s.text[s.start:])
	verb := text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
	return Statement{Text: text, Verb: strings.ToUpper(verb)}, nil
}

func (s *splitter) take() bool {
	if s.err == nil && len(s.text) > maxStatementBytes {
		s.err = errTooLong
	}
	if s.err != nil {
		return false
	}
	var b byte
	if b, s.err = s.input.ReadByte(); s.err == nil {
		s.text = append(s.text, b)
	}
	return s.err == nil
}

// finishToken reads the rest of the quotation or comment that the last byte opened, if any.
func (s *splitter) finishToken() {
	at := len(s.text) - 1
	significant := true
	switch b := s.text[at]; {
	case b == '\'' || b == '"' || b == '`':
		s.takeQuoted(b)
	case b == '#' || b == '-' && s.opensDashComment():
		s.takeThrough("\n")
		significant = false
	case b == '/' && s.follows("*"):
		executable := s.follows("*!")
		s.take()
		// An unclosed comment is sent too, so that the gateway refuses it.
		significant = !s.takeThrough("*/") || executable
	default:
		significant = b > ' '
	}
	if significant && s.start < 0 {
		s.start = at
	}
}

func (s *splitter) follows(text string) bool {
	next, _ := s.input.Peek(len(text))
	return string(next) == text
}

func (s *splitter) opensDashComment() bool {
	next, _ := s.input.Peek(2)
	return len(next) > 0 && next[0] == '-' && (len(next) == 1 || next[1] <= ' ')
}

func (s *splitter) takeThrough(end string) bool {
	for from := len(s.text); s.take(); {
		if bytes.HasSuffix(s.text[from:], []byte(end)) {
			return true
		}
	}
	return false
}

func (s *splitter) takeQuoted(quote byte) {
	for s.take() && s.text[len(s.text)-1] != quote {
		if s.text[len(s.text)-1] == '\\' && quote != '`' {
			s.take()
		}
	}
}
