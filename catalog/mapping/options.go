package mapping

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hsqld/hsqld/hbasesource/span"
)

var (
	tableKeys  = []string{"table", "separator", "salt", "encoding", "family", "splits", "versions", "ttl", "compression"}
	columnKeys = []string{"cell", "family", "timestamp", "encoding", "format", "order", "invalid", "slot", "absent"}

	// Prose may mention "HBase:", so in another case the marker counts only before a pair.
	marker     = regexp.MustCompile(`hbase:|(?i:(hbase:)\s*\w+\s*=)`)
	pair       = regexp.MustCompile(`^(\w+)\s*=\s*(?:"([^"]*)"|([^\s,"]+))(?:[\s,]+|$)`)
	splitsPair = regexp.MustCompile(`^((?i)splits)\s*=\s*(?:"([^"]*)"|([^\s"]*[^\s,"]))(?:[\s,]+|$)`)
	hexEscape  = regexp.MustCompile(`\\x[0-9A-Fa-f]{2}`)
)

// options are the key=value pairs of one comment, with the values as they were typed.
type options map[string]string

func parseOptions(comment string, known []string) (options, error) {
	found := options{}
	at := marker.FindStringIndex(comment)
	if at == nil {
		return found, nil
	}
	for rest := strings.TrimSpace(comment[at[0]+len("hbase:"):]); rest != ""; {
		match := splitsPair.FindStringSubmatch(rest)
		if match == nil {
			match = pair.FindStringSubmatch(rest)
		}
		if match == nil {
			return nil, fmt.Errorf(`cannot read %q: after "hbase:" write key=value pairs, `+
				`with double quotes around a value that has spaces or commas`, rest)
		}
		key := strings.ToLower(match[1])
		if !slices.Contains(known, key) {
			return nil, fmt.Errorf("unknown key %q; the keys allowed here are %s", match[1], strings.Join(known, ", "))
		}
		if found.has(key) {
			return nil, fmt.Errorf("%s= is given twice; keep one", key)
		}
		found[key], rest = match[2]+match[3], rest[len(match[0]):]
	}
	return found, nil
}

func (o options) has(key string) bool {
	_, ok := o[key]
	return ok
}

// bytes returns a value with its \xNN escapes undone.
func (o options) bytes(key string) string { return unescape(o[key]) }

// number returns a whole number from 1 to most, or 0 if the key is absent.
func (o options) number(key string, most int) (int, error) {
	if !o.has(key) {
		return 0, nil
	}
	n, err := strconv.Atoi(o[key])
	if err != nil || n < 1 || n > most {
		return 0, fmt.Errorf("%s=%s: give a whole number from 1 to %d", key, o[key], most)
	}
	return n, nil
}

// choice returns a value in lower case, or "" if the key is absent.
func (o options) choice(key string, allowed ...string) (string, error) {
	value := strings.ToLower(o[key])
	if o.has(key) && !slices.Contains(allowed, value) {
		return "", fmt.Errorf("%s=%s: the choices are %s", key, o[key], strings.Join(allowed, ", "))
	}
	return value, nil
}

func unescape(text string) string {
	return hexEscape.ReplaceAllStringFunc(text, func(escape string) string {
		b, _ := strconv.ParseUint(escape[len(`\x`):], 16, 8)
		return string([]byte{byte(b)})
	})
}

func spell(raw string) string { return span.Escape([]byte(raw)) }

// Comment spells alternating keys and values, which may hold any bytes, as a mapping comment.
func Comment(keysAndValues ...string) string {
	if len(keysAndValues) == 0 {
		return ""
	}
	comment := "hbase:"
	for kv := range slices.Chunk(keysAndValues, 2) {
		value := spell(kv[1])
		if value == "" || strings.ContainsAny(value, " ,") {
			value = `"` + value + `"`
		}
		comment += " " + kv[0] + "=" + value
	}
	return comment
}

// withPair adds a pair to a comment's mapping, which it starts if there is none.
func withPair(comment, key, value string) string {
	pair := Comment(key, value)
	if marker.MatchString(comment) {
		pair = strings.TrimPrefix(pair, "hbase: ")
	}
	return strings.TrimSpace(comment + " " + pair)
}

// KeepMapping returns the comment that takes the place of old. Tools restate a column without its
// comment, so the old mapping stays if the new comment has none; and if the new mapping names no
// cell, it is still about the old one.
func KeepMapping(old, changed string) string {
	at := marker.FindStringIndex(old)
	if at == nil {
		return changed
	}
	if !marker.MatchString(changed) {
		return strings.TrimSpace(changed + " " + old[at[0]:])
	}
	before, _ := parseOptions(old, columnKeys)
	after, err := parseOptions(changed, columnKeys)
	if err == nil && before.has("cell") && !after.has("cell") && !after.has("family") && !after.has("timestamp") {
		changed = withPair(changed, "cell", before.bytes("cell"))
	}
	if err == nil && before.has("absent") && !after.has("absent") {
		changed = withPair(changed, "absent", before.bytes("absent"))
	}
	return changed
}
