package transfer

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// maxRecordBytes keeps any row's statement, even in hexadecimal, within what a gateway accepts.
const maxRecordBytes = 24 << 20

var errTooLong = errors.New("the row is longer than 24 MiB")

// form is what the input itself says about a field.
type form uint8

const (
	open     form = iota // text that may spell a number or a date
	verbatim             // text that is meant as text
	binary
	computed // a spreadsheet's own number, in plain spelling
	absent   // NULL
)

type field struct {
	text   []byte
	form   form
	quoted bool
}

func (f field) isBlank() bool {
	return f.form != verbatim && f.form != binary && len(bytes.TrimSpace(f.text)) == 0
}

// record is one row of the input.
type record struct {
	line   int
	fields []field
}

// filled returns how many fields are not blank, and the number of the last of them.
func (r record) filled() (count, extent int) {
	for i, f := range r.fields {
		if !f.isBlank() {
			count, extent = count+1, i+1
		}
	}
	return count, extent
}

// isBlank reports whether the record holds no value. With quotesCount, "" is one.
func (r record) isBlank(quotesCount bool) bool {
	return !slices.ContainsFunc(r.fields, func(f field) bool { return !f.isBlank() || quotesCount && f.quoted })
}

func (r record) clone() record {
	r.fields = slices.Clone(r.fields)
	for i := range r.fields {
		r.fields[i].text = bytes.Clone(r.fields[i].text)
	}
	return r
}

// recordReader returns the next record, valid until the following call, then io.EOF.
// With any other error, the record has its line.
type recordReader func() (record, error)

// place is where a row is in the input.
type place struct {
	file *input
	line int // 0 if the row is the whole file
}

func (p place) String() string {
	switch {
	case p.line == 0:
		return p.file.name
	case p.file.workbook:
		return fmt.Sprintf("%s, row %d", p.file.name, p.line)
	}
	return fmt.Sprintf("%s, line %d", p.file.name, p.line)
}

// shown quotes the start of a value for a message.
func shown(text []byte) string {
	const most = 40
	if utf8.RuneCount(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}
