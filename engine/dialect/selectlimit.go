package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/dialect/value"
)

// applySelectLimit gives a query that has no LIMIT the one of sql_select_limit.
func applySelectLimit(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, scope *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	unset, setting := sql.HasDefaultValue(ctx, ctx.Session, "sql_select_limit")
	if unset || !scope.IsEmpty() || scope.RecursionDepth() > 0 || !unlimitedQuery(n) || syntax.StoresRows(ctx.Query()) {
		return n, transform.SameTree, nil
	}
	rows, err := value.Number(ctx, setting)
	if err != nil {
		return nil, transform.SameTree, err
	}
	return plan.NewLimit(expression.NewLiteral(value.Int(rows), types.Int64), n), transform.NewTree, nil
}

func unlimitedQuery(n sql.Node) bool {
	switch n := n.(type) {
	case *plan.SetOp:
		return n.Limit == nil
	case *plan.Project, *plan.Distinct, *plan.Sort, *plan.Having, *plan.GroupBy, *plan.Window, *plan.SubqueryAlias, *plan.ResolvedTable:
		return true
	}
	return false
}
