package syntax

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// adapt returns the node to bind in place of one whose children are already adapted.
func adapt(node any) (any, error) {
	switch n := node.(type) {
	case *ast.Explain:
		n.Plan = true // the other form is a placeholder row
	case *ast.Select:
		if len(n.From) > maxTables {
			return nil, errTooComplex
		}
	case *ast.FuncExpr:
		if n.Distinct && n.Over != nil {
			return nil, value.Unsupported("DISTINCT in a window function", "take the distinct rows in a derived table")
		}
	}
	return node, nil
}
