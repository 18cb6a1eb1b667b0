package write

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/engine/stock"
)

const maxLineBytes = 64 << 20

// fieldReader cuts a file into lines and fields by the rules of LOAD DATA.
type fieldReader struct {
	in     *bufio.Reader
	format *plan.LoadData

	line   []byte // the unescaped fields, end to end
	fields []field
}

type field struct {
	end  int
	null bool
}

// take consumes text if it comes next.
func (r *fieldReader) take(text string) bool {
	next, _ := r.in.Peek(len(text)) // a failure comes again at the next read
	if text == "" || string(next) != text {
		return false
	}
	_, _ = r.in.Discard(len(text))
	return true
}

// next returns a line's fields, each a string or nil, in the place of those in into.
func (r *fieldReader) next(into []any) ([]any, error) {
	for r.format.LinesStartingBy != "" && !r.take(r.format.LinesStartingBy) {
		if _, err := r.in.ReadByte(); err != nil {
			return nil, err
		}
	}
	if _, err := r.in.Peek(1); err != nil {
		return nil, err
	}
	r.line, r.fields = r.line[:0], r.fields[:0]
	for last := false; !last; {
		var err error
		if last, err = r.field(); err != nil {
			return nil, err
		}
	}
	line, start := string(r.line), 0
	into = into[:0]
	for _, f := range r.fields {
		if into = append(into, nil); !f.null {
			into[len(into)-1] = line[start:f.end]
		}
		start = f.end
	}
	return into, nil
}

// field reads one field, and reports whether it ends its line.
func (r *fieldReader) field() (last bool, err error) {
	f, start := r.format, len(r.line)
	quoted, escapedN := r.take(f.FieldsEnclosedBy), false
	finish := func(last bool) (bool, error) {
		text := r.line[start:]
		null := escapedN && len(text) == 1 || !quoted && f.FieldsEnclosedBy != "" && bytes.Equal(text, []byte("NULL"))
		r.fields = append(r.fields, field{len(r.line), null})
		return last, nil
	}
	for len(r.line)+len(r.fields) < maxLineBytes {
		b, err := r.in.ReadByte()
		switch {
		case stock.IsEnd(err) && quoted:
			return false, fmt.Errorf("the file ends inside a field that starts with %s; check ENCLOSED BY and ESCAPED BY", f.FieldsEnclosedBy)
		case stock.IsEnd(err):
			return finish(true)
		case err != nil:
			return false, err
		case quoted && b == f.FieldsEnclosedBy[0]:
			if r.take(f.FieldsEnclosedBy) {
				break
			}
			if ends, last := r.takeEnd(); ends {
				return finish(last)
			}
		case f.FieldsEscapedBy != "" && b == f.FieldsEscapedBy[0] && f.FieldsEscapedBy != f.FieldsEnclosedBy:
			if escaped, err := r.in.ReadByte(); err == nil {
				b, escapedN = unescape(escaped), escapedN || escaped == 'N'
			}
		case !quoted && (b == f.LinesTerminatedBy[0] || b == f.FieldsTerminatedBy[0]):
			_ = r.in.UnreadByte() // one was just read
			if ends, last := r.takeEnd(); ends {
				return finish(last)
			}
			_, _ = r.in.Discard(1)
		}
		r.line = append(r.line, b)
	}
	return false, fmt.Errorf("a line of the file is longer than %d MiB; check LINES TERMINATED BY and ENCLOSED BY", maxLineBytes>>20)
}

// takeEnd consumes the end of a field, if one comes next.
func (r *fieldReader) takeEnd() (ends, ofLine bool) {
	if _, err := r.in.Peek(1); stock.IsEnd(err) || r.take(r.format.LinesTerminatedBy) {
		return true, true
	}
	return r.take(r.format.FieldsTerminatedBy), false
}

func unescape(b byte) byte {
	if at := strings.IndexByte("0bnrtZ", b); at >= 0 {
		return "\x00\b\n\r\t\x1A"[at]
	}
	return b
}

func newFieldReader(file io.Reader, format *plan.LoadData) *fieldReader {
	return &fieldReader{in: bufio.NewReaderSize(file, 64<<10), format: format}
}
