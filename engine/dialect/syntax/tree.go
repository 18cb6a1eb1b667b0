package syntax

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// Syntax that the stock parser lacks reaches the tree as calls of these names.
const (
	assignMark  = "hsqld_assign"
	rollupMark  = "hsqld_rollup"
	averageMark = "hsqld_average"
	nullMark    = "hsqld_null"
	anyMark     = "hsqld_any"
	allMark     = "hsqld_all"
)

// Unchecked marks a node that needs no right, or checks for itself.
var Unchecked = ast.AuthInformation{AuthType: ast.AuthType_IGNORE}

func call(name string, args ...ast.Expr) *ast.FuncExpr {
	f := &ast.FuncExpr{Name: ast.NewColIdent(name)}
	for _, arg := range args {
		f.Exprs = append(f.Exprs, &ast.AliasedExpr{Expr: arg})
	}
	return f
}

// callOf returns the node as a call of the named function, or nil.
func callOf(node ast.SQLNode, name string) *ast.FuncExpr {
	if f, ok := node.(*ast.FuncExpr); ok && f.Name.Lowered() == name {
		return f
	}
	return nil
}

var errFound = errors.New("found")

// contains reports whether a node under root, outside its subqueries, is as wanted.
func contains(root ast.SQLNode, wanted func(ast.SQLNode) bool) bool {
	return ast.Walk(func(node ast.SQLNode) (bool, error) {
		if wanted(node) {
			return false, errFound
		}
		_, subquery := node.(*ast.Subquery)
		return !subquery, nil
	}, root) != nil
}

func isColumn(node ast.SQLNode) bool {
	switch n := node.(type) {
	case *ast.ColName:
		return n != nil && !strings.HasPrefix(n.Name.String(), "@")
	case *ast.Subquery:
		return true
	}
	return false
}

func isWindow(node ast.SQLNode) bool {
	f, ok := node.(*ast.FuncExpr)
	return ok && f.Over != nil
}

func isAggregate(node ast.SQLNode) bool {
	switch n := node.(type) {
	case *ast.FuncExpr:
		aggregate, _ := planbuilder.IsMySQLAggregateFuncName(nil, n.Name.Lowered())
		return aggregate && n.Over == nil
	case *ast.GroupConcatExpr:
		return true
	}
	return false
}

// substitute returns a copy of a node in which every expression that swap has a replacement for
// is replaced, from the outside in. Subqueries are shared, not entered.
func substitute[T any](node T, swap func(ast.Expr) ast.Expr) T {
	substituteIn(reflect.ValueOf(&node).Elem(), swap)
	return node
}

func substituteIn(v reflect.Value, swap func(ast.Expr) ast.Expr) {
	switch v.Kind() {
	case reflect.Interface:
		if v.IsNil() {
			return
		}
		if e, ok := v.Interface().(ast.Expr); ok {
			if replacement := swap(e); replacement != nil {
				v.Set(reflect.ValueOf(replacement))
				return
			}
		}
		v.Set(substituted(v.Elem(), swap).Elem())
	case reflect.Pointer:
		if _, subquery := v.Interface().(*ast.Subquery); !v.IsNil() && !subquery {
			v.Set(substituted(v.Elem(), swap))
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			substituteIn(v.Index(i), swap)
		}
	case reflect.Struct:
		for _, i := range branches(v.Type()) {
			substituteIn(v.Field(i), swap)
		}
	}
}

// substituted returns a pointer to a substituted copy of v.
func substituted(v reflect.Value, swap func(ast.Expr) ast.Expr) reflect.Value {
	fresh := reflect.New(v.Type())
	fresh.Elem().Set(v)
	substituteIn(fresh.Elem(), swap)
	return fresh
}

func derivedTable(name string, rows ast.SelectStatement, columns ...ast.ColIdent) ast.TableExprs {
	return ast.TableExprs{&ast.AliasedTableExpr{
		Auth: Unchecked,
		Expr: &ast.Subquery{Select: rows, Columns: columns},
		As:   ast.NewTableIdent(name),
	}}
}

// readsTable reports whether a query names a table, in any case.
func readsTable(rows ast.SelectStatement, name string) bool {
	return ast.Walk(func(node ast.SQLNode) (bool, error) {
		if table, ok := node.(ast.TableName); ok && strings.EqualFold(table.Name.String(), name) {
			return false, errFound
		}
		return true, nil
	}, rows) != nil
}

// aggregates reports whether a query has an aggregate among its items, whose operators are already bound.
func aggregates(rows *ast.Select) bool {
	var holds func(ast.SQLNode) bool
	holds = func(node ast.SQLNode) bool {
		injected, _ := node.(ast.InjectedExpr)
		return isAggregate(node) || slices.ContainsFunc(injected.Children, func(e ast.Expr) bool { return contains(e, holds) })
	}
	return contains(rows.SelectExprs, holds)
}
