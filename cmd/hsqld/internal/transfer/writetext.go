package transfer

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

const writeBytes = 256 << 10

// WriteDelimited writes a header and the rows as CSV or TSV, and returns how many rows there were.
// Unless raw is set, text that a spreadsheet would run as a formula gets a leading apostrophe.
func WriteDelimited(w io.Writer, result Result, delimiter byte, raw bool) (int64, error) {
	appendRow := func(out []byte, row Row, columns []Column) []byte {
		for i, value := range row {
			switch kind := columns[i].Kind; {
			case value == nil:
				out = append(out, nullMark...)
			case kind == Number || kind == Date:
				out = append(out, value...)
			default:
				out = appendField(out, mark(value, kind), raw)
			}
			out = append(out, delimiter)
		}
		out[len(out)-1] = '\n'
		return out
	}
	header := appendRow(nil, result.names(), make([]Column, len(result.Columns)))
	return writeLines(w, header, result, func(out []byte, row Row) []byte { return appendRow(out, row, result.Columns) })
}

// Every usual delimiter is quoted, since a spreadsheet may split at another than ours.
var (
	needsQuotes = byteSet("\"\r\n" + delimiters)
	needsEscape = func() (set [256]bool) {
		for b := range set {
			set[b] = b < ' ' || b == '"' || b == '\\' || b >= utf8.RuneSelf
		}
		return set
	}()
)

func byteSet(members string) (set [256]bool) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

func holdsAny(text []byte, set *[256]bool) bool {
	return slices.ContainsFunc(text, func(b byte) bool { return set[b] })
}

func appendField(out, text []byte, raw bool) []byte {
	quoted := len(text) == 0 || len(bytes.TrimSpace(text)) < len(text) || holdsAny(text, &needsQuotes)
	if quoted {
		out = append(out, '"')
	}
	if !raw && needsGuard(text) {
		out = append(out, '\'')
	}
	if !quoted {
		return append(out, text...)
	}
	return append(appendDoubling(out, text, '"'), '"')
}

// appendDoubling appends text with each special byte twice.
func appendDoubling(out, text []byte, special byte) []byte {
	for i := bytes.IndexByte(text, special); i >= 0; i = bytes.IndexByte(text, special) {
		out, text = append(append(out, text[:i+1]...), special), text[i+1:]
	}
	return append(out, text...)
}

// WriteJSONLines writes each row as an object on a line, and returns how many there were.
func WriteJSONLines(w io.Writer, result Result) (int64, error) {
	keys := make([]string, len(result.Columns))
	for i, name := range result.names() {
		if keys[i] = string(appendJSONString(nil, name)) + ":"; slices.Contains(keys[:i], keys[i]) {
			return 0, fmt.Errorf("two columns are named %q, and a JSON object holds a name once: rename one with AS", name)
		}
	}
	return writeLines(w, nil, result, func(out []byte, row Row) []byte {
		out = append(out, '{')
		for i, value := range row {
			out = append(out, keys[i]...)
			switch kind := result.Columns[i].Kind; {
			case value == nil:
				out = append(out, "null"...)
			case kind == Number || kind == JSON:
				out = append(out, value...)
			case kind == Binary:
				out = appendJSONString(out, mark(value, kind))
			default:
				out = appendJSONString(out, value)
			}
			out = append(out, ',')
		}
		return append(out[:len(out)-1], "}\n"...)
	})
}

func appendJSONString(out, text []byte) []byte {
	if !holdsAny(text, &needsEscape) {
		return append(append(append(out, '"'), text...), '"')
	}
	quoted, _ := json.Marshal(string(text)) // a string cannot fail
	return append(out, quoted...)
}

// writeLines writes out, and then what appendRow makes of each row.
func writeLines(w io.Writer, out []byte, result Result, appendRow func([]byte, Row) []byte) (count int64, err error) {
	for row, err := range result.Rows {
		if err != nil {
			return count, err
		}
		count++
		if out = appendRow(out, row); len(out) >= writeBytes {
			if _, err := w.Write(out); err != nil {
				return count, err
			}
			out = out[:0]
		}
	}
	_, err = w.Write(out)
	return count, err
}
