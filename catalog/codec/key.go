package codec

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	maxKeyLength = 32767 // HBase's limit
	maxBuckets   = 256
)

var (
	errSalt     = errors.New("the key's first byte is not its salt; check salt=")
	errTrailing = errors.New("the key has bytes left after its last part; add a part, or declare the last one VARBINARY")
)

// Key is the layout of a table's row keys.
type Key struct {
	parts []keyPart
	salt  int
}

type keyPart struct {
	*Codec
	frame
	emptyIsNull bool   // a Phoenix part of variable length, whose NULL is a lone 0x00
	optional    bool   // the key may end before the part, which is then NULL
	separator   []byte // of a last part, which may be read but not written with one inside
	errMissing  error
}

// NewKey returns the layout of keys made of parts, after a byte for one of salt buckets unless that is 0.
//
// A separator joins the parts. Without one they are concatenated, and a part of variable length
// that is not last ends in 0x00, or 0xFF if it is descending. The last part takes the rest of the key.
// Phoenix's parts follow Phoenix's rules; there the separator 0x00 asks for the older rule, of views
// over plain tables, by which descending parts end in 0x00 too.
func NewKey(parts []*Codec, separator []byte, salt int) (*Key, error) {
	phoenixParts := 0
	for _, c := range parts {
		if c.spec.Encoding == Phoenix {
			phoenixParts++
		}
	}
	switch {
	case len(parts) == 0:
		return nil, errors.New("a row key needs at least one column; add a PRIMARY KEY")
	case salt < 0 || salt > maxBuckets:
		return nil, fmt.Errorf("salt=%d is out of range; use 1 to %d buckets", salt, maxBuckets)
	case phoenixParts > 0 && len(separator) > 0 && (phoenixParts < len(parts) || string(separator) != "\x00"):
		return nil, errors.New("encoding=phoenix has its own separators; remove separator=")
	}
	k := &Key{salt: salt}
	for i, c := range parts {
		p, err := newKeyPart(c, slices.Clone(separator), i == len(parts)-1)
		if err != nil {
			return nil, fmt.Errorf("key part %d: %w", i+1, err)
		}
		k.parts = append(k.parts, p)
	}
	for i := len(parts) - 1; i >= 0 && k.parts[i].emptyIsNull; i-- { // Phoenix leaves off trailing NULLs, and the 0x00 before them
		p := &k.parts[i]
		p.optional, p.mayEnd = true, string(p.terminator) != "\xFF"
	}
	return k, nil
}

func newKeyPart(c *Codec, separator []byte, last bool) (keyPart, error) {
	spec := c.spec
	c = c.inKey(len(separator) > 0 && spec.Encoding != Phoenix)
	p := keyPart{Codec: c, frame: frame{descending: spec.Descending, measure: c.shape.measurer()}}
	variable := p.measure == nil
	p.emptyIsNull = variable && spec.Encoding == Phoenix
	switch {
	case variable && !last && spec.Encoding == Ordered, p.emptyIsNull && spec.Type.Kind == Binary && !last:
		return p, fmt.Errorf("%s has no end mark with encoding=%s; make it the last part", spec.Type.name(), spec.Encoding)
	case p.emptyIsNull && spec.Type.Kind == Binary && spec.Descending:
		return p, errors.New("encoding=phoenix has no descending VARBINARY; remove order=desc")
	case variable && len(separator) == 0 && spec.Descending && (!last || p.emptyIsNull):
		p.terminator = []byte{0xFF}
	case last:
		p.mayEnd = true
	case variable && len(separator) == 0:
		p.terminator = []byte{0}
	case variable || spec.Encoding != Phoenix:
		p.terminator = separator
	}
	if last && variable && !p.emptyIsNull && (spec.Type.Kind == Text || spec.Type.Kind == Binary) {
		p.separator = separator
	}
	if t, ok := c.form.(*textTime); ok && variable && p.endsEarly(p.stored(t.spell(nil, 0))) {
		return p, fmt.Errorf("%s as text contains the separator; give it a format=, such as \"%s\", which fixes its width", spec.Type.name(), defaultPatterns[spec.Type.Kind])
	}
	p.errMissing = p.missingError()
	return p, nil
}

// inKey returns the codec that c is as a key part, where fixed-length strings are stricter.
func (c *Codec) inKey(separated bool) *Codec {
	switch f := c.form.(type) {
	case *paddedBinary:
		return newCodec(c.spec, &verbatim{f.checker})
	case *char:
		if separated {
			return newCodec(c.spec, &char{f.checker, boundedPadding})
		}
		return newCodec(c.spec, &char{f.checker, sortedPadding})
	}
	return c
}

func (p *keyPart) missingError() error {
	want := p.Type().name()
	if p.Width() > 0 {
		want += " of " + byteCount(p.Width())
	}
	if len(p.terminator) > 0 {
		want += " followed by " + span.Quote(p.terminator)
	}
	return fmt.Errorf("the key has no %s here; check the key's columns, their encoding= and separator=", want)
}

func (p *keyPart) nullable() bool { return p.emptyIsNull || p.spec.Encoding == Ordered }

// Split cuts key into the bytes of each part. On error the parts that were not found are nil;
// the others are not, even when empty. Bytes left over count against the last part.
func (k *Key) Split(key []byte, parts [][]byte) error {
	parts = parts[:len(k.parts)]
	if k.salt > 0 {
		if len(key) == 0 || key[0] != k.bucket(key[1:]) {
			clear(parts)
			return errSalt
		}
		key = key[1:]
	}
	if key == nil {
		key = []byte{}
	}
	for i := range k.parts {
		length, next := k.parts[i].cut(key)
		if length < 0 {
			clear(parts[i:])
			return k.parts[i].errMissing
		}
		parts[i], key = key[:length], key[next:]
	}
	if len(key) > 0 {
		parts[len(parts)-1] = nil
		return errTrailing
	}
	return nil
}

// cut returns the length of the part that key starts with, or -1, and where the next part starts.
func (p *keyPart) cut(key []byte) (length, next int) {
	switch {
	case p.measure != nil:
		length = p.measureStored(key)
		if length < 0 || len(p.terminator) > 0 && !bytes.HasPrefix(key[length:], p.terminator) {
			return -1, 0
		}
	case len(p.terminator) == 0 || p.optional && len(key) == 0:
		return len(key), len(key)
	case p.emptyIsNull && len(key) > 0 && key[0] == 0:
		return 0, 1
	default:
		if length = bytes.Index(key, p.terminator); length < 0 && p.mayEnd {
			return len(key), len(key)
		}
		if length == 0 && p.emptyIsNull {
			return -1, 0
		}
	}
	return length, length + len(p.terminator)
}

func (p *keyPart) measureStored(key []byte) int {
	if p.spec.Encoding != Ordered {
		return lengthWithin(key, p.shape.width)
	}
	if p.descending {
		return measureOrdered(key, 0xFF)
	}
	return measureOrdered(key, 0)
}

// DecodePart is Codec.Decode for the bytes that Split found for part i.
func (k *Key) DecodePart(i int, raw []byte, arena *[]byte) (Value, error) {
	return k.parts[i].Decode(raw, arena)
}

// Append appends the key of values, one for each part. It refuses a key that would not read back.
func (k *Key) Append(dst []byte, values []Value) ([]byte, error) {
	if len(values) != len(k.parts) {
		return dst, fmt.Errorf("the key has %d parts, and %d values were given", len(k.parts), len(values))
	}
	out := dst
	if k.salt > 0 {
		out = append(out, 0)
	}
	start := len(out)
	end := start // of the key, if only NULLs follow
	for i := range k.parts {
		p := &k.parts[i]
		if values[i].Null && p.emptyIsNull {
			out = append(out, 0)
			continue
		}
		var err error
		if out, err = p.appendValue(out, values[i]); err != nil {
			return dst, fmt.Errorf("key part %d: %w", i+1, err)
		}
		if end = len(out); p.mayEnd {
			end -= len(p.terminator)
		}
	}
	switch out = out[:end]; {
	case end == start:
		return dst, errors.New("HBase has no empty row key; give the key a value")
	case end-len(dst) > maxKeyLength:
		return dst, fmt.Errorf("the row key is %d bytes long, and HBase allows %d; shorten it", end-len(dst), maxKeyLength)
	case k.salt > 0:
		out[start-1] = k.bucket(out[start:])
	}
	return out, nil
}

func (p *keyPart) appendValue(dst []byte, v Value) ([]byte, error) {
	if v.Null && !p.nullable() {
		return nil, fmt.Errorf("%s cannot be NULL in a key; give a value", p.Type().name())
	}
	out, err := p.Append(dst, v)
	if err != nil {
		return nil, err
	}
	switch stored := out[len(dst):]; {
	case p.measure == nil && p.endsEarly(stored):
		return nil, separatorError(p.terminator)
	case len(p.separator) > 0 && bytes.Contains(stored, p.separator):
		return nil, separatorError(p.separator)
	}
	return append(out, p.terminator...), nil
}

func separatorError(separator []byte) error {
	return fmt.Errorf("the stored value contains %s, which separates the key's parts; change the value or use another separator=", span.Quote(separator))
}

// bucket returns the salt of the rest of a key, as Phoenix computes it.
func (k *Key) bucket(rest []byte) byte {
	hash := int32(1)
	for _, b := range rest {
		hash = 31*hash + int32(int8(b))
	}
	remainder := hash % int32(k.salt)
	return byte(max(remainder, -remainder))
}

// Buckets returns the salt buckets, or nil if there are none. Within one, keys sort by their parts.
func (k *Key) Buckets() (buckets []span.Span) {
	for bucket := range k.salt {
		buckets = append(buckets, span.Prefix([]byte{byte(bucket)}))
	}
	return buckets
}
