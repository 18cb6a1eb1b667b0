package pushdown

import (
	"cmp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog/mapping"
	functions "github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/scan"
)

// PlanLookup returns the plan that the binder and the analyzer would arrive at, in a tenth of their
// time. It returns nil for anything unusual or wrong, and so leaves every error to them.
func PlanLookup(ctx *sql.Context, source scan.Source, query syntax.Lookup, bindings map[string]ast.Expr) sql.Node {
	if unlimited, _ := sql.HasDefaultValue(ctx, ctx.Session, "sql_select_limit"); !unlimited || !isOn(ctx, Variable) {
		return nil
	}
	l := lookup{Lookup: query, ctx: ctx, binder: planbuilder.New(ctx, nil, nil), bindings: bindings}
	l.node = &scanNode{source: source, state: new(runState)}
	for _, item := range l.Items {
		if !l.addItem(item) {
			return nil
		}
	}
	for _, test := range l.Tests {
		if !l.addTest(test) {
			return nil
		}
	}
	if l.Limit == nil {
		return l.node
	}
	rows := l.literal(l.Limit)
	if rows == nil || !types.IsInteger(rows.Type(ctx)) || (planner{ctx: ctx}).rowsOf(rows) < 0 {
		return nil
	}
	limited, _ := planner{ctx: ctx}.limit(plan.NewLimit(rows, l.node)) // only an OFFSET can fail
	return limited
}

type lookup struct {
	syntax.Lookup
	ctx      *sql.Context
	binder   *planbuilder.Builder
	bindings map[string]ast.Expr
	node     *scanNode
}

func (l *lookup) addItem(item ast.SelectExpr) bool {
	switch item := item.(type) {
	case *ast.StarExpr:
		for index, column := range l.node.source.Table.Definition.Columns {
			l.addOutput(l.field(index), column.Name)
		}
		return l.isTable(item.TableName) && (len(l.Items) == 1 || !item.TableName.IsEmpty())
	case *ast.AliasedExpr:
		name, _ := item.Expr.(*ast.ColName)
		if field := l.column(name); field != nil {
			l.addOutput(field, cmp.Or(item.As.String(), name.Name.String()))
			return true
		}
	}
	return false
}

func (l *lookup) addOutput(field *expression.GetField, name string) {
	n, table := l.node, l.node.source.Table
	n.outputs, n.ids = append(n.outputs, field), append(n.ids, sql.ColumnId(len(n.ids)+1))
	n.schema = append(n.schema, &sql.Column{
		Name: name, Source: cmp.Or(l.Alias, table.Name), DatabaseSource: table.Database, Type: field.Type(l.ctx), Nullable: field.IsNullable(l.ctx),
		PrimaryKey: table.Columns[field.Index()].Role == mapping.KeyPart,
	})
}

func (l *lookup) addTest(test syntax.Test) bool {
	field, constant := l.column(test.Column), l.literal(test.Value)
	if field == nil || constant == nil {
		return false
	}
	conjunct, err := functions.Comparison(ast.EqualStr)(l.ctx, field, constant)
	l.node.conjuncts = append(l.node.conjuncts, conjunct)
	return err == nil
}

func (l *lookup) isTable(qualifier ast.TableName) bool {
	return qualifier.IsEmpty() || qualifier.DbQualifier.IsEmpty() && qualifier.Name.String() == cmp.Or(l.Alias, l.Table.Name.String())
}

func (l *lookup) column(name *ast.ColName) *expression.GetField {
	if name == nil || !l.isTable(name.Qualifier) || strings.HasPrefix(name.Name.String(), "@") {
		return nil
	}
	if index := l.node.source.Table.Definition.Index(name.Name.String()); index >= 0 {
		return l.field(index)
	}
	return nil
}

func (l *lookup) field(index int) *expression.GetField {
	column := l.node.source.Table.Columns[index]
	return expression.NewGetField(index, column.Type, column.Name, column.Nullable)
}

// literal takes only the kinds of value that the binder cannot refuse.
func (l *lookup) literal(v *ast.SQLVal) sql.Expression {
	if v.Type == ast.ValArg {
		v, _ = l.bindings[strings.TrimPrefix(string(v.Val), ":")].(*ast.SQLVal)
	}
	if v == nil || v.Type != ast.StrVal && (v.Type != ast.IntVal || len(v.Val) > len("-9223372036854775808")) {
		return nil
	}
	return l.binder.ConvertVal(v)
}
