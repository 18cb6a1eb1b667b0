package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
)

// keepOuterLaterals returns the stock join planner, which now leaves a query with LEFT JOIN LATERAL
// as it was written. Where such a join has no condition left, it would make it a cross join.
func keepOuterLaterals(original analyzer.RuleFunc) analyzer.RuleFunc {
	return func(ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, selector analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
		found := false
		transform.InspectWithOpaque(ctx, n, func(_ *sql.Context, n sql.Node) bool {
			join, ok := n.(*plan.JoinNode)
			found = found || ok && join.Op == plan.JoinTypeLateralLeft
			return !found
		})
		if found {
			return n, transform.SameTree, nil
		}
		return original(ctx, a, n, scope, selector, flags)
	}
}
