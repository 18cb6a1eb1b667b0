package dialect

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/function"
)

// unifyUnions gives the columns of a UNION whose sides differ MySQL's common type. Only the
// statement's outermost UNION can change: whatever reads an inner one is already bound to it.
func unifyUnions(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, scope *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	if !scope.IsEmpty() || scope.RecursionDepth() > 0 {
		return n, transform.SameTree, nil
	}
	unified, err := unify(ctx, n)
	return unified, transform.NewTree, err
}

func unify(ctx *sql.Context, n sql.Node) (sql.Node, error) {
	union, ok := n.(*plan.SetOp)
	if !ok || !converts(ctx, union.Left()) || !converts(ctx, union.Right()) {
		return n, nil
	}
	var sides [2]*plan.Project
	for i, side := range union.Children() {
		child, err := unify(ctx, side.(*plan.Project).Child)
		if err != nil {
			return nil, err
		}
		sides[i] = plan.NewProject(ctx, slices.Clone(side.(*plan.Project).Projections), child)
	}
	changed := *union
	changed.SortConditions = slices.Clone(union.SortConditions)
	for i, column := range sides[0].Schema(ctx) {
		fields := []sql.Expression{source(ctx, sides[0], i), source(ctx, sides[1], i)}
		t := function.CommonType(ctx, fields)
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
