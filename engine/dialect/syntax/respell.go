package syntax

import "strings"

// respeller turns the tokens of a statement into ones that the stock parser reads as MySQL does.
type respeller struct {
	scanner
	draft
	previous token
}

// run respells up to the end of the text, or of its first statement, and returns where that is.
func (r *respeller) run(firstOnly bool) (end int, err error) {
	var first token
	for count := 0; count <= maxTokens; {
		t, ok := r.next()
		if !ok || firstOnly && t.is(";") && r.limit == len(r.sql) {
			return t.end(), nil
		}
		if first.text == "" {
			first = t
		}
		if t.is("begin") && first.is("create") {
			firstOnly = false // a body of statements: only the parser can find its end
		}
		if mayNest(r.previous, t) {
			count++
		}
		r.respell(t)
		r.previous = t
	}
	return 0, errTooComplex
}

func (r *respeller) respell(t token) {
	switch t.kind {
	case text:
		r.set(t, keepBackslashes(t.text, r.noEscapes))
	case foreign:
		r.set(t, " ")
	case word:
		if strings.ContainsFunc(t.text, func(c rune) bool { return c == '$' || c >= 0x80 }) {
			r.set(t, "`"+t.text+"`")
		}
	case symbol:
		// To the stock parser, 1--1 and 1//1 end in comments.
		if (t.is("-") || t.is("/")) && strings.HasPrefix(r.sql[t.end():], t.text) {
			r.set(t, t.text+" ")
		}
	}
}

func (r *respeller) set(t token, spelling string) {
	if spelling != t.text {
		r.replace(t.start, t.end(), spelling)
	}
}
