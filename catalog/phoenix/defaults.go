package phoenix

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource/span"
)

var (
	bareLiteral   = regexp.MustCompile(`(?i)^(?:-?[\d.]+(?:E[-+]?\d+)?|true|false)$`)
	negated       = regexp.MustCompile(`^\((.+) \* -1\)$`)     // how Phoenix records a negative integer
	stringLiteral = regexp.MustCompile(`^'((?:[^'\\]|'')*)'$`) // Phoenix records a backslash as it is, and reads it as an escape
	// Phoenix reads a time with no zone as UTC.
	timeLiteral = regexp.MustCompile(`^(?:(?:UNSIGNED_)?(?:DATE|TIME|TIMESTAMP) )?'(\d{4}-\d\d-\d\d)(?:[ T]([\d:.]+)Z?)?'$`)
)

// evaluate returns the cell that stands for a column's DEFAULT, which must be a literal.
func evaluate(expression string, t sqlType) ([]byte, error) {
	if expression = strings.TrimSpace(expression); strings.EqualFold(expression, "null") || expression == "''" {
		return nil, nil
	}
	notLiteral := fmt.Errorf("its DEFAULT, %s, is not a plain literal of its type", span.Quote([]byte(expression)))
	stored, err := codecOf(t)
	if err != nil {
		return nil, err
	}
	text, ok := literal(expression, stored.Type().Kind)
	if !ok || t.raw != "" {
		return nil, notLiteral
	}
	spelled, err := codec.New(codec.Spec{Type: stored.Type(), Encoding: codec.AsText})
	if err != nil {
		return nil, err
	}
	value, err := spelled.Decode([]byte(text), new([]byte))
	if err != nil {
		return nil, notLiteral
	}
	return stored.Append(nil, value)
}

// literal returns the value of an expression as encoding=text spells it.
func literal(expression string, kind codec.Kind) (text string, ok bool) {
	switch kind {
	case codec.Text, codec.Binary:
		if match := stringLiteral.FindStringSubmatch(expression); match != nil {
			return strings.ReplaceAll(match[1], "''", "'"), true
		}
		return "", false
	case codec.Datetime:
		if match := timeLiteral.FindStringSubmatch(expression); match != nil {
			return match[1] + " " + cmp.Or(match[2], "00:00:00"), true
		}
		return "", false
	}
	expression = negated.ReplaceAllString(expression, "-$1")
	return expression, bareLiteral.MatchString(expression)
}

// codecOf asks package mapping how values of a type are stored.
func codecOf(t sqlType) (*codec.Codec, error) {
	table, err := mapping.Compile("phoenix", "default", mapping.Phoenix, mapping.Definition{
		Columns: []mapping.ColumnDefinition{{Name: "value", Type: t.name, Comment: mapping.Comment("format", t.format)}},
		Key:     []string{"value"},
		Comment: mapping.Comment("table", "t", "encoding", string(codec.Phoenix)),
	})
	if err != nil {
		return nil, err
	}
	return table.Columns[0].Codec, nil
}
