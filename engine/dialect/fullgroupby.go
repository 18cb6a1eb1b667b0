package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// allowConstantsBesideAggregates mends the check of ONLY_FULL_GROUP_BY, which takes anything
// without arguments, such as NOW() or @@version, for a column.
func allowConstantsBesideAggregates(original analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, selector analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		_, _, err := original(ctx, a, n, scope, selector, flags)
		if err == nil {
			return n, transform.SameTree, nil
		}
		blanked, _, err := transform.NodeExprsWithOpaque(ctx, n, func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
			switch e.(type) {
			case *expression.GetField, *plan.Subquery, *expression.Literal, *expression.Star, sql.WindowAdaptableExpression:
			default:
				if len(e.Children()) == 0 {
					return expression.NewLiteral(nil, e.Type(ctx)), transform.NewTree, nil
				}
			}
			return e, transform.SameTree, nil
		})
		if err == nil {
			_, _, err = original(ctx, a, blanked, scope, selector, flags)
		}
		return n, transform.SameTree, err
	}
}
