package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/dialect/function"
)

// simplifyOnlyConstants mends the rule that simplifies conditions. It takes anything without a
// column for a constant, so that WHERE RAND() < 0.5 would give all rows or none.
func simplifyOnlyConstants(original analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, selector analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		n, same, err := inConditions(ctx, n, func(e sql.Expression) sql.Expression {
			if function.Varies(e) {
				return &veiled{e}
			}
			return nil
		})
		if err != nil {
			return nil, same, err
		}
		n, simplified, err := original(ctx, a, n, scope, selector, flags)
		if same == transform.SameTree || err != nil {
			return n, simplified, err
		}
		for same = transform.NewTree; same == transform.NewTree && err == nil; { // a call's arguments may be veiled too
			n, same, err = inConditions(ctx, n, unveiled)
		}
		return n, transform.NewTree, err
	}
}

// inConditions replaces the parts of WHERE and ON, in subqueries too, for which swap does not return nil.
func inConditions(ctx *sql.Context, n sql.Node, swap func(sql.Expression) sql.Expression) (sql.Node, transform.TreeIdentity, error) {
	return transform.NodeWithOpaque(ctx, n, func(ctx *sql.Context, n sql.Node) (sql.Node, transform.TreeIdentity, error) {
		switch n.(type) {
		case *plan.Filter, *plan.JoinNode:
		default:
			return n, transform.SameTree, nil
		}
		return transform.OneNodeExpressions(ctx, n, func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
			if subquery, ok := e.(*plan.Subquery); ok {
				query, same, err := inConditions(ctx, subquery.Query, swap)
				return subquery.WithQuery(query), same, err
			} else if other := swap(e); other != nil {
				return other, transform.NewTree, nil
			}
			return e, transform.SameTree, nil
		})
	})
}

// veiled shows the engine a procedure's parameter, which it knows to be no constant, in place of its children.
type veiled struct{ sql.Expression }

func (v *veiled) Children() []sql.Expression {
	return []sql.Expression{expression.NewProcedureParam("", nil)}
}

func (v *veiled) WithChildren(*sql.Context, ...sql.Expression) (sql.Expression, error) { return v, nil }

func unveiled(e sql.Expression) sql.Expression {
	if v, ok := e.(*veiled); ok {
		return v.Expression
	}
	return nil
}
