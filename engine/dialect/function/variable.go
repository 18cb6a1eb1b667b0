package function

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// changing is a call whose value may differ each time, so it is neither cached nor moved.
type changing struct{ *Call }

func (changing) IsNonDeterministic() bool { return true }

func (c changing) WithChildren(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	call, err := c.Call.WithChildren(ctx, args...)
	if err != nil {
		return nil, err
	}
	return changing{call.(*Call)}, nil
}

// Assign is @name := x. Its first argument is the variable.
func Assign(name string) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		return changing{newCall(ctx, "($ := $)", args[1].Type(ctx), func(f *frame) any {
			v := f.nullable(1)
			if f.err == nil {
				f.fail(f.ctx.SetUserVariable(f.ctx, name, v, f.types[1]))
			}
			return v
		}, args...)}, nil
	}
}

// Variable reads a user variable that its statement assigns. As in MySQL, it has the type that
// the variable had at the statement's start, or text if it had none.
func Variable(name string) Builder {
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		var t sql.Type = types.CreateLongText(ctx.GetCollation())
		if kind := kindOf(ctx, args[0]); kind.Integer() {
			t = types.Int64
		} else if kind.Numeric() {
			t = numberType(kind, types.DecimalTypeMaxPrecision, types.DecimalTypeMaxScale)
		}
		return changing{newCall(ctx, "$", t, func(f *frame) any {
			current, v, err := f.ctx.GetUserVariable(f.ctx, name)
			if f.fail(err); v == nil {
				return nil
			}
			if value.KindOf(t) == value.Text {
				v, err = value.String(f.ctx, v, current)
				f.fail(err)
				return v
			}
			return f.as(0)
		}, args...)}, nil
	}
}
