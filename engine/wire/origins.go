package wire

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// origin says where a result column comes from. The engine's schema forgets the names
// behind aliases, and calls aggregates and the outer side of a join NOT NULL. Drivers
// trust NOT NULL, so here a column is nullable unless its statement shows otherwise.
type origin struct {
	alias, table, column string // empty for a computed column
	neverNull            bool
	literalChars         uint64
}

// source is one entry of a FROM clause.
type source struct {
	alias, table string
	keepsNotNull bool // a plain table, and not on the outer side of a join
}

func origins(schema sql.Schema, statement sqlparser.Statement) []origin {
	result := make([]origin, len(schema))
	query, ok := statement.(*sqlparser.Select)
	if !ok {
		return result
	}
	var sources []source
	for _, from := range query.From {
		sources = appendSources(sources, from, query.With == nil)
	}
	for i, column := range schema {
		switch expr := selectedAt(query.SelectExprs, i, len(schema)).(type) {
		case nil:
			result[i] = columnOrigin(sources, column.Source, column.Name, column)
		case *sqlparser.ColName:
			if name := expr.Name.String(); !strings.HasPrefix(name, "@") {
				result[i] = columnOrigin(sources, cmp.Or(expr.Qualifier.Name.String(), column.Source), name, column)
			}
		case *sqlparser.FuncExpr:
			result[i].neverNull = expr.Name.EqualString("count")
		case *sqlparser.SQLVal:
			result[i].neverNull = expr.Type != sqlparser.ValArg
			if expr.Type == sqlparser.StrVal {
				result[i].literalChars = uint64(utf8.RuneCount(expr.Val))
			}
		}
	}
	return result
}

// selectedAt returns the expression behind column i of count, or nil if a star made it.
// Between two stars positions are unknown, so those columns go by the schema too.
func selectedAt(list sqlparser.SelectExprs, i, count int) sqlparser.Expr {
	if i < len(list) && !hasStar(list[:i+1]) {
		return expressionOf(list[i])
	}
	if fromEnd := len(list) - (count - i); fromEnd >= 0 && !hasStar(list[fromEnd:]) {
		return expressionOf(list[fromEnd])
	}
	return nil
}

func hasStar(list sqlparser.SelectExprs) bool {
	for _, item := range list {
		if expressionOf(item) == nil {
			return true
		}
	}
	return false
}

func expressionOf(item sqlparser.SelectExpr) sqlparser.Expr {
	if aliased, ok := item.(*sqlparser.AliasedExpr); ok {
		return aliased.Expr
	}
	return nil
}

func columnOrigin(sources []source, alias, name string, column *sql.Column) origin {
	for _, s := range sources {
		if strings.EqualFold(s.alias, alias) || len(sources) == 1 {
			return origin{alias: s.alias, table: s.table, column: name, neverNull: s.keepsNotNull && !column.Nullable}
		}
	}
	return origin{}
}

func appendSources(sources []source, from sqlparser.TableExpr, keepsNotNull bool) []source {
	switch from := from.(type) {
	case *sqlparser.AliasedTableExpr:
		alias := from.As.String()
		if table, ok := from.Expr.(sqlparser.TableName); ok {
			name := table.Name.String()
			return append(sources, source{cmp.Or(alias, name), name, keepsNotNull})
		}
		return append(sources, source{alias: alias, table: alias})
	case *sqlparser.ParenTableExpr:
		for _, inner := range from.Exprs {
			sources = appendSources(sources, inner, keepsNotNull)
		}
		return sources
	case *sqlparser.JoinTableExpr:
		keepsNotNull = keepsNotNull && from.Join != sqlparser.FullOuterJoinStr
		sources = appendSources(sources, from.LeftExpr, keepsNotNull && !strings.Contains(from.Join, "right"))
		return appendSources(sources, from.RightExpr, keepsNotNull && !strings.Contains(from.Join, "left"))
	}
	return append(sources, source{})
}
