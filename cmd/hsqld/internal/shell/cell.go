package shell

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	sqlvalue "github.com/hsqld/hsqld/engine/dialect/value"
)

// cellText shows a value from the driver. A cell may have several lines, as a plan does.
func cellText(value any) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case []byte:
		return PrintableLines(string(value))
	case float32:
		shortest, _ := strconv.ParseFloat(fmt.Sprint(value), 64)
		return cellText(shortest)
	case float64:
		return string(sqlvalue.AppendDouble(nil, value))
	}
	return fmt.Sprint(value)
}

// Printable spells as \xNN, like the HBase shell, every byte that is not part of a visible
// character or a space: controls, marks that reorder text, and invalid UTF-8.
func Printable(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, `\x%02X`, b)
			}
		}
		text = text[size:]
	}
	return out.String()
}

// PrintableLines is Printable, but keeps the line breaks inside text that is otherwise
// printable. In binary data they are bytes like any other.
func PrintableLines(text string) string {
	joined := strings.ReplaceAll(text, "\n", " ")
	if Printable(joined) == joined && !strings.HasPrefix(text, "\n") && !strings.HasSuffix(text, "\n") {
		return text
	}
	return Printable(text)
}
