// Package function holds operators and scalar functions that give MySQL's values and types where
// the stock ones do not. Each takes its type when it is bound, and a call on literals becomes a
// literal then, so that the planner can use it as a key.
package function

import (
	"maps"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Builder makes an expression from bound arguments.
type Builder func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error)

// body computes a call's value for one row.
type body func(f *frame) any

// Call is an operator or function of this package. Goroutines may evaluate it at the same time.
type Call struct {
	pattern      string // the SQL for it, with $ for each argument, or with ... for all that remain
	args         []sql.Expression
	types        []sql.Type // of args
	typ          sql.Type
	coercibility byte
	body         body
}

var _ sql.CollationCoercible = (*Call)(nil)

func newCall(ctx *sql.Context, pattern string, typ sql.Type, body body, args ...sql.Expression) *Call {
	c := &Call{pattern: pattern, args: args, types: make([]sql.Type, len(args)), typ: typ, body: body, coercibility: 5}
	for i, arg := range args {
		c.types[i] = arg.Type(ctx)
	}
	if value.KindOf(typ).Stringy() {
		_, c.coercibility = collationOf(ctx, args...)
	}
	return c
}

// fold returns the call, or its value if all arguments are literals. A call that fails is kept,
// because it may never run.
func (c *Call) fold(ctx *sql.Context) sql.Expression {
	if slices.ContainsFunc(c.args, func(e sql.Expression) bool { return !isLiteral(e) }) {
		return c
	}
	v, err := c.Eval(ctx, nil)
	if err != nil {
		return c
	}
	return expression.NewLiteral(v, c.typ)
}

func isLiteral(e sql.Expression) bool {
	_, ok := e.(*expression.Literal)
	return ok
}

// Eval implements sql.Expression.
func (c *Call) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	f := frame{Call: c, ctx: ctx, row: row}
	v := c.body(&f)
	if f.null || v == nil {
		return nil, f.err
	}
	if s, ok := v.(string); ok && value.KindOf(c.typ) == value.Binary {
		v = []byte(s)
	}
	return v, charge(ctx, v)
}

// Rises reports whether the call has one argument, and never falls as that rises.
func (c *Call) Rises() bool {
	if len(c.args) != 1 {
		return false
	}
	from, to := value.KindOf(c.types[0]), value.KindOf(c.typ)
	if strings.HasPrefix(c.pattern, "cast($ as ") {
		return from.Dated() && to.Dated() || from.Numeric() && (to == value.Double || to == value.Fixed) || from.Integer() && to == from
	}
	return from.Dated() && slices.Contains([]string{"date(...)", "year(...)", "timestamp(...)"}, c.pattern)
}

// Resolved implements sql.Expression.
func (c *Call) Resolved() bool { return expression.ExpressionsResolved(c.args...) }

// Type implements sql.Expression.
func (c *Call) Type(*sql.Context) sql.Type { return c.typ }

// IsNullable implements sql.Expression.
func (c *Call) IsNullable(*sql.Context) bool { return true }

// Children implements sql.Expression.
func (c *Call) Children() []sql.Expression { return c.args }

// WithChildren implements sql.Expression.
func (c *Call) WithChildren(_ *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	if len(args) != len(c.args) {
		return nil, sql.ErrInvalidChildrenNumber.New(c, len(args), len(c.args))
	}
	changed := *c
	changed.args = args
	return &changed, nil
}

// CollationCoercibility implements sql.CollationCoercible.
func (c *Call) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	collation, _ := c.typ.CollationCoercibility(ctx)
	return collation, c.coercibility
}

func (c *Call) String() string {
	var out strings.Builder
	c.print(&out)
	return out.String()
}

func (c *Call) print(out *strings.Builder) {
	rest := c.pattern
	for _, arg := range c.args {
		before, after, found := strings.Cut(rest, "$")
		if !found {
			before, after, _ = strings.Cut(rest, "...")
			after = ", ..." + after
		}
		out.WriteString(before)
		if call, ok := arg.(*Call); ok {
			call.print(out)
		} else {
			out.WriteString(arg.String())
		}
		rest = after
	}
	out.WriteString(strings.Replace(strings.TrimPrefix(rest, ", ..."), "...", "", 1))
}

// many is the most arguments of a function that takes any number.
const many = 1 << 30

// definition is a function that is called by name.
type definition struct {
	least, most int // arguments
	build       func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error)
}

// typer gives a function's type for its arguments.
type typer func(ctx *sql.Context, args []sql.Expression) sql.Type

func always(t sql.Type) typer { return func(*sql.Context, []sql.Expression) sql.Type { return t } }

func define(least, most int, typ typer, body body) definition {
	return definition{least, most, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
		return newCall(ctx, name+"(...)", typ(ctx, args), body, args...).fold(ctx), nil
	}}
}

var definitions = map[string]definition{}

func init() {
	for _, group := range []map[string]definition{
		mathFunctions, choiceFunctions, textFunctions, searchFunctions, regexpFunctions, stockOnText,
		dateFunctions, weekFunctions, timeFunctions, zoneFunctions, formatFunctions, jsonFunctions, randomFunctions,
	} {
		maps.Copy(definitions, group)
	}
	boundEnlarging()
}

// Named returns the function with that lower-case name, or nil.
func Named(name string) Builder {
	d, ok := definitions[name]
	if !ok {
		return nil
	}
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		if len(args) < d.least || len(args) > d.most {
			return nil, value.Errorf(1582, "42000", "Incorrect parameter count in the call to native function '%s'", name)
		}
		return d.build(ctx, name, args)
	}
}
