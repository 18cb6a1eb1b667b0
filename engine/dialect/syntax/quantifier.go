package syntax

import ast "github.com/dolthub/vitess/go/vt/sqlparser"

// expandQuantifier rewrites x op ANY (rows) and x op ALL (rows). Any other node stays.
func expandQuantifier(n *ast.ComparisonExpr) ast.Expr {
	mark, all := callOf(n.Right, anyMark), false
	if mark == nil {
		mark, all = callOf(n.Right, allMark), true
	}
	if mark == nil || len(arguments(mark)) != 1 {
		return n
	}
	rows, ok := arguments(mark)[0].(*ast.Subquery)
	switch {
	case !ok:
		return n
	case !all && n.Operator == ast.EqualStr:
		return &ast.ComparisonExpr{Operator: ast.InStr, Left: n.Left, Right: rows}
	case all && n.Operator == ast.NotEqualStr:
		return &ast.ComparisonExpr{Operator: ast.NotInStr, Left: n.Left, Right: rows}
	}
	// Otherwise the least and the greatest value decide, unless there is a NULL or no row.
	column := ast.NewColName("hsqld_value")
	over := func(aggregate string, e ast.Expr) ast.Expr {
		return &ast.Subquery{Select: &ast.Select{
			SelectExprs: ast.SelectExprs{&ast.AliasedExpr{Expr: call(aggregate, e)}},
			From:        derivedTable("quantified", rows.Select, column.Name),
		}}
	}
	least := &ast.ComparisonExpr{Operator: n.Operator, Left: n.Left, Right: over("min", column)}
	greatest := &ast.ComparisonExpr{Operator: n.Operator, Left: n.Left, Right: over("max", column)}
	join := func(a, b ast.Expr) ast.Expr {
		if all {
			return &ast.AndExpr{Left: a, Right: b}
		}
		return &ast.OrExpr{Left: a, Right: b}
	}
	return &ast.CaseExpr{
		Expr: over("max", &ast.IsExpr{Operator: ast.IsNullStr, Expr: column}),
		Whens: []*ast.When{
			{Cond: intLiteral(0), Val: join(least, greatest)},
			{Cond: intLiteral(1), Val: join(join(least, greatest), &ast.NullVal{})},
		},
		Else: ast.BoolVal(all),
	}
}
