package codec

import (
	"fmt"
	"strings"
)

// Encoding is a family of byte layouts.
type Encoding string

// The encodings.
const (
	Bytes   Encoding = "bytes"   // HBase's Bytes class; the default
	AsText  Encoding = "text"    // as Hive and the HBase shell write
	Phoenix Encoding = "phoenix" // Apache Phoenix
	Ordered Encoding = "ordered" // HBase's OrderedBytes class
)

// The words that Spec.Format may be, besides a pattern of MySQL's % codes.
const (
	FormatSeconds       = "seconds"
	FormatMillis        = "millis"
	FormatMicros        = "micros"
	FormatReverseMillis = "reverse-millis" // Long.MAX_VALUE minus the milliseconds
	FormatUnsigned      = "unsigned"       // Phoenix's UNSIGNED_FLOAT, _DOUBLE, _DATE, _TIME and _TIMESTAMP
	FormatBase64        = "base64"         // Hive's BINARY as text
	FormatCopy          = "copy"           // OrderedBytes' copied blob
)

// Spec says how a column is stored.
type Spec struct {
	Type       Type
	Encoding   Encoding
	Format     string
	Descending bool // every byte is inverted
	Canonical  bool // a number as text decodes only from the spelling that Append writes
}

func (s Spec) form() (form, error) {
	if err := s.Type.validate(); err != nil {
		return nil, err
	}
	switch s.Encoding {
	case Bytes, AsText, Phoenix, Ordered:
	default:
		return nil, fmt.Errorf("unknown encoding %q; use bytes, text, phoenix or ordered", s.Encoding)
	}
	if s.Type.isTemporal() {
		return s.temporalForm()
	}
	if word := s.formatWord(); s.Format != "" && s.Format != word {
		if word == "" {
			return nil, s.badFormat("remove it")
		}
		return nil, s.badFormat("remove it or use format=" + word)
	}
	switch s.Encoding {
	case AsText:
		return s.textForm(), nil
	case Phoenix:
		return s.phoenixForm(), nil
	case Ordered:
		return s.orderedForm()
	}
	return s.bytesForm(), nil
}

// formatWord returns the one format that a type other than a date or time may have.
func (s Spec) formatWord() string {
	switch kind := s.Type.Kind; {
	case kind == Float && s.Encoding == Phoenix:
		return FormatUnsigned
	case kind == Binary && s.Encoding == Ordered:
		return FormatCopy
	case kind == Binary && s.Encoding != Phoenix:
		return FormatBase64
	}
	return ""
}

func (s Spec) badFormat(cure string) error {
	return fmt.Errorf("format=%s does not apply to %s with encoding=%s; %s", s.Format, s.Type.name(), s.Encoding, cure)
}

func (s Spec) bytesForm() form {
	switch t := s.Type; t.Kind {
	case Int:
		return newInteger(t, twosComplement)
	case Uint:
		return newInteger(t, unsigned)
	case Bool:
		return byteBool{}
	case Float:
		return float{t.Size, rawBits}
	case Decimal:
		return bigDecimal{newDecimals(t)}
	}
	return s.stringForm()
}

func (s Spec) textForm() form {
	switch t := s.Type; t.Kind {
	case Int, Uint:
		return newTextInteger(t, s.Canonical)
	case Bool:
		return textBool{s.Canonical}
	case Float:
		return textFloat{t.Size, s.Canonical, t.rangeError()}
	case Decimal:
		return textDecimal{newDecimals(t), s.Canonical}
	}
	return s.stringForm()
}

func (s Spec) stringForm() form {
	switch t := s.Type; {
	case s.Format == FormatBase64:
		return base64Form{newChecker(t)}
	case t.Fixed && t.Kind == Text:
		return &char{checker: newChecker(t)}
	case t.Fixed:
		return &paddedBinary{newChecker(t)}
	}
	return &verbatim{newChecker(s.Type)}
}

func (s Spec) temporalForm() (form, error) {
	isPattern := strings.Contains(s.Format, "%")
	switch {
	case isPattern && (s.Encoding == Phoenix || s.Encoding == Ordered):
		return nil, s.badFormat("a pattern needs encoding=text")
	case isPattern || s.Encoding == AsText && s.Format == "":
		return newTextTime(s.Type, s.Format)
	}
	count := Spec{Type: Type{Kind: Int, Size: 8}, Encoding: s.Encoding, Canonical: s.Canonical}
	format := s.Format
	if s.Encoding == Phoenix && format == FormatUnsigned {
		count.Type.Kind, format = Uint, ""
	}
	unit, known := epochUnits[format]
	if !known || format == FormatReverseMillis && s.Type.Kind == Time {
		return nil, s.badFormat("use seconds, millis, micros, reverse-millis for a date, or a pattern such as %Y-%m-%d")
	}
	ticks, err := count.form()
	if err != nil {
		return nil, err
	}
	e := newEpoch(s.Type, ticks, unit, format == FormatReverseMillis, count.Type.Kind == Uint)
	if s.Encoding == Phoenix && format == "" && s.Type.Kind == Datetime && s.Type.Scale > 3 {
		return phoenixTimestamp{e}, nil
	}
	return e, nil
}
