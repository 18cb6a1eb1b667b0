package syntax

import "strings"

// escape respells an ODBC escape such as {d '2024-01-31'}, {fn UCASE(s)} or {oj a LEFT JOIN b ..}.
func (r *respeller) escape(brace token) token {
	name := r.peek()
	if name.kind != word {
		return brace
	}
	opening, closing := "(", ")"
	switch strings.ToLower(name.text) {
	case "oj", "call":
		opening, closing = " ", " "
		if name.is("call") {
			opening = "call "
		}
	case "escape":
		opening, closing = " escape ", " "
	case "d":
		opening = " date("
	case "t":
		opening = " time("
	case "ts":
		opening = " timestamp("
	}
	r.open = append(r.open, bracket{"}", closing})
	r.join(brace, opening)
	return token{symbol, name.end() - 1, "("}
}
