package syntax

import "strings"

// Weight estimates the most bytes that parsing and planning any one statement of a text takes.
func Weight(query string) int {
	const short, perByte, perToken = 1 << 10, 4, 350
	if len(query) < short {
		return 0
	}
	s := scanner{sql: query, limit: len(query)}
	tokens, most := 0, 0
	for t, ok := s.next(); ok; t, ok = s.next() {
		if tokens++; t.is(";") {
			tokens = 0
		}
		most = max(most, tokens)
	}
	return perByte*len(query) + perToken*most
}

// Redact returns the start of a statement with ? for each literal and without comments, fit for a log.
// It stops where a password may follow, or where the end of a string depends on the session's mode.
func Redact(query string) string {
	const longest = 1000
	var out strings.Builder
	s := scanner{sql: query, limit: len(query)}
	end := 0
	for t, ok := s.next(); ok; t, ok = s.next() {
		if t.start > end && out.Len() > 0 {
			out.WriteByte(' ')
		}
		if end = t.end(); t.kind == text || t.kind == number || t.kind == foreign {
			out.WriteByte('?')
		} else {
			out.WriteString(t.text[:min(len(t.text), longest)])
		}
		unsure := t.kind == text && strings.Contains(t.text, `\`+t.text[:1])
		if unsure || t.is("identified") || t.is("password") || out.Len() > longest {
			out.WriteString(" ...")
			break
		}
	}
	return strings.ToValidUTF8(out.String(), "?")
}
