package syntax

import (
	"fmt"
	"strings"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// respeller turns the tokens of a statement into ones that the stock parser reads as MySQL does.
type respeller struct {
	scanner
	draft
	quoteKeywords   bool // take the words that only the stock parser reserves for names
	inComment       bool // a string here is the COMMENT of a table or column
	setsPassword    bool // this is SET PASSWORD
	packRows        bool
	packer          packer
	first, previous token
	open            []bracket
	adapt           func(node any) any
}

// bracket is something that is open, and what to write when it closes.
type bracket struct {
	closer string // the token that ends it; none for an assignment, which ends with its expression
	write  string
}

// run respells up to the end of the text, or of its first statement, and returns where that is.
func (r *respeller) run(firstOnly bool) (end int, err error) {
	for count := 0; count <= maxTokens; {
		t, ok := r.next()
		r.endAssignments(t)
		if !ok || firstOnly && t.is(";") && r.limit == len(r.sql) {
			return t.end(), nil
		}
		if r.first.text == "" {
			r.first = t
		}
		if t.is("begin") && r.first.is("create") {
			firstOnly = false // a body of statements: only the parser can find its end
		}
		if mayNest(r.previous, t) {
			count++
		}
		r.previous = r.respell(t)
		r.inComment = (r.first.is("create") || r.first.is("alter")) && t.is("comment") || r.inComment && t.is("=")
	}
	return 0, ErrTooComplex
}

func (r *respeller) peek() token {
	ahead := r.scanner
	t, _ := ahead.next()
	return t
}

// respell handles a token and any that belong with it, and returns the last of them.
func (r *respeller) respell(t token) token {
	if last := len(r.open) - 1; last >= 0 && t.is(r.open[last].closer) {
		if r.open[last].write != "" {
			r.set(t, r.open[last].write)
		}
		r.open = r.open[:last]
		return t
	}
	if last, done := r.pack(t); done {
		return last
	}
	switch t.kind {
	case text:
		r.set(t, keepBackslashes(t.text, r.noEscapes, r.inComment))
	case foreign:
		r.set(t, " ")
	case variable:
		return r.assignment(t)
	case word:
		if last, done := r.accountWord(t); done {
			return last
		}
		return r.word(t)
	case symbol:
		switch {
		case r.setsPassword && t.is("="):
			r.set(t, " IDENTIFIED BY ")
		case t.is("("):
			r.open = append(r.open, bracket{closer: ")"})
		case t.is("{"):
			return r.escape(t)
		case (t.is("-") || t.is("/")) && strings.HasPrefix(r.sql[t.end():], t.text):
			r.set(t, t.text+" ") // to the stock parser, 1--1 and 1//1 end in comments
		}
	}
	return t
}

func (r *respeller) word(t token) token {
	switch lower := strings.ToLower(t.text); {
	case strings.ContainsFunc(t.text, func(c rune) bool { return c == '$' || c >= 0x80 }),
		r.quoteKeywords && extraKeywords[lower] && (!r.peek().is("(") || r.previous.is("table") || r.previous.is("exists") || r.previous.is("into")):
		r.set(t, "`"+t.text+"`")
	case r.previous.is("."):
	case t == r.first && lower == "do":
		r.set(t, "SELECT")
	case t == r.first && (lower == "describe" || lower == "desc"):
		return r.describeColumn(t)
	case lower == "case" && !r.previous.is("end"):
		r.open = append(r.open, bracket{closer: "end"})
	case lower == "n" && strings.HasPrefix(r.sql[t.end():], "'"),
		lower == "sql_big_result", lower == "sql_small_result", lower == "sql_buffer_result", lower == "high_priority":
		r.set(t, " ")
	case strings.HasPrefix(lower, "sql_tsi_") && r.previous.is("("):
		r.set(t, strings.Replace(lower[len("sql_tsi_"):], "frac_", "micro", 1))
	case compoundUnits[lower] && !r.previous.is("("):
		r.set(t, "`"+lower+"`") // the stock parser takes an interval's unit as a name
	case lower == "with" && r.peek().is("rollup"):
		return r.join(t, ", "+rollupMark+"()")
	case (lower == "any" || lower == "some" || lower == "all") && r.peek().is("(") && r.previous.kind == symbol && strings.ContainsAny(r.previous.text, "<=>"):
		r.open = append(r.open, bracket{")", "))"})
		return r.join(t, " "+map[bool]string{true: allMark, false: anyMark}[lower == "all"]+"((")
	case (lower == "date" || lower == "time" || lower == "timestamp") && r.peek().kind == text:
		return r.temporalLiteral(t, lower)
	}
	return t
}

// join respells a token together with the next.
func (r *respeller) join(t token, spelling string) token {
	last, _ := r.next()
	r.replace(t.start, last.end(), spelling)
	return last
}

// temporalLiteral respells DATE '..' and its kin, which the stock parser takes for plain strings.
func (r *respeller) temporalLiteral(t token, kind string) token {
	literal := r.peek().text
	if _, fraction, _ := value.ParseTime(strings.Trim(literal, `'"`)); kind != "date" {
		kind = fmt.Sprintf("%s(%d)", strings.Replace(kind, "timestamp", "datetime", 1), fraction)
	}
	return r.join(t, " cast("+keepBackslashes(literal, r.noEscapes, false)+" as "+kind+")")
}

func (r *respeller) set(t token, spelling string) {
	if spelling != t.text {
		r.replace(t.start, t.end(), spelling)
	}
}
