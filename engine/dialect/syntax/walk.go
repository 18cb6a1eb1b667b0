package syntax

import (
	"reflect"
	"slices"
	"sync"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"
)

// walker visits every node of a tree, children first, and may replace it. It uses reflection
// because ast.Walk cannot replace and skips some clauses, such as the WITH of a UNION.
type walker struct {
	visit      func(node any) (any, error)
	depth      int
	subqueries int // around the node
	budget     int // of visits: rewrites share subtrees, and nested ones would multiply them
}

// walk visits what is in or under v, which must be settable.
func (w *walker) walk(v reflect.Value) error {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			return w.node(v)
		}
	case reflect.Slice:
		var rows ast.Values
		if v.Type() == reflect.TypeFor[ast.Values]() {
			rows = v.Interface().(ast.Values)
		}
		for i := range v.Len() {
			if rows != nil && !slices.ContainsFunc(rows[i], isComputed) { // most of a large INSERT
				continue
			}
			if err := w.walk(v.Index(i)); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for _, i := range branches(v.Type()) {
			if err := w.walk(v.Field(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

func isComputed(e ast.Expr) bool {
	switch e.(type) {
	case *ast.SQLVal, *ast.NullVal:
		return false
	}
	return true
}

func (w *walker) node(slot reflect.Value) error {
	node := slot.Interface()
	cost := levelCost
	switch node.(type) {
	case ast.InjectedExpr: // a shared subtree that is already done
		return nil
	case *ast.AndExpr, *ast.OrExpr:
		cost = 1
	case *ast.Subquery:
		if w.subqueries++; w.subqueries > maxSubqueries {
			return ErrTooComplex
		}
		defer func() { w.subqueries-- }()
	}
	w.budget--
	if w.depth += cost; w.budget < 0 || w.depth > maxDepth+20*levelCost { // the statement around a chain is free
		return ErrTooComplex
	}
	inner := reflect.Indirect(reflect.ValueOf(node))
	if inner.Kind() == reflect.Struct && !inner.CanSet() { // held by value in an interface
		fresh := reflect.New(inner.Type()).Elem()
		fresh.Set(inner)
		if err := w.walk(fresh); err != nil {
			return err
		}
		node = fresh.Interface()
	} else if err := w.walk(inner); err != nil {
		return err
	}
	w.depth -= cost
	node, err := w.visit(node)
	if err != nil {
		return err
	}
	if replacement := reflect.ValueOf(node); replacement.Type().AssignableTo(slot.Type()) {
		slot.Set(replacement)
	}
	return nil
}

var branchesByType sync.Map

// branches returns the fields of a struct that can lead to a node.
func branches(t reflect.Type) []int {
	if known, ok := branchesByType.Load(t); ok {
		return known.([]int)
	}
	var fields []int
	for i := range t.NumField() {
		if f := t.Field(i); f.IsExported() && f.Name != "Auth" && leadsToNode(f.Type) {
			fields = append(fields, i)
		}
	}
	branchesByType.Store(t, fields)
	return fields
}

func leadsToNode(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Slice:
		return leadsToNode(t.Elem())
	case reflect.Struct:
		return t != reflect.TypeFor[ast.ColIdent]() && t != reflect.TypeFor[ast.TableName]()
	}
	return t.Kind() == reflect.Interface || t.Kind() == reflect.Pointer
}
