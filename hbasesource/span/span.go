// Package span is the algebra of byte-string ranges, in HBase's unsigned byte order.
// It serves for row keys, for cell values and for the sort keys of SQL values.
// Spans and sets share the slices they are given and never change them.
package span

import (
	"bytes"
	"fmt"
	"strings"
)

// Span is the range [Start, Stop). As in HBase, an empty Stop means no upper bound.
type Span struct{ Start, Stop []byte }

// Point returns the span that holds key alone.
func Point(key []byte) Span { return Span{key, After(key)} }

// Prefix returns the span of all keys that start with prefix.
func Prefix(prefix []byte) Span { return Span{prefix, PrefixEnd(prefix)} }

// After returns the smallest key above key.
func After(key []byte) []byte { return append(key[:len(key):len(key)], 0) }

// PrefixEnd returns the smallest key above all that start with prefix, or nil if there is none.
func PrefixEnd(prefix []byte) []byte {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] != 0xFF {
			return append(prefix[:i:i], prefix[i]+1)
		}
	}
	return nil
}

// Empty reports whether no key lies in s.
func (s Span) Empty() bool { return !s.endsAfter(s.Start) }

// IsPoint reports whether s holds its Start and nothing else.
func (s Span) IsPoint() bool {
	n := len(s.Start)
	return len(s.Stop) == n+1 && s.Stop[n] == 0 && bytes.HasPrefix(s.Stop, s.Start)
}

// Contains reports whether key lies in s.
func (s Span) Contains(key []byte) bool {
	return bytes.Compare(s.Start, key) <= 0 && s.endsAfter(key)
}

// Intersect returns the keys in both spans; the result may be Empty.
func (s Span) Intersect(other Span) Span {
	if bytes.Compare(other.Start, s.Start) > 0 {
		s.Start = other.Start
	}
	if compareStops(other.Stop, s.Stop) < 0 {
		s.Stop = other.Stop
	}
	return s
}

func (s Span) endsAfter(key []byte) bool {
	return len(s.Stop) == 0 || bytes.Compare(key, s.Stop) < 0
}

func compareStops(a, b []byte) int {
	if len(a) == 0 || len(b) == 0 {
		return len(b) - len(a)
	}
	return bytes.Compare(a, b)
}

// String prints a point as "key" and a range as ["start", "stop").
func (s Span) String() string {
	switch {
	case s.IsPoint():
		return Quote(s.Start)
	case len(s.Stop) == 0:
		return "[" + Quote(s.Start) + ", end)"
	}
	return "[" + Quote(s.Start) + ", " + Quote(s.Stop) + ")"
}

// Escape spells bytes as the HBase shell does: printable ASCII as it is, the rest as \xNN.
func Escape(raw []byte) string {
	var out strings.Builder
	for _, b := range raw {
		if b < ' ' || b > '~' || b == '\\' || b == '"' {
			fmt.Fprintf(&out, `\x%02X`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return out.String()
}

// Quote is Escape in double quotes.
func Quote(raw []byte) string { return `"` + Escape(raw) + `"` }
