package mapping

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hsqld/hsqld/hbasesource/span"
)

const maxNameLength = 64 // characters, as in MySQL

var nameTag = regexp.MustCompile(`(?i)~[0-9a-f]{8}$`)

// ColumnNames turns names of any bytes into distinct SQL column names.
//
// What a name cannot hold is spelled \xNN. A name that is too long ends in a checksum, and so does
// one that repeats an earlier one, or has capitals and differs from another only in case.
// Nothing else about a name depends on the others.
func ColumnNames(wanted []string) []string {
	names, spellings := make([]string, len(wanted)), map[string]int{}
	for i, name := range wanted {
		names[i] = spellName(name)
		spellings[foldCase(names[i])]++
	}
	taken := map[string]bool{}
	for i, name := range names {
		folded := foldCase(name)
		clashes := taken[folded] || spellings[folded] > 1 && wanted[i] != foldCase(wanted[i])
		if clashes || name == "" || utf8.RuneCountInString(name) > maxNameLength || nameTag.MatchString(name) {
			names[i] = tagged(name, wanted[i])
		}
		for taken[foldCase(names[i])] {
			names[i] = tagged(name, names[i])
		}
		taken[foldCase(names[i])] = true
	}
	return names
}

func foldCase(name string) string { return strings.ToLower(strings.ToUpper(name)) }

func spellName(name string) string {
	unfit := func(r rune) bool { return !unicode.IsPrint(r) || r >= utf8.RuneError || r == '\\' }
	if strings.ContainsFunc(name, unfit) {
		name = span.Escape([]byte(name))
	}
	if rest, ok := strings.CutSuffix(name, " "); ok {
		name = rest + `\x20`
	}
	return strings.ReplaceAll(name, "`", `\x60`)
}

func tagged(name, identity string) string {
	tag := fmt.Sprintf("~%08x", crc32.ChecksumIEEE([]byte(identity)))
	return fmt.Sprintf("%.*s%s", maxNameLength-len(tag), name, tag)
}
