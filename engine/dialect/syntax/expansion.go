package syntax

import (
	"reflect"
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// checkSelect refuses a SELECT that is wider than MySQL allows.
func checkSelect(n *ast.Select) error {
	if countTables(n.From...) > maxTables || len(n.SelectExprs) > maxColumns {
		return ErrTooComplex
	}
	return nil
}

func countTables(from ...ast.TableExpr) (count int) {
	for _, table := range from {
		switch table := table.(type) {
		case *ast.JoinTableExpr:
			count += countTables(table.LeftExpr, table.RightExpr)
		case *ast.ParenTableExpr:
			count += countTables(table.Exprs...)
		default:
			count++
		}
	}
	return count
}

// expansion counts the uses of WITH queries once all are written out, which is how the engine
// plans them. Each may use the one before it twice, so a short text can stand for a vast plan.
type expansion map[string]int // by name: the uses within it, and one for itself

// define notes the queries of a WITH clause. Scopes are ignored, which can only overcount.
func (e expansion) define(with *ast.With) error {
	for _, query := range with.Ctes {
		uses, err := e.uses(&query.Expr)
		if err != nil {
			return err
		}
		name := strings.ToLower(query.As.String())
		e[name] = max(e[name], uses+1)
	}
	return nil
}

// uses counts within what slot points to.
func (e expansion) uses(slot any) (count int, err error) {
	w := walker{budget: 20 * maxTokens, visit: func(node any) (any, error) {
		if name, ok := node.(ast.TableName); ok {
			if count += e[strings.ToLower(name.Name.String())]; count > MaxExpansions {
				return nil, ErrTooComplex
			}
		}
		return node, nil
	}}
	err = w.walk(reflect.ValueOf(slot).Elem())
	return count, err
}
