package wire

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

const (
	utf8mb4Collation = 255
	binaryCollation  = 63
)

var (
	// verbatimCharsets are those in which text crosses the wire as the engine holds it.
	verbatimCharsets = []string{"utf8mb4", "utf8mb3", "utf8", "binary", ""}
	// narrowCharsets are what shells choose in the C locale. Results are converted to them,
	// but a statement must be plain ASCII: converting it would corrupt its binary literals.
	narrowCharsets = []string{"latin1", "ascii"}

	charsetVariables = []string{"character_set_client", "character_set_connection", "character_set_results"}
)

func isNarrow(charset string) bool { return slices.Contains(narrowCharsets, strings.ToLower(charset)) }

func checkSupported(charset string) error {
	if isNarrow(charset) || slices.Contains(verbatimCharsets, strings.ToLower(charset)) {
		return nil
	}
	return newError(1115, "Unsupported character set '%s': connect with utf8mb4 (in ODBC, choose the Unicode driver)", charset)
}

// adoptCharset applies the collation that the client named in its handshake. One that is
// unknown leaves the default, as in MySQL.
func adoptCharset(ctx *sql.Context, id uint8) error {
	collation := sql.CollationID(id)
	if collation == sql.Collation_Unspecified || collation.Name() == "" {
		return nil
	}
	charset := collation.CharacterSet().Name()
	if charset == "utf8mb4" && collation.Sorter() != nil { // literals compare by it, as in MySQL
		return ctx.SetSessionVariable(ctx, "collation_connection", collation.Name())
	} else if !isNarrow(charset) {
		return checkSupported(charset)
	}
	return errors.Join(
		ctx.SetSessionVariable(ctx, "character_set_client", charset),
		ctx.SetSessionVariable(ctx, "character_set_results", charset),
	)
}

// checkCharset refuses text that the engine would misread as UTF-8.
func (c *conn) checkCharset(text string) error {
	charset, _ := c.variable("character_set_client").(string)
	if isNarrow(charset) && strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return newError(1115, "Only ASCII can be sent in character set '%s': run SET NAMES utf8mb4, "+
			"or connect with --default-character-set=utf8mb4", charset)
	}
	return nil
}

// keepCharsetSupported runs a statement and, if it was a SET that chose an unsupported
// character set, puts the earlier one back and fails.
func keepCharsetSupported(ctx *sql.Context, statement sqlparser.Statement, work func() error) error {
	if _, ok := statement.(*sqlparser.Set); !ok {
		return work()
	}
	before := map[string]any{}
	for _, name := range append([]string{"collation_connection"}, charsetVariables...) {
		before[name], _ = ctx.GetSessionVariable(ctx, name)
	}
	err := work()
	for _, name := range charsetVariables {
		value, _ := ctx.GetSessionVariable(ctx, name)
		charset, _ := value.(string)
		if refusal := checkSupported(charset); refusal != nil {
			for name, value := range before {
				_ = ctx.SetSessionVariable(ctx, name, value) // it held this value a moment ago
			}
			return refusal
		}
	}
	return err
}
