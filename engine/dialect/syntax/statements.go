package syntax

import (
	"strings"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// describeColumn spells DESCRIBE table column as SHOW COLUMNS, and returns the last token that it has dealt with.
func (r *respeller) describeColumn(first token) token {
	ahead := r.scanner
	table, _ := ahead.next()
	column, _ := ahead.next()
	if column.is(".") {
		ahead.next()
		column, _ = ahead.next()
	}
	end, more := ahead.next()
	isName := func(t token) bool { return t.text != "" && (t.kind == word || t.kind == quoted) }
	if more && !end.is(";") || !isName(table) || table.is("select") || table.is("table") || !isName(column) && column.kind != text {
		return first
	}
	pattern := column.text
	if column.kind != text {
		pattern = ast.String(ast.NewStrVal([]byte(strings.Trim(pattern, "`"))))
	}
	r.set(first, "SHOW COLUMNS FROM")
	r.set(column, " LIKE "+pattern)
	r.pos = column.end()
	return column
}

// discarding turns the SELECT that DO was spelled as into a statement without a result.
func discarding(statement ast.Statement) ast.Statement {
	query, ok := statement.(*ast.Select)
	if !ok {
		return statement
	}
	set := &ast.Set{}
	for _, item := range query.SelectExprs {
		if item, ok := item.(*ast.AliasedExpr); ok {
			set.Exprs = append(set.Exprs, &ast.SetVarExpr{Scope: ast.SetScope_User, Name: ast.NewColName("hsqld_discarded"), Expr: &ast.ParenExpr{Expr: item.Expr}})
		}
	}
	return set
}
