package syntax

import (
	"errors"
	"strings"
)

var errPasswordSyntax = errors.New("syntax error in a statement that may hold a password, so it is not quoted here; " +
	"the forms are CREATE USER u IDENTIFIED BY '..', ALTER USER u IDENTIFIED BY '..' and SET PASSWORD [FOR u] = '..'")

// secretFrom returns where a statement's passwords may begin, or -1.
func secretFrom(query string) int {
	s := scanner{sql: query, limit: len(query)}
	first, _ := s.next()
	if !first.is("create") && !first.is("alter") && !first.is("set") && !first.is("grant") && !first.is("prepare") {
		return -1
	}
	for i := 0; ; i++ {
		t, ok := s.next()
		switch {
		case !ok || t.is(";") || t.is("table") || t.is("view"):
			return -1
		case t.is("identified"), i == 0 && t.is("password"):
			return t.end()
		case t.kind == text && (first.is("prepare") || first.is("set")) && mentionsPassword(t.text):
			return t.start
		}
	}
}

func mentionsPassword(quoted string) bool {
	words := strings.Join(strings.Fields(strings.ToLower(quoted)), " ")
	return strings.Contains(words, "identified by") || strings.Contains(words, "identified with") || strings.Contains(words, "set password")
}

// withoutPasswords returns a statement's text as the process list and the log may show it.
func withoutPasswords(query string) string {
	if start := secretFrom(query); start >= 0 {
		return strings.TrimSpace(query[:start]) + " <secret>"
	}
	return query
}

// accountWord spells SET PASSWORD as ALTER USER, and the current user there as an empty name.
// It returns the last token that it has dealt with, if any.
func (r *respeller) accountWord(t token) (token, bool) {
	switch {
	case t == r.first && t.is("set") && r.peek().is("password"):
		r.set(t, "ALTER")
		t, _ = r.next()
		if r.setsPassword = true; r.peek().is("for") {
			return r.join(t, "USER "), true
		}
		r.set(t, "USER ''")
		return t, true
	case t.is("definer") && r.first.is("create") && r.peek().is("="):
		ahead := r.scanner
		ahead.next()
		if name, _ := ahead.next(); name.is("current_user") { // which it is anyway
			r.scanner = ahead
			return r.withParentheses(t.start, name, " "), true
		}
	case (r.setsPassword || r.first.is("alter") && r.previous.is("user")) && (t.is("current_user") || t.is("user") && r.peek().is("(")):
		return r.withParentheses(t.start, t, "''"), true
	}
	return t, false
}

// withParentheses respells the text from start to a function's name, and the empty parentheses that may follow.
func (r *respeller) withParentheses(start int, last token, spelling string) token {
	for r.peek().is("(") || r.peek().is(")") {
		last, _ = r.next()
	}
	r.replace(start, last.end(), spelling)
	return last
}
