package syntax

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// cumulativeDistribution spells CUME_DIST, which the engine lacks. The rows after this one are those before it in the opposite order.
func cumulativeDistribution(over *ast.Over) (ast.Expr, error) {
	if !over.NameRef.IsEmpty() {
		return nil, value.Unsupported("CUME_DIST over a named window", "write the window out after OVER")
	}
	rows := func() ast.Expr {
		return &ast.FuncExpr{Name: ast.NewColIdent("count"), Exprs: ast.SelectExprs{&ast.AliasedExpr{Expr: intLiteral(1)}}, Over: &ast.Over{PartitionBy: over.PartitionBy}}
	}
	opposite := &ast.Over{PartitionBy: over.PartitionBy}
	for _, order := range over.OrderBy {
		direction := ast.DescScr
		if order.Direction == ast.DescScr {
			direction = ast.AscScr
		}
		opposite.OrderBy = append(opposite.OrderBy, &ast.Order{Expr: order.Expr, Direction: direction})
	}
	upToHere := &ast.BinaryExpr{Operator: "-", Left: &ast.BinaryExpr{Operator: "+", Left: rows(), Right: ast.NewFloatVal([]byte("1e0"))},
		Right: &ast.FuncExpr{Name: ast.NewColIdent("rank"), Over: opposite}}
	return &ast.ParenExpr{Expr: &ast.BinaryExpr{Operator: "/", Left: &ast.ParenExpr{Expr: upToHere}, Right: rows()}}, nil
}
