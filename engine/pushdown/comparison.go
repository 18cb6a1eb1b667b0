package pushdown

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// outcomes is a set of the ways in which a comparison can come out.
type outcomes uint8

const (
	less outcomes = 1 << iota
	equal
	greater
)

func outcomesOf(e expression.Comparer) (outcomes, bool) {
	switch e.(type) {
	case *expression.Equals:
		return equal, true
	case *expression.LessThan:
		return less, true
	case *expression.LessThanOrEqual:
		return less | equal, true
	case *expression.GreaterThan:
		return greater, true
	case *expression.GreaterThanOrEqual:
		return greater | equal, true
	}
	return 0, false
}

// compare undoes outcomesOf.
func (o outcomes) compare(left, right sql.Expression) sql.Expression {
	switch o {
	case less:
		return expression.NewLessThan(left, right)
	case less | equal:
		return expression.NewLessThanOrEqual(left, right)
	case greater:
		return expression.NewGreaterThan(left, right)
	case greater | equal:
		return expression.NewGreaterThanOrEqual(left, right)
	}
	return expression.NewEquals(left, right)
}

// mirrored returns the outcomes with the two sides swapped.
func (o outcomes) mirrored() outcomes { return o&equal | o&less<<2 | o&greater>>2 }

// cut divides a column's values by how they compare with a constant. The rest are greater.
type cut struct{ less, equal span.Set }

func (c cut) values(accepted outcomes) span.Set {
	if accepted&greater != 0 {
		return c.values(^accepted & (less | equal)).Complement()
	}
	switch accepted {
	case less:
		return c.less
	case equal:
		return c.equal
	case less | equal:
		return span.Union(c.less, c.equal)
	}
	return span.Set{}
}

func cutAt(key []byte) cut { return cut{span.Below(key), span.Of(span.Point(key))} }

func (t *translator) comparison(e expression.Comparer, accepted outcomes, want bool) (vector.Predicate, string) {
	subject, constant := e.Left(), e.Right()
	if left, ok := subject.(expression.Tuple); ok {
		if right, ok := constant.(expression.Tuple); ok && len(left) == len(right) {
			return t.tuples(left, right, accepted, want), ""
		}
	}
	if pair := t.pair(subject, constant, accepted, want); pair != nil {
		return pair, ""
	}
	if isConstant(t.ctx, subject) {
		subject, constant, accepted = constant, subject, accepted.mirrored()
	}
	field := risingWith(subject)
	if field == nil || !isConstant(t.ctx, constant) {
		return nil, notAComparison
	}
	column := t.Table.Columns[field.Index()]
	if !column.Native {
		return nil, whyNotNative(column)
	}
	value, err := constant.Eval(t.ctx, nil)
	if err != nil {
		return nil, err.Error()
	} else if value == nil {
		return vector.Or{}, ""
	}
	if !want {
		accepted ^= less | equal | greater
	}
	c, ok := t.cutBy(subject, field.Index(), constant, value)
	if !ok {
		return nil, fmt.Sprintf("SQL converts %s before it compares it with %s", column.Name, constant)
	}
	values := c.values(accepted)
	if t.followsClockChanges(column) {
		hint := vector.NewIn(t.Column(field.Index()), codec.Domain{Values: allowForClockChanges(values, c, accepted)})
		return vector.Hinted{Predicate: t.opaque(e, want), Hint: hint}, ""
	}
	return vector.NewIn(t.Column(field.Index()), codec.Domain{Values: values}), ""
}

func whyNotNative(column *mapping.Column) string {
	if text, ok := column.Type.(sql.StringType); ok {
		return "the collation " + text.Collation().Name() + " is not byte order"
	}
	return column.Type.Type().String() + " values do not compare as their bytes"
}

func (t *translator) cutBy(subject sql.Expression, index int, constant sql.Expression, value any) (cut, bool) {
	stored := t.Table.Columns[index].Codec.Type()
	if stored.Kind == codec.Text || stored.Kind == codec.Binary {
		text, ok := t.bytesOf(constant, value)
		return cutAt(text), ok
	}
	p, ok := t.newProber(subject, index, expression.NewLiteral(value, constant.Type(t.ctx)))
	if !ok {
		return cut{}, false
	}
	return p.cut()
}

// bytesOf returns a constant's bytes, if SQL compares a native string column with it byte by byte.
func (t *translator) bytesOf(constant sql.Expression, value any) ([]byte, bool) {
	collation, coercibility := sql.GetCoercibility(t.ctx, constant)
	bytewise := collation == mapping.ByCodePoint || collation == sql.Collation_binary
	if !types.IsText(constant.Type(t.ctx)) || coercibility == 0 && !bytewise {
		return nil, false
	}
	switch value := value.(type) {
	case string:
		return []byte(value), true
	case []byte:
		return value, true
	}
	return nil, false
}
