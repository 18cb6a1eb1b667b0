package syntax

import (
	"fmt"
	"slices"
	"strconv"

	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// grouping moves a SELECT's grouping into a derived table. That lets windows run over groups,
// and makes WITH ROLLUP a UNION ALL of one grouping for each level.
type grouping struct {
	keys   []ast.Expr // columns k0, k1.. of the derived table; r0, r1.. say if they are rolled up
	values []ast.Expr // columns v0, v1..: aggregates, and columns that depend on the keys
	items  ast.SelectExprs
	err    error
}

// maxRollupKeys bounds the scans that one WITH ROLLUP makes.
const maxRollupKeys = 16

func splitGrouping(s *ast.Select) error {
	rollup := len(s.GroupBy) > 0 && callOf(s.GroupBy[len(s.GroupBy)-1], rollupMark) != nil
	if !rollup && !windowsOverGroups(s) {
		return nil
	}
	g := grouping{items: s.SelectExprs}
	for _, key := range s.GroupBy[:len(s.GroupBy)-int(value.Bool(rollup))] {
		g.keys = append(g.keys, g.resolve(key))
	}
	if rollup && len(g.keys) > maxRollupKeys || slices.ContainsFunc(s.SelectExprs, isStar) {
		return value.Unsupported("this form of WITH ROLLUP or of a window over groups", "name each column, and roll up at most 16")
	}
	inner := ast.Select{From: s.From, Where: s.Where, Comments: s.Comments}
	g.readFromGroups(s)
	rows := ast.SelectStatement(g.level(inner, len(g.keys)))
	for kept := len(g.keys) - 1; rollup && kept >= 0; kept-- {
		rows = &ast.SetOp{Type: ast.UnionAllStr, Left: rows, Right: g.level(inner, kept)}
	}
	if rollup && len(s.OrderBy) == 0 && !s.QueryOpts.Distinct {
		for i := range g.keys {
			s.OrderBy = append(s.OrderBy, &ast.Order{Expr: groupColumn("r", i), Direction: ast.AscScr},
				&ast.Order{Expr: groupColumn("k", i), Direction: ast.AscScr})
		}
	}
	s.From = derivedTable("grouped", rows)
	return g.err
}

func isStar(item ast.SelectExpr) bool {
	_, ok := item.(*ast.AliasedExpr)
	return !ok
}

func windowsOverGroups(s *ast.Select) bool {
	if !contains(s.SelectExprs, isWindow) && !contains(s.OrderBy, isWindow) {
		return false
	}
	grouped := len(s.GroupBy) > 0
	substitute(ast.Select{SelectExprs: s.SelectExprs, OrderBy: s.OrderBy, Window: s.Window, Having: s.Having}, func(e ast.Expr) ast.Expr {
		grouped = grouped || isAggregate(e)
		return nil
	})
	return grouped
}

// readFromGroups rewrites the clauses that run after grouping.
func (g *grouping) readFromGroups(s *ast.Select) {
	s.SelectExprs = substitute(s.SelectExprs, g.column)
	for i, item := range s.SelectExprs {
		item.(*ast.AliasedExpr).As = ast.NewColIdent(itemName(g.items[i].(*ast.AliasedExpr)))
	}
	withAliases := func(e ast.Expr) ast.Expr {
		if item := g.aliased(e); item != nil && g.key(e) < 0 {
			return substitute(item.Expr, g.column)
		}
		return g.column(e)
	}
	for _, order := range s.OrderBy {
		if g.aliased(order.Expr) == nil && position(order.Expr, g.items) == nil {
			order.Expr = substitute(order.Expr, withAliases)
		}
	}
	s.Window = substitute(s.Window, g.column)
	s.Where, s.GroupBy, s.Comments = nil, nil, nil
	if s.Having != nil {
		s.Where, s.Having = ast.NewWhere(ast.WhereStr, substitute(s.Having.Expr, withAliases)), nil
	}
}

// aliased returns the item of the select list that a bare name is the alias of, or nil.
func (g *grouping) aliased(e ast.Expr) *ast.AliasedExpr {
	if name, ok := e.(*ast.ColName); ok && name.Qualifier.IsEmpty() {
		for _, item := range g.items {
			if item, ok := item.(*ast.AliasedExpr); ok && item.As.Equal(name.Name) {
				return item
			}
		}
	}
	return nil
}

// resolve returns the expression that a key stands for. A column wins over an alias made from it.
func (g *grouping) resolve(key ast.Expr) ast.Expr {
	if item := position(key, g.items); item != nil {
		return item.Expr
	}
	if item := g.aliased(key); item != nil && !contains(item.Expr, func(n ast.SQLNode) bool { return same(n, key) }) {
		return item.Expr
	}
	return key
}

func same(a ast.SQLNode, b ast.Expr) bool {
	x, okX := a.(*ast.ColName)
	y, okY := b.(*ast.ColName)
	if okX && okY && x != nil {
		return x.Name.Equal(y.Name) && (x.Qualifier.IsEmpty() || y.Qualifier.IsEmpty() || x.Qualifier.Name == y.Qualifier.Name)
	}
	return !okX && !okY && ast.String(a) == ast.String(b)
}

func (g *grouping) key(e ast.Expr) int {
	return slices.IndexFunc(g.keys, func(key ast.Expr) bool { return same(e, key) })
}

// column returns what an expression reads from the derived table, or nil if its parts do.
func (g *grouping) column(e ast.Expr) ast.Expr {
	if i := g.key(e); i >= 0 {
		return groupColumn("k", i)
	}
	if f := callOf(e, "grouping"); f != nil {
		return g.rolledUp(arguments(f))
	}
	if _, subquery := e.(*ast.Subquery); !isAggregate(e) && (!isColumn(e) || subquery) {
		return nil
	}
	g.values = append(g.values, e)
	return groupColumn("v", len(g.values)-1)
}

// rolledUp is GROUPING(keys): one bit for each.
func (g *grouping) rolledUp(keys []ast.Expr) ast.Expr {
	bits := intLiteral(0)
	for _, key := range keys {
		i := g.key(g.resolve(key))
		if i < 0 {
			g.err = value.Errorf(3602, "HY000", "Argument %s of GROUPING function is not in GROUP BY", ast.String(key))
		}
		bits = &ast.BinaryExpr{Operator: "+", Left: &ast.BinaryExpr{Operator: "*", Left: bits, Right: intLiteral(2)}, Right: groupColumn("r", i)}
	}
	return &ast.ParenExpr{Expr: bits}
}

// level returns the grouping by the first keys.
func (g *grouping) level(s ast.Select, kept int) *ast.Select {
	add := func(prefix string, i int, e ast.Expr) {
		e = substitute(e, func(ast.Expr) ast.Expr { return nil })
		s.SelectExprs = append(s.SelectExprs, &ast.AliasedExpr{Expr: e, As: groupColumn(prefix, i).Name})
	}
	for i, key := range g.keys {
		if i < kept {
			s.GroupBy = append(s.GroupBy, intLiteral(len(s.SelectExprs)+1))
			add("k", i, key)
		} else {
			add("k", i, call(nullMark, call("min", key)))
		}
		add("r", i, intLiteral(int(value.Bool(i >= kept))))
	}
	for i, e := range g.values {
		add("v", i, e)
	}
	return &s
}

func groupColumn(prefix string, i int) *ast.ColName {
	return ast.NewColName(fmt.Sprintf("hsqld_%s%d", prefix, i))
}

func intLiteral(n int) ast.Expr { return ast.NewIntVal([]byte(strconv.Itoa(n))) }
