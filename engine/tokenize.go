package engine

import (
	"slices"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/words"
)

// lateralTokenize respells "tokenize(f.body) w" as "LATERAL (SELECT * FROM tokenize(f.body)) w",
// since only there does go-mysql-server let a table function see the tables to its left.
func lateralTokenize(call *ast.TableFuncExpr) ast.TableExpr {
	if !strings.EqualFold(call.Name, words.FunctionName) || !slices.ContainsFunc(call.Exprs, mayReadColumn) {
		return call
	}
	alias := call.Alias
	if alias.IsEmpty() {
		alias = ast.NewTableIdent(call.Name)
	}
	all := &ast.Select{SelectExprs: ast.SelectExprs{&ast.StarExpr{}}, From: ast.TableExprs{call}}
	return &ast.AliasedTableExpr{Expr: &ast.Subquery{Select: all}, As: alias, Lateral: true, Auth: syntax.Unchecked}
}

func mayReadColumn(argument ast.SelectExpr) bool {
	aliased, ok := argument.(*ast.AliasedExpr)
	if ok {
		_, ok = aliased.Expr.(*ast.SQLVal)
	}
	return !ok
}
