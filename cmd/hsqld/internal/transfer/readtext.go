package transfer

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
)

// delimiters are those that are recognised without being named.
const delimiters = ",;\t|"

const sniffBytes = 256 << 10

var (
	errOpenQuote  = errors.New(`a quote is never closed: write a quote inside quotes as "", or give --no-quotes if the file has no quoting`)
	errAfterQuote = errors.New(`text follows a closing quote: write a quote inside quotes as "", or give --no-quotes if the file has no quoting`)
)

func damaged(err error) error { return fmt.Errorf("the file is damaged or cut short: %w", err) }

// textReader reads delimited text. Unlike encoding/csv it keeps a CR inside quotes, tells a quoted
// field from a bare one, ends a line at a lone CR, and bounds a record.
type textReader struct {
	lines     *bufio.Scanner
	delimiter byte
	quoting   bool
	line      int
	searched  int // bytes of the next line that hold no ending
	fields    []field
	unquoted  []byte // the text of the quoted fields
}

func newTextReader(text io.Reader, delimiter byte, quoting bool) *textReader {
	r := &textReader{lines: bufio.NewScanner(text), delimiter: delimiter, quoting: quoting}
	r.lines.Buffer(make([]byte, sniffBytes), maxRecordBytes)
	r.lines.Split(r.splitLine)
	return r
}

// splitLine gives a line with its ending.
func (r *textReader) splitLine(data []byte, atEOF bool) (int, []byte, error) {
	from := r.searched
	r.searched = 0
	for i := from; i < len(data); i++ {
		if b := data[i]; b == '\n' || b == '\r' && i+1 < len(data) && data[i+1] != '\n' {
			return i + 1, data[:i+1], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	r.searched = max(len(data)-1, 0) // a last CR is yet to be judged
	return 0, nil, nil
}

func (r *textReader) nextLine() ([]byte, error) {
	r.line++
	scanned := r.lines.Scan()
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, errTooLong
	case err != nil:
		return nil, damaged(err)
	case !scanned:
		return nil, io.EOF
	}
	return r.lines.Bytes(), nil
}

func (r *textReader) read() (record, error) {
	rest, err := r.nextLine()
	first := r.line
	r.fields, r.unquoted = r.fields[:0], r.unquoted[:0]
	for more := true; more && err == nil; {
		var f field
		if start := skipSpaces(rest, r.delimiter); r.quoting && len(start) > 0 && start[0] == '"' {
			f, rest, more, err = r.readQuoted(start[1:])
		} else if f.text, rest, more = bytes.Cut(rest, []byte{r.delimiter}); !more {
			f.text = bytes.TrimRight(f.text, "\r\n")
		}
		r.fields = append(r.fields, f)
	}
	return record{first, r.fields}, err
}

func skipSpaces(text []byte, delimiter byte) []byte {
	for delimiter != ' ' && len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	return text
}

// readQuoted reads from after an opening quote through the delimiter, if there is one.
func (r *textReader) readQuoted(text []byte) (f field, rest []byte, more bool, err error) {
	start, owned := len(r.unquoted), false
	for {
		inside, after, closed := bytes.Cut(text, []byte{'"'})
		if r.unquoted, text = append(r.unquoted, inside...), after; len(r.unquoted) > maxRecordBytes {
			return f, nil, false, fmt.Errorf("%w, or %w", errTooLong, errOpenQuote)
		}
		if closed && !bytes.HasPrefix(text, []byte{'"'}) {
			break
		} else if closed {
			r.unquoted, text = append(r.unquoted, '"'), text[1:]
			continue
		}
		if !owned { // the next line may overwrite this one
			r.fields, owned = record{fields: r.fields}.clone().fields, true
		}
		if text, err = r.nextLine(); errors.Is(err, io.EOF) {
			return f, nil, false, errOpenQuote
		} else if err != nil {
			return f, nil, false, err
		}
	}
	between, rest, more := bytes.Cut(text, []byte{r.delimiter})
	if len(bytes.TrimSpace(between)) > 0 {
		err = errAfterQuote
	}
	return field{text: r.unquoted[start:], quoted: true}, rest, more, err
}

// delimiterLine is Excel's way to name a file's delimiter.
var delimiterLine = regexp.MustCompile(`^"?sep=([^"\r\n])"?[\r\n]`)

// sniffDelimiter finds the delimiter that splits most of a file's first rows alike, into the
// given number of fields if that is not 0.
func sniffDelimiter(sample []byte, name string, quoting bool, width int) (byte, error) {
	best := []byte{','}
	if FormatOf(trimGzip(name)) == TSV {
		best[0] = '\t'
	}
	usual, most := best[0], 0
	for _, delimiter := range []byte(delimiters) {
		if score := rowsSplitAlike(sample, delimiter, quoting, width); score > most {
			best, most = []byte{delimiter}, score
		} else if score == most && score > 0 {
			best = append(best, delimiter)
		}
	}
	if usual == '\t' && bytes.IndexByte(best, usual) >= 0 {
		return usual, nil
	} else if len(best) > 1 {
		return 0, fmt.Errorf("both %q and %q could be the delimiter: name it with --delimiter", best[0], best[1])
	}
	return best[0], nil
}

func rowsSplitAlike(sample []byte, delimiter byte, quoting bool, width int) int {
	reader := newTextReader(bytes.NewReader(sample), delimiter, quoting)
	rows := map[int]int{} // by their number of fields
	for range headRows {
		r, err := reader.read()
		if err != nil {
			break
		} else if !r.isBlank(false) {
			rows[len(r.fields)]++
		}
	}
	if width == 1 || width > 1 && rows[width] > 0 {
		return (width - 1) * rows[width] * headRows
	}
	delete(rows, 1)
	return rows[commonest(rows)]
}

// commonest returns the key with the highest count, and the greatest of those that tie.
func commonest(counts map[int]int) (best int) {
	for key, count := range counts {
		if count > counts[best] || count == counts[best] && key > best {
			best = key
		}
	}
	return best
}
