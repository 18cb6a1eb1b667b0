package value

import (
	"encoding/binary"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// Equality is a condition that rows can be hashed on.
type Equality struct {
	Sides    [2]sql.Expression
	Type     sql.Type // in which the two are spelled
	NullSafe bool
	Collated bool // different strings may be equal
}

// EqualityOf returns a condition's two sides, if equal values of them are spelled alike.
func EqualityOf(ctx *sql.Context, condition sql.Expression) (e Equality, ok bool) {
	_, e.NullSafe = condition.(*expression.NullSafeEquals)
	if _, plain := condition.(*expression.Equals); !plain && !e.NullSafe {
		return e, false
	}
	e.Sides = [2]sql.Expression(condition.Children())
	typeA, typeB := e.Sides[0].Type(ctx), e.Sides[1].Type(ctx)
	switch a, b := KindOf(typeA), KindOf(typeB); {
	case a.Exact() && b.Exact():
		e.Type = types.Int64
	case a == Double && b == a:
		e.Type = types.Float64
	case a.Dated() && b.Dated():
		e.Type = DatetimeType(MaxFraction)
	case a == Time && b == a:
		e.Type = TimeType(MaxFraction)
	case a == Binary && b.Stringy(), b == Binary && a.Stringy():
		e.Type = types.LongBlob
	case a == Text && b == a:
		collationA, coercibilityA := sql.GetCoercibility(ctx, e.Sides[0])
		collationB, coercibilityB := sql.GetCoercibility(ctx, e.Sides[1])
		collation, _ := sql.ResolveCoercibility(collationA, coercibilityA, collationB, coercibilityB)
		if typeA.Equals(typeB) {
			collation = typeA.(sql.StringType).Collation()
		}
		e.Type, e.Collated = types.CreateLongText(collation), collation != sql.Collation_utf8mb4_0900_bin && collation != sql.Collation_binary
	case types.IsEnum(typeA) && typeA.Equals(typeB):
		e.Type = types.Int64
	}
	return e, e.Type != nil
}

// Speller spells one side of some equalities as a key.
type Speller struct {
	Equalities []Equality
	Key        []byte
	Values     sql.Row
	HasNull    bool // where NULL equals nothing
}

// Spell sets the key and values from one side, 0 or 1, evaluated on a row.
func (s *Speller) Spell(ctx *sql.Context, side int, row sql.Row) error {
	s.Key, s.Values, s.HasNull = s.Key[:0], s.Values[:0], false
	for _, e := range s.Equalities {
		v, err := e.Sides[side].Eval(ctx, row)
		if err != nil {
			return err
		}
		if s.Key, err = AppendKey(ctx, s.Key, Widened(v), e.Type); err != nil {
			return err
		}
		s.Values, s.HasNull = append(s.Values, v), s.HasNull || v == nil && !e.NullSafe
	}
	return nil
}

// Widened turns the commonest small integer into an int64, and the one that may not fit into a decimal.
func Widened(v any) any {
	switch n := v.(type) {
	case int32:
		return int64(n)
	case uint64:
		return Decimal(n)
	}
	return v
}

// AppendKey appends bytes that values of one type share just if they are not distinct.
func AppendKey(ctx *sql.Context, key []byte, v any, t sql.Type) ([]byte, error) {
	if v == nil {
		return append(key, 0), nil
	}
	s, err := canonical(ctx, v, t)
	return append(binary.AppendUvarint(key, uint64(len(s))+1), s...), err
}
