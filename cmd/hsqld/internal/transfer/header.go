package transfer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// layout says how one file's fields lie.
type layout struct {
	names     []string
	targets   []int // for each field, its place among the importer's columns, or -1
	padded    bool  // spaces around bare fields mean nothing, as the header shows
	quotesAll bool  // quotes mean nothing, as the header shows
	guarded   bool  // see needsGuard
}

// layOut finds a file's header among its first records, and returns the records after it.
func (im *importer) layOut(in *input, head []record) (l layout, rows []record, err error) {
	l = layout{names: im.Columns, guarded: !im.Raw && !in.workbook, quotesAll: true}
	if len(l.names) > 0 {
		if l.isHeader(head[0].fields) {
			head = head[1:]
		}
		if l.targets, err = im.bind(l.names); err != nil {
			err = fmt.Errorf("--columns: %w", err)
		}
		return l, head, err
	}
	n := im.findHeader(head)
	header, at := head[n], place{in, head[n].line}
	if header.isBlank(false) {
		return l, nil, fmt.Errorf("%s: the header is blank: name the columns with --columns", at)
	} else if err := l.readNames(header); err != nil {
		return l, nil, fmt.Errorf("%s: %w", at, err)
	}
	l.padded = l.padded && !in.workbook
	if first := []byte(l.names[0]); im.table.isNew() && looksLikeValue(first) {
		return l, nil, fmt.Errorf("%s starts with %s, so it seems to be no header: name the columns with --columns (and add --skip %d if it is one)", at, shown(first), at.line)
	}
	if l.targets, err = im.bind(l.names); err != nil {
		return l, nil, fmt.Errorf("%s, the header: %w; if the file has no header, give --columns", at, err)
	}
	if n > 0 && !in.seen {
		im.Note(fmt.Sprintf("%s is the header; what is above it is passed over", at))
	}
	return l, head[n+1:], nil
}

func (l *layout) readNames(header record) error {
	_, extent := header.filled()
	needless := false
	for _, f := range header.fields[:extent] {
		if !utf8.Valid(f.text) || bytes.IndexByte(f.text, 0) >= 0 {
			return fmt.Errorf("the header %w", errNoUTF8)
		}
		l.padded = l.padded || !f.quoted && len(bytes.TrimSpace(f.text)) < len(f.text)
		l.quotesAll = l.quotesAll && f.quoted
		needless = needless || !holdsAny(f.text, &needsQuotes)
		if l.guarded {
			f.unguard()
		}
		l.names = append(l.names, strings.Join(strings.Fields(string(f.text)), " "))
	}
	l.quotesAll = l.quotesAll && needless
	return nil
}

func (l layout) isHeader(fields []field) bool {
	return len(l.names) > 1 && slices.EqualFunc(l.names, fields, func(name string, f field) bool {
		return len(f.text) >= len(name) && strings.EqualFold(name, string(bytes.TrimSpace(f.text)))
	})
}

func looksLikeValue(text []byte) bool {
	_, noNumber := readNumber(nil, text, '.')
	_, noDate := readDate(text, "dmy")
	return noNumber == nil || noDate == nil
}

// findHeader passes over a title: lines of one field, or narrow ones that a blank line follows.
// It prefers a line that names columns of the table.
func (im *importer) findHeader(head []record) int {
	extents := map[int]int{}
	for _, r := range head {
		if count, extent := r.filled(); count > 0 {
			extents[extent]++
		}
	}
	width := commonest(extents)
	for i, r := range head {
		count, extent := r.filled()
		title := count == 0 || count == 1 && width > 1
		if !title && extent >= width || im.table.isNamedBy(r) && count > 0 && (!title || i == 0 && width > len(im.table.columns)) {
			return i
		} else if !title && !gapFollows(head[i:], width) {
			return i
		}
	}
	return 0
}

// gapFollows reports whether a blank line comes before the first record of the full width.
func gapFollows(records []record, width int) bool {
	for i := 1; i < len(records); i++ {
		if _, extent := records[i].filled(); extent >= width {
			return records[i].line > records[i-1].line+1
		}
	}
	return false
}

// bind finds the column for each name. The first file sets the importer's columns; the others must have the same.
func (im *importer) bind(names []string) (targets []int, err error) {
	first := im.columns == nil
	for _, name := range names {
		if name == "" || name == "-" {
			targets = append(targets, -1)
			continue
		}
		c, err := im.table.column(name, first, im.Spelling)
		if err != nil {
			return nil, err
		}
		if first && !slices.Contains(im.columns, c) {
			im.columns = append(im.columns, c)
		}
		target := slices.Index(im.columns, c)
		if target < 0 {
			return nil, fmt.Errorf("the first file has no column %s: import the two one after the other", c.name)
		} else if slices.Contains(targets, target) {
			return nil, fmt.Errorf("the column %s is named twice", c.name)
		}
		targets = append(targets, target)
	}
	if len(im.columns) == 0 {
		return nil, errors.New("no column is named")
	}
	for _, c := range im.table.columns {
		if i := slices.Index(im.columns, c); i < 0 && c.required || i >= 0 && !slices.Contains(targets, i) {
			return nil, fmt.Errorf("the column %s is missing", c.name)
		}
	}
	return targets, nil
}

// looseName drops what differs as people type a name: case, spaces, underscores and hyphens.
func looseName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
