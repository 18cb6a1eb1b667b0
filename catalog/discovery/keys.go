package discovery

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/hsqld/hsqld/catalog/codec"
)

const (
	maxKeyParts = 8
	// separators are in order of preference: the last ones are also common within a part.
	separators = "\x00\x01\x02\x1F|:#~^;,/\t!$+=_-"
)

// keyLayout is a way to cut row keys that fits all of the sampled ones.
type keyLayout struct {
	salt      int
	separator string
	parts     []keyPart
}

type keyPart struct {
	guess
	values []string
}

// guessKey returns the first layout that explains the keys, or else the whole key as one part.
func guessKey(keys []string) keyLayout {
	if len(keys) == 0 {
		return wholeKey(keys)
	}
	if salt := findSalt(keys); salt > 0 {
		unsalted := each(keys, func(key string) string { return key[1:] })
		layout := guessUnsalted(unsalted)
		layout.salt = salt
		return layout
	}
	return guessUnsalted(keys)
}

func guessUnsalted(keys []string) keyLayout {
	if part := textPart(keys); all(keys, isText) && part.encoding != "" {
		return keyLayout{parts: []keyPart{part}} // a number or a date, whose dashes separate nothing
	}
	if separator := findSeparator(keys); separator != "" {
		return separated(keys, separator)
	}
	if parts := concatenated(keys, maxKeyParts); parts != nil && !all(keys, isText) {
		return keyLayout{parts: parts}
	}
	return wholeKey(keys)
}

func wholeKey(keys []string) keyLayout {
	return keyLayout{parts: []keyPart{{guess{sqlType: wholeKeyType(keys)}, keys}}}
}

// findSalt returns the number of buckets with which Phoenix would compute each key's first byte.
func findSalt(keys []string) int {
	const enoughKeys = 16 // for a chance of 1 in 65,536, with two buckets
	highest := int(slices.Max(keys)[0])
	if len(keys) < enoughKeys || highest == 0 || !all(keys, func(key string) bool { return len(key) > 1 }) {
		return 0
	}
	rest, _ := codec.New(codec.Spec{Type: codec.Type{Kind: codec.Binary}}) // a constant spec that is valid
	parts := make([][]byte, 1)
	for buckets := highest + 1; ; buckets++ {
		layout, err := codec.NewKey([]*codec.Codec{rest}, nil, buckets)
		if err != nil {
			return 0
		}
		if all(keys, func(key string) bool { return layout.Split([]byte(key), parts) == nil }) {
			return buckets
		}
	}
}

// findSeparator returns a byte that cuts every key into text parts, or "".
func findSeparator(keys []string) string {
	for separator := range strings.SplitSeq(separators, "") {
		count := partCount(keys, separator)
		if count < 2 || count > maxKeyParts || longest(keys) > keyCharacters/maxKeyParts || separator == "-" && all(keys, isUUID) {
			continue
		}
		if all(keys, func(key string) bool {
			return all(strings.SplitN(key, separator, count), func(part string) bool { return part != "" && isText(part) })
		}) {
			return separator
		}
	}
	return ""
}

// partCount returns the fewest parts of any key. The last part takes whatever else a key has.
func partCount(keys []string, separator string) int {
	return 1 + slices.Min(each(keys, func(key string) int { return strings.Count(key, separator) }))
}

func isUUID(key string) bool {
	return slices.Equal(each(strings.Split(key, "-"), func(group string) int { return len(group) }), []int{8, 4, 4, 4, 12})
}

func separated(keys []string, separator string) keyLayout {
	layout, count := keyLayout{separator: separator}, partCount(keys, separator)
	for i := range count {
		layout.parts = append(layout.parts, textPart(each(keys, func(key string) string {
			return strings.SplitN(key, separator, count)[i]
		})))
	}
	return layout
}

// textPart types a part whose end is marked.
func textPart(values []string) keyPart {
	g := refine(values)
	if g.encoding != codec.AsText {
		g = ampleText(values)
	}
	return keyPart{g, values}
}

func ampleText(values []string) guess { return guess{sqlType: varchar(max(255, longest(values)))} }

// concatenated cuts binary keys into Bytes numbers and text, in at most the given number of parts.
// It returns nil if they do not come apart that way.
func concatenated(keys []string, most int) []keyPart {
	if most == 0 || slices.Contains(keys, "") || longest(keys) > keyCharacters/maxKeyParts {
		return nil
	}
	if all(keys, isText) {
		return []keyPart{textPart(keys)}
	}
	for _, cut := range firstParts(keys) {
		if longest(cut.rest) == 0 {
			return []keyPart{cut.part}
		}
		if rest := concatenated(cut.rest, most-1); rest != nil {
			return append([]keyPart{cut.part}, rest...)
		}
	}
	return nil
}

// keyCut is a part and what follows it in each key.
type keyCut struct {
	part keyPart
	rest []string
}

// cutAt cuts each key at the same place.
func cutAt(keys []string, width int) (values, rest []string) {
	return each(keys, func(key string) string { return key[:width] }), each(keys, func(key string) string { return key[width:] })
}

// firstParts lists what the keys may start with, the likeliest first.
func firstParts(keys []string) (cuts []keyCut) {
	for _, width := range []int{8, 4} {
		if all(keys, func(key string) bool { return len(key) >= width }) {
			if values, rest := cutAt(keys, width); isKeyNumber(values) {
				cuts = append(cuts, keyCut{keyPart{refine(values), values}, rest})
			}
		}
	}
	printable := each(keys, printablePrefix)
	if slices.Min(printable) < slices.Max(printable) {
		return slices.Concat(cuts, terminatedText(keys), fixedText(keys, slices.Min(printable)))
	}
	// The first byte of a number that follows may be printable too.
	return slices.Concat(cuts, fixedText(keys, printable[0]), fixedText(keys, printable[0]-1), terminatedText(keys))
}

func fixedText(keys []string, width int) []keyCut {
	const longestChar = 255
	if width < 1 || width > longestChar {
		return nil
	}
	values, rest := cutAt(keys, width)
	return []keyCut{{keyPart{guess{sqlType: "char(" + strconv.Itoa(width) + ")"}, values}, rest}}
}

func terminatedText(keys []string) []keyCut {
	var values, rests []string
	for _, key := range keys {
		text, rest, _ := strings.Cut(key, "\x00")
		if text == "" || rest == "" || !isText(text) {
			return nil
		}
		values, rests = append(values, text), append(rests, rest)
	}
	return []keyCut{{keyPart{ampleText(values), values}, rests}}
}

// isKeyNumber is stricter than guessType about a long, which could be two ints, or an int and text.
func isKeyNumber(values []string) bool {
	switch guessType(values) {
	case asInt:
		return true
	case asLong:
		return refine(values) != asLong || all(values, func(value string) bool { n := signed(value); return n == int64(int32(n)) })
	}
	return false
}

func printablePrefix(key string) int {
	return cmp.Or(1+strings.IndexFunc(key, func(r rune) bool { return r < ' ' || r > '~' }), 1+len(key)) - 1
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
