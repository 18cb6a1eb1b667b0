package syntax

import "strings"

// keepBackslashes doubles the backslashes of a string that MySQL keeps and the parser would drop:
// those before _ and %, or all of them under NO_BACKSLASH_ESCAPES. A COMMENT also keeps those
// before x, because a mapping spells bytes as \xNN and people do not think of doubling that.
func keepBackslashes(literal string, noEscapes, isComment bool) string {
	switch {
	case noEscapes || !strings.Contains(literal, `\`):
		return strings.ReplaceAll(literal, `\`, `\\`)
	case isComment:
		return commentEscapes.Replace(literal)
	}
	return likeEscapes.Replace(literal)
}

var (
	likeEscapes    = strings.NewReplacer(`\\`, `\\`, `\_`, `\\_`, `\%`, `\\%`)
	commentEscapes = strings.NewReplacer(`\\`, `\\`, `\_`, `\\_`, `\%`, `\\%`, `\x`, `\\x`)
)
