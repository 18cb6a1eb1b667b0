package syntax

import (
	"slices"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// position returns the item of a select list that a number in ORDER BY or GROUP BY means, or nil.
func position(e ast.Expr, items ast.SelectExprs) *ast.AliasedExpr {
	literal, ok := e.(*ast.SQLVal)
	if !ok || literal.Type != ast.IntVal {
		return nil
	}
	n := size(literal, 0)
	if n < 1 || n > len(items) || slices.ContainsFunc(items[:n], isStar) {
		return nil
	}
	return items[n-1].(*ast.AliasedExpr)
}

// itemName returns the name of a result column.
func itemName(item *ast.AliasedExpr) string {
	if !item.As.IsEmpty() {
		return item.As.String()
	} else if column, ok := item.Expr.(*ast.ColName); ok {
		return column.Name.String()
	} else if item.InputExpression != "" {
		return item.InputExpression
	}
	return ast.String(item.Expr)
}

// orderDistinctByName replaces positions, by which the stock SELECT DISTINCT sorts wrongly.
func orderDistinctByName(s *ast.Select) {
	for _, order := range s.OrderBy {
		item := position(order.Expr, s.SelectExprs)
		if item == nil {
			continue
		}
		name := ast.NewColIdent(itemName(item))
		shared := slices.ContainsFunc(s.SelectExprs, func(other ast.SelectExpr) bool {
			return isStar(other) || other != item && name.EqualString(itemName(other.(*ast.AliasedExpr)))
		})
		if _, bare := item.Expr.(*ast.ColName); shared || bare && item.As.IsEmpty() {
			order.Expr = &ast.UnaryExpr{Operator: ast.UPlusStr, Expr: item.Expr} // no alias can capture this
		} else {
			item.As, order.Expr = name, &ast.ColName{Name: name}
		}
	}
}
