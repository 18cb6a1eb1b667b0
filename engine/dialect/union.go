package dialect

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

// unifyUnions gives the columns of a UNION whose sides differ MySQL's common type. Only the
// statement's outermost UNION can change: whatever reads an inner one is already bound to it.
func unifyUnions(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, scope *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	if !scope.IsEmpty() || scope.RecursionDepth() > 0 {
		return n, transform.SameTree, nil
	}
	n, err := unify(ctx, n, true)
	if err != nil {
		return nil, transform.SameTree, err
	}
	n, _, err = transform.NodeWithOpaque(ctx, n, func(ctx *sql.Context, inner sql.Node) (sql.Node, transform.TreeIdentity, error) {
		if _, ok := inner.(*plan.SetOp); !ok {
			return inner, transform.SameTree, nil
		}
		inner, err := unify(ctx, inner, false)
		return inner, transform.NewTree, err
	})
	return n, transform.NewTree, err
}

// keptType returns the type that a column of an inner UNION was bound with, if that can stand for
// the right one.
func keptType(column *sql.Column, right sql.Type) (sql.Type, error) {
	if kind, wanted := value.KindOf(column.Type), value.KindOf(right); wanted.Numeric() && !kind.Numeric() || wanted == value.Fixed && kind.Integer() {
		return nil, value.Unsupported("mixing these types in column "+column.Name+" of a UNION inside a query",
			"CAST it to one type, such as "+right.String()+", on every side")
	}
	return column.Type, nil
}

func unify(ctx *sql.Context, n sql.Node, outermost bool) (_ sql.Node, err error) {
	union, ok := n.(*plan.SetOp)
	if !ok || !converts(ctx, union.Left()) || !converts(ctx, union.Right()) {
		return n, nil
	}
	var sides [2]*plan.Project
	for i, side := range union.Children() {
		child := side.(*plan.Project).Child
		if outermost {
			if child, err = unify(ctx, child, true); err != nil {
				return nil, err
			}
		}
		sides[i] = plan.NewProject(ctx, slices.Clone(side.(*plan.Project).Projections), child)
	}
	changed := *union
	changed.SortConditions = slices.Clone(union.SortConditions)
	for i, column := range union.Left().Schema(ctx) {
		fields := []sql.Expression{source(ctx, sides[0], i), source(ctx, sides[1], i)}
		t := function.CommonType(ctx, fields)
		if !outermost {
			if t, err = keptType(column, t); err != nil {
				return nil, err
			} else if value.KindOf(t) != value.Text {
				continue
			}
		}
		for j, side := range sides {
			side.Projections[i] = expression.NewAlias(ctx, column.Name, function.Convert(ctx, fields[j], t))
		}
		for j, order := range changed.SortConditions {
			if field, ok := order.Expr.(*expression.GetField); ok && field.Name() == column.Name {
				changed.SortConditions[j] = sql.SortCondition{Expr: retyped(field, t), Order: order.Order, NullOrdering: order.NullOrdering}
			}
		}
	}
	return changed.WithChildren(ctx, sides[0], sides[1])
}

// converts reports whether a node is the projection that the binder adds to match a UNION's types.
func converts(ctx *sql.Context, n sql.Node) bool {
	project, ok := n.(*plan.Project)
	if !ok {
		return false
	}
	columns := project.Child.Schema(ctx)
	return slices.EqualFunc(project.Projections, columns, func(e sql.Expression, column *sql.Column) bool {
		field := converted(e)
		return field != nil && field.Name() == column.Name
	})
}

// converted returns the field under a projected conversion, or nil.
func converted(e sql.Expression) *expression.GetField {
	for {
		switch inner := e.(type) {
		case *expression.Alias, *expression.Convert:
			e = e.Children()[0]
		case *expression.GetField:
			if inner.TableId() == 0 {
				return inner
			}
			return nil
		default:
			return nil
		}
	}
}

func source(ctx *sql.Context, side *plan.Project, i int) sql.Expression {
	return retyped(converted(side.Projections[i]), side.Child.Schema(ctx)[i].Type)
}

func retyped(f *expression.GetField, t sql.Type) sql.Expression {
	return expression.NewGetFieldWithTable(int(f.Id()), int(f.TableId()), t, f.Database(), f.Table(), f.Name(), true)
}
