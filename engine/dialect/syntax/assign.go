package syntax

import "strings"

// assignment respells @name := x as a call, except where SET reads it by itself.
func (r *respeller) assignment(name token) token {
	colon := r.peek()
	if !colon.is(":") || !strings.HasPrefix(r.sql[colon.start:], ":=") ||
		r.first.is("set") && len(r.open) == 0 && (r.previous.kind == word || r.previous.is(",")) {
		return name
	}
	r.next()
	r.open = append(r.open, bracket{})
	return r.join(name, " "+assignMark+"("+name.text+",")
}

// endAssignments closes the open assignments if the token cannot continue their expression.
func (r *respeller) endAssignments(t token) {
	for len(r.open) > 0 && r.open[len(r.open)-1].closer == "" && endsExpression(r.previous, t) {
		r.open = r.open[:len(r.open)-1]
		r.replace(r.previous.end(), r.previous.end(), ")")
	}
}

var (
	infixWords  = words("and between collate div escape in is like mod not or over regexp rlike xor")
	prefixWords = words("binary interval")
	unitWords   = words("microsecond second minute hour day week month quarter year")
)

func endsExpression(previous, t token) bool {
	if t.text == "" || t.kind == symbol {
		return t.text == "" || strings.ContainsAny(t.text, ",);}")
	}
	before, next := strings.ToLower(previous.text), strings.ToLower(t.text)
	afterOperand := previous.is(")") || previous.is("}") || previous.is("?") ||
		previous.kind != symbol && !infixWords[before] && !prefixWords[before] && (before[0] != '_' || t.kind != text)
	return afterOperand && !infixWords[next] && !unitWords[next] && !compoundUnits[next]
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
