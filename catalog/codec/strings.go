package codec

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

var (
	errControl   = errors.New("a CHAR key part holds no byte below 0x20; declare it BINARY or VARCHAR")
	errNotBase64 = errors.New("the text is not Base64; remove format=base64")
)

// unpadded drops the trailing spaces of a CHAR.
func (t Type) unpadded(raw []byte) []byte {
	if t.Fixed && t.Kind == Text {
		return trimSpaces(raw)
	}
	return raw
}

func trimSpaces(raw []byte) []byte { return bytes.TrimRight(raw, " ") }

// appendPadded appends raw, and then filler until it has appended length bytes.
func appendPadded(dst, raw []byte, length int, filler byte) []byte {
	dst = append(dst, raw...)
	for range length - len(raw) {
		dst = append(dst, filler)
	}
	return dst
}

// stored returns the bytes that stand for a text or binary value: a CHAR trimmed, a BINARY padded.
func (t Type) stored(v Value) []byte {
	if t.Fixed && t.Kind == Binary {
		return appendPadded(nil, v.Bytes, t.Length, 0)
	}
	return t.unpadded(v.Bytes)
}

// verbatim is text or binary as it is.
type verbatim struct{ checker }

func (f *verbatim) decode(raw []byte, _ *[]byte) (Value, error) {
	if err := f.bytes(raw); err != nil {
		return Value{}, err
	}
	return Value{Bytes: raw}, nil
}

func (f *verbatim) append(dst []byte, v Value) ([]byte, error) {
	return append(dst, f.typ.stored(v)...), nil
}

func (*verbatim) cover(values span.Set) []span.Span { return values.Spans() }

// shape gives a BINARY its width: paddedBinary is the form for cells that may be shorter.
func (f *verbatim) shape() shape {
	s := shape{runs: oneRun(), oneForm: true}
	if f.typ.Fixed {
		s.width = f.typ.Length
	}
	return s
}

// paddedBinary is a BINARY(n) whose trailing zeros may be left off.
type paddedBinary struct{ checker }

func (f *paddedBinary) decode(raw []byte, arena *[]byte) (Value, error) {
	if len(raw) == f.typ.Length {
		return Value{Bytes: raw}, nil
	}
	start := len(*arena)
	*arena = append(*arena, raw...)
	return f.finishBinary(arena, start)
}

// finishBinary returns the binary value that has been appended to arena since start.
func (c *checker) finishBinary(arena *[]byte, start int) (Value, error) {
	raw := (*arena)[start:]
	if err := c.bytes(raw); err != nil {
		*arena = (*arena)[:start]
		return Value{}, err
	}
	if c.typ.Fixed {
		*arena = appendPadded(*arena, nil, c.typ.Length-len(raw), 0)
	}
	return appendedSince(*arena, start), nil
}

func (f *paddedBinary) append(dst []byte, v Value) ([]byte, error) {
	return append(dst, f.typ.stored(v)...), nil
}

func (*paddedBinary) cover(values span.Set) (spans []span.Span) {
	for _, s := range values.Spans() {
		spans = append(spans, span.Span{Start: bytes.TrimRight(s.Start, "\x00"), Stop: s.Stop})
	}
	return spans
}

func (*paddedBinary) shape() shape { return shape{} }

// padding is which trailing spaces a CHAR(n) has.
type padding uint8

const (
	anyPadding     padding = iota
	boundedPadding         // up to n characters in all, so a full value has one form
	fullPadding            // n bytes in all
	sortedPadding          // fullPadding, and no byte sorts below the spaces
)

// char is a CHAR(n), which reads without its trailing spaces.
type char struct {
	checker
	padding padding
}

func isControl(b byte) bool { return b < ' ' }

func (f *char) decode(raw []byte, _ *[]byte) (Value, error) {
	text := trimSpaces(raw)
	if f.padding == anyPadding {
		raw = text
	}
	if err := f.bytes(raw); err != nil {
		return Value{}, err
	}
	if f.padding == sortedPadding && slices.ContainsFunc(text, isControl) {
		return Value{}, errControl
	}
	return Value{Bytes: text}, nil
}

func (f *char) append(dst []byte, v Value) ([]byte, error) {
	switch text := trimSpaces(v.Bytes); {
	case f.padding < fullPadding:
		return append(dst, text...), nil
	case len(text) > f.typ.Length:
		return nil, fmt.Errorf("%s is stored in %s here, and the text needs %d; declare it VARCHAR", f.typ.name(), byteCount(f.typ.Length), len(text))
	case f.padding == sortedPadding && slices.ContainsFunc(text, isControl):
		return nil, errControl
	default:
		return f.padded(dst, text), nil
	}
}

func (f *char) padded(dst, text []byte) []byte { return appendPadded(dst, text, f.typ.Length, ' ') }

func (f *char) cover(values span.Set) (spans []span.Span) {
	for _, s := range values.Spans() {
		switch {
		case s.IsPoint():
			spans = f.coverOne(spans, s.Start)
		case f.padding == sortedPadding:
			spans = append(spans, span.Span{Start: f.firstFrom(s.Start), Stop: f.firstFrom(s.Stop)})
		default:
			s = shortened(s, longestBound)
			spans = append(spans, s)
			for i, b := range s.Stop { // padding can lift a value that Stop starts with above Stop
				if b <= ' ' && s.Contains(s.Stop[:i]) {
					spans = append(spans, span.Prefix(concat(s.Stop[:i], []byte{' '})))
				}
			}
		}
	}
	return spans
}

func (f *char) coverOne(spans []span.Span, text []byte) []span.Span {
	switch room := f.typ.Length - countRunes(text); {
	case room < 0 || len(trimSpaces(text)) < len(text):
		return spans
	case f.padding >= fullPadding:
		return append(spans, span.Point(f.padded(nil, text)))
	case f.padding == anyPadding:
		return append(spans, span.Point(text), span.Span{Start: concat(text, []byte(" ")), Stop: concat(text, []byte(" !"))})
	case room > 0:
		spans = append(spans, between(concat(text, []byte(" ")), appendPadded(nil, text, len(text)+room, ' ')))
	}
	return append(spans, span.Point(text))
}

// firstFrom returns the bound that parts padded values as key parts unpadded ones.
func (f *char) firstFrom(key []byte) []byte {
	text := key
	if i := slices.IndexFunc(key, isControl); i >= 0 {
		text = key[:i]
	}
	if text = trimSpaces(text); len(text) == len(key) {
		return key
	}
	return span.After(f.padded(nil, text))
}

func (f *char) shape() shape {
	switch f.padding {
	case sortedPadding:
		return shape{width: f.typ.Length, oneForm: true, runs: oneRun()}
	case fullPadding:
		return shape{width: f.typ.Length, oneForm: true}
	}
	return shape{}
}

var strictBase64, strictPaddedBase64 = base64.RawStdEncoding.Strict(), base64.StdEncoding.Strict()

// base64Form is binary as Hive writes it in text: without padding, which it reads nonetheless.
type base64Form struct{ checker }

func (f base64Form) decode(raw []byte, arena *[]byte) (Value, error) {
	encoding := strictBase64
	if bytes.HasSuffix(raw, []byte("=")) {
		encoding = strictPaddedBase64
	}
	start := len(*arena)
	decoded, err := encoding.AppendDecode(*arena, raw)
	if err != nil || bytes.ContainsAny(raw, "\r\n") {
		return Value{}, errNotBase64
	}
	*arena = decoded
	return f.finishBinary(arena, start)
}

func (f base64Form) append(dst []byte, v Value) ([]byte, error) {
	return strictBase64.AppendEncode(dst, f.typ.stored(v)), nil
}

func (f base64Form) cover(values span.Set) (spans []span.Span) {
	if f.typ.Fixed || !values.IsPoints() {
		return everything()
	}
	for _, s := range values.Spans() {
		spans = append(spans, span.Point(strictBase64.AppendEncode(nil, s.Start)), span.Point(strictPaddedBase64.AppendEncode(nil, s.Start)))
	}
	return spans
}

func (base64Form) shape() shape { return shape{} }
