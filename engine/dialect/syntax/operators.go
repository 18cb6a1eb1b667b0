package syntax

import (
	"context"
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/function"
)

// bound is a node that the binder hands to a builder of ours.
type bound struct {
	original ast.Expr
	build    function.Builder
}

func (b bound) String() string { return ast.String(b.original) }

func (b bound) WithResolvedChildren(ctx context.Context, children []any) (any, error) {
	args := make([]sql.Expression, len(children))
	for i, child := range children {
		args[i] = child.(sql.Expression)
	}
	return b.build(ctx.(*sql.Context), args...)
}

// bind returns a node that is built from the operands, or the original if build is nil.
func bind(original ast.Expr, build function.Builder, operands ...ast.Expr) ast.Expr {
	if build == nil {
		return original
	}
	return ast.InjectedExpr{Auth: Unchecked, Expression: bound{original, build}, Children: operands}
}

// bindOperator routes what has a syntax of its own, and so no name to look up, to package function.
func bindOperator(e ast.Expr) ast.Expr {
	switch n := e.(type) {
	case *ast.SQLVal:
		return bindWideInteger(n)
	case *ast.BinaryExpr:
		return bindArithmetic(n)
	case *ast.UnaryExpr:
		return bindUnary(n)
	case *ast.ComparisonExpr:
		return bindComparison(n)
	case *ast.RangeCond:
		return negatedIf(n.Operator == ast.NotBetweenStr, bind(&ast.RangeCond{Operator: ast.BetweenStr, Left: n.Left, From: n.From, To: n.To},
			function.Between, n.Left, n.From, n.To))
	case *ast.NotExpr:
		return negatedIf(true, n.Expr)
	case *ast.AndExpr:
		n.Left, n.Right = condition(n.Left), condition(n.Right)
	case *ast.OrExpr:
		n.Left, n.Right = condition(n.Left), condition(n.Right)
	case *ast.XorExpr:
		n.Left, n.Right = condition(n.Left), condition(n.Right)
	case *ast.IsExpr:
		if !strings.HasSuffix(n.Operator, "null") {
			n.Expr = condition(n.Expr)
		}
	case *ast.ExistsExpr:
		if rows, ok := unparenthesized(n.Subquery.Select).(*ast.Select); ok && len(rows.GroupBy) == 0 && aggregates(rows) {
			return bind(n, function.Tagged("one group"), n) // or the analyzer makes it a join, without its grouping
		}
	case *ast.CaseExpr:
		return bindCase(n)
	case *ast.ConvertExpr:
		if n.Type.Charset == "" || strings.EqualFold(n.Type.Charset, "utf8mb4") {
			return bind(n, function.Cast(strings.ToLower(n.Type.Type), size(n.Type.Length, -1), size(n.Type.Scale, 0)), n.Expr)
		}
		n.Expr = asText(n.Expr)
	case *ast.ConvertUsingExpr:
		n.Expr = asText(n.Expr)
	case *ast.SubstrExpr:
		if n.Name != nil {
			return bind(n, function.Named("substring"), n.Name, n.From, n.To)
		}
		return bind(n, function.Named("substring"), n.StrVal, n.From, n.To)
	case *ast.TrimExpr:
		side := map[string]string{ast.Leading: "leading", ast.Trailing: "trailing", ast.Both: "both"}[n.Dir]
		return bind(n, function.Trim(side), n.Pattern, n.Str)
	case *ast.ExtractFuncExpr:
		return bind(n, function.Extract(unit(n.Unit)), n.Expr)
	case *ast.TimestampFuncExpr:
		if n.Name == "timestampadd" {
			return bind(n, function.AddInterval(unit(n.Unit), 1), n.Expr2, n.Expr1)
		}
		return bind(n, function.TimestampDiff(unit(n.Unit)), n.Expr1, n.Expr2)
	case *ast.GroupConcatExpr:
		n.Exprs = ast.SelectExprs{&ast.AliasedExpr{Expr: &ast.FuncExpr{Name: ast.NewColIdent("concat"), Exprs: n.Exprs}}}
	case *ast.FuncExpr:
		return bindCall(n)
	}
	return e
}

func asText(e ast.Expr) ast.Expr { return bind(e, function.AsText, e) }

// condition makes an operand true or false as MySQL does.
func condition(e ast.Expr) ast.Expr {
	switch e.(type) {
	case *ast.AndExpr, *ast.OrExpr, *ast.NotExpr, *ast.IsExpr:
		return e
	}
	return bind(e, function.Truth, e)
}

func unit(name string) string { return strings.ToLower(name) }

func size(literal *ast.SQLVal, missing int) int {
	if literal == nil {
		return missing
	}
	n, _ := strconv.ParseInt(string(literal.Val), 10, 32) // an overflow gives the largest
	return int(n)
}

func bindArithmetic(n *ast.BinaryExpr) ast.Expr {
	if interval, ok := n.Right.(*ast.IntervalExpr); ok && (n.Operator == "+" || n.Operator == "-") {
		sign := map[string]int64{"+": 1, "-": -1}[n.Operator]
		return bind(n, function.AddInterval(unit(interval.Unit), sign), n.Left, interval.Expr)
	} else if ok {
		return n
	}
	if interval, ok := n.Left.(*ast.IntervalExpr); ok && n.Operator == "+" {
		return bind(n, function.AddInterval(unit(interval.Unit), 1), n.Right, interval.Expr)
	} else if ok {
		return n
	}
	if arrow := function.Arrow(n.Operator); arrow != nil {
		return bind(n, arrow, n.Left, n.Right)
	}
	return bind(n, function.Arithmetic(strings.ToLower(n.Operator)), n.Left, n.Right)
}

func bindUnary(n *ast.UnaryExpr) ast.Expr {
	switch n.Operator {
	case ast.UMinusStr:
		return bind(n, function.Negate, n.Expr)
	case ast.TildaStr:
		return bind(n, function.Invert, n.Expr)
	case ast.BangStr:
		return negatedIf(true, n.Expr)
	case ast.BinaryStr:
		return bind(n, function.Cast("binary", -1, 0), n.Expr)
	}
	return n
}

func bindComparison(n *ast.ComparisonExpr) ast.Expr {
	positive := *n
	operator, negated := strings.CutPrefix(n.Operator, "not ")
	if operator == ast.NotEqualStr {
		operator, negated = ast.EqualStr, true
	}
	positive.Operator = operator
	build, operands := function.Comparison(operator), []ast.Expr{n.Left, n.Right}
	switch operator {
	case ast.InStr:
		list, ok := n.Right.(ast.ValTuple)
		if _, subquery := n.Right.(*ast.Subquery); subquery {
			build = function.InSubquery
		} else if ok {
			build, operands = function.In, append(operands[:1], list...)
		}
	case ast.LikeStr:
		if build = function.Like; n.Escape != nil {
			operands = append(operands, n.Escape)
		}
	case ast.RegexpStr:
		build = function.Named("regexp_like")
	}
	return negatedIf(negated, bind(&positive, build, operands...))
}

func negatedIf(negated bool, e ast.Expr) ast.Expr {
	if !negated {
		return e
	}
	if !contains(e, isColumn) {
		return bind(&ast.NotExpr{Expr: &ast.ParenExpr{Expr: e}}, function.Not, e)
	}
	return &ast.NotExpr{Expr: condition(e)}
}

func bindCase(n *ast.CaseExpr) ast.Expr {
	build, operands := function.Case, []ast.Expr{}
	if n.Expr != nil {
		build, operands = function.CaseOf, append(operands, n.Expr)
	}
	for _, when := range n.Whens {
		operands = append(operands, when.Cond, when.Val)
	}
	if n.Else == nil {
		return bind(n, build, append(operands, &ast.NullVal{})...)
	}
	return bind(n, build, append(operands, n.Else)...)
}

// jsonBuilders put their arguments into a document.
var jsonBuilders = map[string]bool{
	"json_array": true, "json_object": true, "json_arrayagg": true, "json_objectagg": true,
	"json_set": true, "json_insert": true, "json_replace": true, "json_array_append": true, "json_array_insert": true,
}

// bindCall handles the functions that take an interval, and those that stand for other syntax.
func bindCall(n *ast.FuncExpr) ast.Expr {
	if jsonBuilders[n.Name.Lowered()] {
		for _, arg := range n.Exprs {
			if item, ok := arg.(*ast.AliasedExpr); ok {
				item.Expr = bind(item.Expr, function.DateAsText, item.Expr)
			}
		}
	}
	name, args := n.Name.Lowered(), arguments(n)
	switch {
	case len(args) == 2 && (name == "date_add" || name == "adddate" || name == "date_sub" || name == "subdate"):
		interval, ok := args[1].(*ast.IntervalExpr)
		if !ok {
			interval = &ast.IntervalExpr{Expr: args[1], Unit: "day"}
		}
		sign := map[bool]int64{true: 1, false: -1}[strings.Contains(name, "add")]
		return bind(n, function.AddInterval(unit(interval.Unit), sign), args[0], interval.Expr)
	case strings.HasPrefix(name, "std"), strings.HasPrefix(name, "var_"), name == "variance":
		return bind(n, function.Cast("double", -1, 0), n) // the stock ones claim their argument's type
	case len(args) == 1 && len(n.Exprs) == 1 && (name == "bit_and" || name == "bit_or" || name == "bit_xor"):
		n.Exprs = call(name, bind(args[0], function.Arithmetic("|"), args[0], intLiteral(0))).Exprs // which makes bits of any number
	case name == "json_arrayagg":
		return bind(n, function.NullIfEmpty, n)
	case (name == "now" || name == "current_timestamp") && len(args) == 1 && ast.String(args[0]) != "0":
		return bind(n, function.Now, args...)
	case len(args) == 2 && name == averageMark:
		return bind(n, function.Average, args...)
	case len(args) == 1 && name == nullMark:
		return bind(n, function.NullLike, args...)
	case len(args) == 2 && name == assignMark:
		return bind(n, function.Assign(variableName(args[0])), args...)
	}
	return n
}

// arguments returns a call's arguments, without any *.
func arguments(call *ast.FuncExpr) []ast.Expr {
	var args []ast.Expr
	for _, arg := range call.Exprs {
		if item, ok := arg.(*ast.AliasedExpr); ok {
			args = append(args, item.Expr)
		}
	}
	return args
}
