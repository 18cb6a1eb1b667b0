// Package codec turns SQL values into HBase cells and row keys and back, and predicates into spans.
// It is pure, and its Codecs and Keys never change, so queries share them without locks.
// Nothing is cut, rounded or guessed: bytes that are no value of the type are an error, which says
// what is wrong and how to cure it and leaves naming the table, row and column to the caller.
package codec

import (
	"errors"
	"fmt"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// A form is one way to lay out the values of one type, ascending and without NULL.
type form interface {
	// decode is given only bytes of the shape's width, if it has one.
	decode(raw []byte, arena *[]byte) (Value, error)
	// append is given only values of the type.
	append(dst []byte, v Value) ([]byte, error)
	// cover returns spans that hold every form of the values, as points where it can.
	cover(values span.Set) []span.Span
	shape() shape
}

// shape is what keys and filters need to know about a form.
type shape struct {
	width   int                  // the length of every value, or 0
	measure func(raw []byte) int // the length of the value that raw starts with, or -1; nil unless values mark their own end
	runs    []Run                // nil if byte order says nothing of value order
	oneForm bool
	spelled bool // a number or date as text
}

// Codec reads and writes the cells of one column.
type Codec struct {
	spec  Spec
	form  form
	shape shape
	null  []byte // the cell that means NULL; nil if the encoding has none
	plain bool   // ascending and without a NULL
	check checker
}

// New returns the codec that spec describes.
func New(spec Spec) (*Codec, error) {
	if spec.Encoding == "" {
		spec.Encoding = Bytes
	}
	f, err := spec.form()
	if err != nil {
		return nil, err
	}
	return newCodec(spec, f), nil
}

func newCodec(spec Spec, f form) *Codec {
	c := &Codec{spec: spec, form: f, shape: f.shape(), check: newChecker(spec.Type)}
	switch spec.Encoding {
	case Phoenix:
		c.null = []byte{}
	case Ordered:
		c.null = []byte{orderedNull}
	}
	if spec.Descending {
		invert(c.null)
	}
	c.plain = c.null == nil && !spec.Descending
	return c
}

// Type returns the type of the codec's values.
func (c *Codec) Type() Type { return c.spec.Type }

// Width returns the one length of every valid cell other than NullCells, or 0.
func (c *Codec) Width() int { return c.shape.width }

// Decode reads a cell. The value's Bytes alias raw or are appended to *arena, which must not be nil.
func (c *Codec) Decode(raw []byte, arena *[]byte) (Value, error) {
	if !c.plain && c.null != nil && string(raw) == string(c.null) {
		return Value{Null: true}, nil
	}
	if w := c.shape.width; w != 0 && len(raw) != w {
		return Value{}, &widthError{c, len(raw)}
	}
	if c.spec.Descending {
		return c.decodeDescending(raw, arena)
	}
	return c.form.decode(raw, arena)
}

func (c *Codec) decodeDescending(raw []byte, arena *[]byte) (Value, error) {
	start := len(*arena)
	*arena = append(*arena, raw...)
	ascending := (*arena)[start:len(*arena):len(*arena)]
	invert(ascending)
	v, err := c.form.decode(ascending, arena)
	if len(v.Bytes) == 0 {
		*arena = (*arena)[:start]
	}
	return v, err
}

// Append appends v's cell to dst. It refuses what would not read back as v, except that,
// as in MySQL, a CHAR loses its trailing spaces and a BINARY is padded.
func (c *Codec) Append(dst []byte, v Value) ([]byte, error) {
	if v.Null {
		if c.null == nil {
			return dst, fmt.Errorf("encoding=%s has no bytes for NULL; give a value", c.spec.Encoding)
		}
		return append(dst, c.null...), nil
	}
	if err := c.check.value(v); err != nil {
		return dst, err
	}
	out, err := c.form.append(dst, v)
	if err != nil {
		return dst, err
	}
	if c.spec.Encoding == Phoenix && len(out) == len(dst) {
		return dst, errors.New("encoding=phoenix reads an empty value as NULL; write NULL instead")
	}
	if c.spec.Descending {
		invert(out[len(dst):])
	}
	return out, nil
}

// Cover returns a superset of the cells that decode to one of values, for a filter in HBase.
// For numbers and dates as text that is every cell, so that misspelled ones are still reported,
// unless the spec is Canonical and the values are single ones.
func (c *Codec) Cover(values span.Set) span.Set {
	if values.IsAll() || c.shape.spelled && (!c.spec.Canonical || !values.IsPoints()) {
		return span.All()
	}
	spans := c.form.cover(values)
	if c.spec.Descending {
		cell := frame{descending: true, mayEnd: true, measure: c.shape.measurer()}
		var placed []span.Span
		for _, s := range spans {
			placed = cell.place(placed, s)
		}
		spans = placed
	}
	return without(span.Of(spans...), c.NullCells())
}

// NullCells returns the cells that decode to NULL.
func (c *Codec) NullCells() span.Set {
	if c.null == nil {
		return span.Set{}
	}
	return span.Of(span.Point(c.null))
}

// measurer returns what finds the end of a value, or nil if only the end of its bytes does.
func (s shape) measurer() func(raw []byte) int {
	if s.width == 0 {
		return s.measure
	}
	return func(raw []byte) int { return lengthWithin(raw, s.width) }
}

func lengthWithin(raw []byte, length int) int {
	if length > len(raw) {
		return -1
	}
	return length
}

// widthError is worded only when it is shown, which under invalid=null is seldom.
type widthError struct {
	codec *Codec
	found int
}

func (e *widthError) Error() string {
	spec, cure := e.codec.spec, "check the column's type and encoding"
	switch {
	case e.codec.shape.spelled:
		cure = "check the column's format="
	case spec.Type.Kind == Text:
		cure = "declare it VARCHAR"
	case spec.Type.Kind == Binary:
		cure = "declare it VARBINARY"
	case spec.Encoding == Bytes:
		cure = "if the cell holds digits, add encoding=text"
	}
	return fmt.Sprintf("%s needs %s, found %d; %s", spec.Type.name(), byteCount(e.codec.Width()), e.found, cure)
}

func byteCount(n int) string {
	if n == 1 {
		return "1 byte"
	}
	return fmt.Sprintf("%d bytes", n)
}

func invert(raw []byte) {
	for i := range raw {
		raw[i] = ^raw[i]
	}
}
