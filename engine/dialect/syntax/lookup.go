package syntax

import (
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Lookup is a query of the form SELECT items FROM table WHERE column = value AND .. LIMIT n, with either clause or both.
type Lookup struct {
	Table ast.TableName
	Alias string
	Items ast.SelectExprs
	Tests []Test
	Limit *ast.SQLVal // nil for none
}

// Test compares a column with a literal or a placeholder.
type Test struct {
	Column *ast.ColName
	Value  *ast.SQLVal
}

// LookupOf reports whether an adapted statement has the form of a Lookup.
func LookupOf(statement ast.Statement) (l Lookup, ok bool) {
	s, ok := statement.(*ast.Select)
	if !ok || s.Where == nil && s.Limit == nil || len(s.From) != 1 || s.With != nil || s.Into != nil || s.Lock != nil && s.Lock.Type != "" || s.Having != nil ||
		len(s.GroupBy)+len(s.Window)+len(s.OrderBy) > 0 || s.QueryOpts.Distinct || s.QueryOpts.SQLCalcFoundRows {
		return l, false
	}
	from, ok := s.From[0].(*ast.AliasedTableExpr)
	if !ok || from.Hints != nil || from.AsOf != nil || from.Lateral || len(from.Partitions) > 0 {
		return l, false
	}
	if s.Limit != nil {
		if l.Limit, ok = s.Limit.Rowcount.(*ast.SQLVal); !ok || s.Limit.Offset != nil {
			return l, false
		}
	}
	l.Alias, l.Items = from.As.String(), s.SelectExprs
	l.Table, ok = from.Expr.(ast.TableName)
	return l, ok && (s.Where == nil || l.addTests(s.Where.Expr))
}

func (l *Lookup) addTests(e ast.Expr) bool {
	switch e := e.(type) {
	case ast.InjectedExpr:
		adapted, ok := e.Expression.(bound)
		return ok && l.addTests(adapted.original)
	case *ast.ParenExpr:
		return l.addTests(e.Expr)
	case *ast.AndExpr:
		return l.addTests(e.Left) && l.addTests(e.Right)
	case *ast.ComparisonExpr:
		column, isColumn := e.Left.(*ast.ColName)
		literal, isLiteral := e.Right.(*ast.SQLVal)
		l.Tests = append(l.Tests, Test{column, literal})
		return e.Operator == ast.EqualStr && isColumn && isLiteral
	}
	return false
}
