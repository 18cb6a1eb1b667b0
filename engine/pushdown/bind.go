package pushdown

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	functions "github.com/hsqld/hsqld/engine/dialect/function"
)

// A bound expression reads a row of the whole table: its field indexes are the table's columns.

// maxInlined bounds how large an expression may grow as derived tables are merged into each other.
const maxInlined = 2000

var (
	errSubquery = errors.New("it holds a subquery")
	errTooLarge = errors.New("it is too large")
)

// bind restates an expression over the node's output as one over its table. Columns of enclosing
// queries become parameters of the node, which must be the caller's own copy.
// The error says why the expression cannot run inside a region task.
func (p planner) bind(n *scanNode, e sql.Expression) (sql.Expression, error) {
	inlined := 0
	bound, _, err := transform.Expr(p.ctx, e, func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		switch e := e.(type) {
		case *expression.Alias:
			return e.Child, transform.NewTree, nil
		case *expression.GetField:
			resolved, err := p.resolve(n, e)
			if err == nil && grows(ctx, &inlined, resolved) {
				err = errTooLarge
			}
			return resolved, transform.NewTree, err
		}
		return e, transform.SameTree, CheckSteady(e)
	})
	return bound, err
}

// grows adds an expression to the size of what has been inlined, and reports whether that is now too large.
func grows(ctx *sql.Context, size *int, e sql.Expression) bool {
	return transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool {
		*size += len(part.Children())
		return *size > maxInlined
	})
}

// CheckSteady says why an expression, its children aside, is not a plain function of one row, if it is not.
func CheckSteady(e sql.Expression) error {
	switch e.(type) {
	case *plan.Subquery, *plan.ExistsSubquery:
		return errSubquery
	case sql.Aggregation, sql.WindowAggregation, *expression.DistinctExpression, *expression.Star, *expression.BindVar:
		return fmt.Errorf("%s depends on more than one row", e)
	}
	if functions.Varies(e) {
		return fmt.Errorf("%s is not deterministic", e)
	}
	return nil
}

// resolve finds a field as the engine would: by its id, or failing that by its name.
func (p planner) resolve(n *scanNode, field *expression.GetField) (sql.Expression, error) {
	if i := slices.Index(n.ids, field.Id()); i >= 0 && field.Id() != 0 {
		return n.outputs[i], nil
	}
	if p.outer.Contains(field.Id()) {
		n.parameters = append(slices.Clip(n.parameters), field)
		return &parameter{field: field, position: len(n.parameters) - 1}, nil
	}
	for i, column := range slices.Backward(n.schema) {
		sameTable := field.Table() == "" || column.Source == "" || strings.EqualFold(field.Table(), column.Source)
		if sameTable && strings.EqualFold(field.Name(), column.Name) {
			return n.outputs[i], nil
		}
	}
	return nil, fmt.Errorf("%s belongs to another table", field)
}

// parameter stands for a column of an enclosing query. It gets its value when the node runs.
type parameter struct {
	field    sql.Expression // or a subquery with one value
	position int
	value    any
}

func (p *parameter) Resolved() bool                          { return true }
func (p *parameter) String() string                          { return p.field.String() }
func (p *parameter) Type(ctx *sql.Context) sql.Type          { return p.field.Type(ctx) }
func (p *parameter) IsNullable(*sql.Context) bool            { return true }
func (p *parameter) Eval(*sql.Context, sql.Row) (any, error) { return p.value, nil }
func (p *parameter) Children() []sql.Expression              { return nil }

func (p *parameter) WithChildren(*sql.Context, ...sql.Expression) (sql.Expression, error) {
	return p, nil
}

func (p *parameter) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	return sql.GetCoercibility(ctx, p.field)
}

// withValues gives the parameters in e their values.
func withValues(ctx *sql.Context, e sql.Expression, values sql.Row) (sql.Expression, error) {
	if len(values) == 0 {
		return e, nil
	}
	e, _, err := transform.Expr(ctx, e, func(_ *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		if p, ok := e.(*parameter); ok {
			return &parameter{p.field, p.position, values[p.position]}, transform.NewTree, nil
		}
		return e, transform.SameTree, nil
	})
	return e, err
}

func holds[T sql.Expression](ctx *sql.Context, e sql.Expression) bool {
	return transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool {
		_, ok := part.(T)
		return ok
	})
}

// isConstant reports whether a bound expression has one value for all rows.
func isConstant(ctx *sql.Context, e sql.Expression) bool { return !holds[*expression.GetField](ctx, e) }
