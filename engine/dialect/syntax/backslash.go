package syntax

import "strings"

// keepBackslashes doubles the backslashes of a string that MySQL keeps and the parser would drop:
// those before _ and %, or all of them under NO_BACKSLASH_ESCAPES.
func keepBackslashes(literal string, noEscapes bool) string {
	if noEscapes || !strings.Contains(literal, `\`) {
		return strings.ReplaceAll(literal, `\`, `\\`)
	}
	return likeEscapes.Replace(literal)
}

var likeEscapes = strings.NewReplacer(`\\`, `\\`, `\_`, `\\_`, `\%`, `\\%`)
