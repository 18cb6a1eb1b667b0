package function

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// fit restates a literal that x is compared with in x's own type, so that x stays bare and a key
// range can be made of it. If the type has no equal value, the result is the next one below and
// not exact. It is nil if item is no literal, is NULL, or is beyond the type.
func fit(ctx *sql.Context, x, item sql.Expression) (literal sql.Expression, exact bool, err error) {
	if constant(item) == nil {
		return nil, false, nil
	}
	t := x.Type(ctx)
	f := &frame{Call: &Call{args: []sql.Expression{item}, types: []sql.Type{item.Type(ctx)}}, ctx: ctx}
	var v any
	switch kind := value.KindOf(t); {
	case f.kind(0) == value.Other:
	case kind.Exact() && (types.IsInteger(t) || kind == value.Fixed):
		v, exact = f.fitNumber(t, isLiteral(x))
	case kind == value.Double:
		v, exact, t = f.float(0), true, types.Float64
	case kind.Dated():
		v, exact = f.fitDate(t)
		if t = value.DatetimeType(value.Fraction(t)); kind == value.Date {
			t = types.Date
		}
	case kind.Stringy() && f.kind(0).Stringy():
		v, t = f.fitText(x)
		exact = true
	}
	if v == nil || f.null {
		return nil, false, f.err
	}
	return expression.NewLiteral(v, t), exact, nil
}

func (f *frame) fitNumber(t sql.Type, bothLiteral bool) (any, bool) {
	var d *apd.Decimal
	if _, hex := hexNumber(f.args[0]); !hex && f.kind(0).Stringy() && bothLiteral {
		return nil, false
	} else if f.kind(0) != value.Double {
		d = f.decimal(0)
	} else if x := f.float(0); value.KindOf(t).Integer() && math.Abs(x) < 1<<53 {
		d = value.Decimal(x)
	} else {
		return nil, false
	}
	_, scale := value.Digits(t)
	below := value.Truncate(d, scale)
	order := below.Cmp(d)
	if order > 0 {
		below = minus(below, apd.New(1, int32(-scale)))
	}
	var wide any = below
	if n, err := below.Int64(); err == nil && value.KindOf(t).Integer() {
		wide = n
	} else if value.KindOf(t).Integer() {
		if wide = below.Coeff.Uint64(); below.Negative || !below.Coeff.IsUint64() || value.KindOf(t) == value.Signed {
			return nil, false
		}
	}
	v, inRange, err := t.Convert(f.ctx, wide)
	if err != nil || inRange != sql.InRange {
		return nil, false
	}
	return v, order == 0
}

func (f *frame) fitDate(t sql.Type) (any, bool) {
	at := f.datetime(0)
	if f.null {
		if f.kind(0).Stringy() && !strings.HasPrefix(f.text(0), "0000-00-00") {
			name, _, _ := strings.Cut(strings.ToUpper(t.String()), "(")
			f.err = value.Errorf(1525, "HY000", "Incorrect %s value: '%.128s'", name, f.text(0))
		} else if f.kind(0).Stringy() {
			f.null = false
			return types.ZeroTime, true
		}
		return nil, false
	}
	below := at.Truncate(value.Tick(value.Fraction(t)))
	if value.KindOf(t) == value.Date {
		below = value.Midnight(at)
	}
	return below, below.Equal(at)
}

func (f *frame) fitText(x sql.Expression) (any, sql.Type) {
	t, ok := x.Type(f.ctx).(sql.StringType)
	if !ok {
		return nil, nil
	}
	s := f.text(0)
	if t.Collation() == sql.Collation_binary {
		return []byte(s), types.LongBlob
	}
	if collation, _ := collationOf(f.ctx, x, f.args[0]); collation != t.Collation() || !utf8.ValidString(s) {
		return nil, nil
	}
	if int64(len(s)) > t.MaxCharacterLength() {
		return s, types.CreateLongText(t.Collation())
	}
	return s, t
}
