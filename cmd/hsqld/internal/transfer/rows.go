package transfer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// headRows is how many of a file's first rows decide its delimiter and header.
const headRows = 100

// rowFunc gets a field for each of the importer's columns. They are valid until it returns.
type rowFunc func(at place, fields []field) error

// eachRow reads all the input in order.
func (im *importer) eachRow(ctx context.Context, use rowFunc) error {
	checked := func(at place, fields []field) error {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return use(at, fields)
	}
	for _, in := range im.inputs {
		var err error
		if im.Files {
			err = im.fileAsRow(in, checked)
		} else {
			err = im.readRecords(in, func(next recordReader) error { return im.rowsOf(in, next, checked) })
		}
		if in.seen = true; err != nil {
			return err
		}
	}
	return nil
}

func (im *importer) fileAsRow(in *input, use rowFunc) error {
	if im.columns == nil {
		names := []string{"name", "body"}
		if len(im.Columns) > 0 {
			names = im.Columns
		}
		if _, err := im.bind(names); err != nil {
			return fmt.Errorf("%w; with --files, --columns names the columns for the name and the body", err)
		} else if len(names) != 2 || len(im.columns) != 2 {
			return errors.New("with --files, --columns takes two names: the columns for the name and the body")
		}
	}
	fields, err := in.wholeFile()
	if err != nil {
		return err
	}
	return use(place{file: in}, fields)
}

func (im *importer) rowsOf(in *input, read recordReader, use rowFunc) error {
	next := func() (record, error) {
		for {
			r, err := read()
			if err != nil && !errors.Is(err, io.EOF) {
				return r, fmt.Errorf("%s: %w", place{in, r.line}, err)
			} else if err != nil || r.line > im.Skip && !r.isBlank(true) {
				return r, err
			}
		}
	}
	head, err := readHead(next)
	if err != nil || len(head) == 0 {
		return err
	}
	l, head, err := im.layOut(in, head)
	row := make([]field, len(im.columns))
	for err == nil {
		var r record
		if len(head) > 0 {
			r, head = head[0], head[1:]
		} else if r, err = next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if r.isBlank(!l.quotesAll) {
			continue
		}
		if err = im.arrange(row, l, place{in, r.line}, r.fields); err == nil {
			err = use(place{in, r.line}, row)
		}
	}
	return err
}

func readHead(next recordReader) (head []record, err error) {
	for size := 0; len(head) < headRows && size < sniffBytes; {
		r, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		head = append(head, r.clone())
		for _, f := range r.fields {
			size += len(f.text) + 1
		}
	}
	return head, nil
}

// arrange puts a record's fields into row, in the order of the columns.
func (im *importer) arrange(row []field, l layout, at place, fields []field) error {
	if len(fields) < len(l.targets) && !at.file.workbook {
		return fmt.Errorf("%s, column %s: the line ends after %d of %d fields: complete it, or check --delimiter",
			at, l.names[len(fields)], len(fields), len(l.targets))
	}
	if im.table.isNew() && l.isHeader(fields) {
		return fmt.Errorf("%s repeats the header: remove it, or create the table first if it is a row", at)
	}
	for i := range row {
		row[i] = field{form: absent}
	}
	for i, f := range fields {
		switch {
		case i < len(l.targets) && l.targets[i] >= 0:
			row[l.targets[i]] = im.interpret(f, l)
		case (i >= len(l.targets) || l.names[i] == "") && !f.isBlank():
			return fmt.Errorf("%s, column %d: %s is under no column name: quote a value that holds the delimiter, pass over lines above the header with --skip, or give --columns",
				at, i+1, shown(f.text))
		}
	}
	return nil
}

func (im *importer) interpret(f field, l layout) field {
	if f.form != open {
		return f
	}
	if l.padded && !f.quoted {
		f.text = bytes.TrimSpace(f.text)
	}
	if slices.ContainsFunc(im.Null, func(null string) bool { return null == string(f.text) }) {
		return field{form: absent}
	}
	if f.quoted && !l.quotesAll && f.isBlank() {
		f.form = verbatim
	}
	if l.guarded {
		f.unguard()
	}
	f.unmark()
	return f
}
