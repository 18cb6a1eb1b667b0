package pushdown

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql/expression"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// like turns the fixed start of a pattern into a range.
func (t *translator) like(e *expression.Like, want bool) (vector.Predicate, string) {
	field, ok := e.LeftChild.(*expression.GetField)
	if !ok || !isConstant(t.ctx, e.RightChild) || e.Escape != nil && !isConstant(t.ctx, e.Escape) {
		return nil, notAComparison
	}
	column := t.Table.Columns[field.Index()]
	if !column.Native {
		return nil, whyNotNative(column)
	}
	kind := column.Codec.Type().Kind
	prefix, rest, ok := t.splitPattern(e)
	if !ok || kind != codec.Text && kind != codec.Binary {
		return nil, "SQL converts " + column.Name + " before it matches it"
	}
	values := span.Of(span.Prefix(prefix))
	if rest == "" {
		values = span.Of(span.Point(prefix))
	}
	switch exact := strings.Trim(rest, "%") == ""; {
	case exact && !want:
		values = values.Complement()
	case !exact && (!want || len(prefix) == 0):
		return nil, "the pattern is more than a prefix"
	case !exact:
		starts := vector.NewIn(t.Column(field.Index()), codec.Domain{Values: values})
		return vector.AllOf(starts, t.opaque(e, true)), ""
	}
	return vector.NewIn(t.Column(field.Index()), codec.Domain{Values: values}), ""
}

// splitPattern returns the bytes that every match starts with, and the pattern from its first wildcard on.
func (t *translator) splitPattern(e *expression.Like) (prefix []byte, rest string, ok bool) {
	value, err := e.RightChild.Eval(t.ctx, nil)
	pattern, ok := t.bytesOf(e.RightChild, value)
	escape := byte('\\')
	if e.Escape != nil && ok {
		value, err = e.Escape.Eval(t.ctx, nil)
		text, _ := value.(string)
		if ok = len(text) == 1 && text != "%" && text != "_"; ok {
			escape = text[0]
		}
	}
	if err != nil || !ok {
		return nil, "", false
	}
	for i := 0; i < len(pattern); i++ {
		if b := pattern[i]; b == '%' || b == '_' || b == escape && i == len(pattern)-1 {
			return prefix, string(pattern[i:]), true
		} else if b == escape {
			i++
		}
		prefix = append(prefix, pattern[i])
	}
	return prefix, "", true
}
