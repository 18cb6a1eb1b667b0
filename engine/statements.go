package engine

import (
	"context"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
)

// adapt replaces the parts of a parsed statement that hsqld runs in its own way.
func (e *Engine) adapt(node any) any {
	if own := e.accountStatement(node); own != nil {
		return ast.InjectedStatement{Auth: syntax.Unchecked, Statement: *own}
	}
	switch n := node.(type) {
	case *ast.DDL:
		if n.Action == ast.CreateStr && n.OptLike != nil {
			like := func(ctx *sql.Context) (types.OkResult, error) { return types.OkResult{}, e.createTableLike(ctx, n) }
			return ast.InjectedStatement{Auth: n.Auth, Statement: writing("CREATE TABLE LIKE", like)}
		}
		if n.Action == ast.DropStr && len(n.FromTables) > 0 && !n.Temporary {
			drop := func(ctx *sql.Context, _ sql.Row) ([]sql.Row, error) {
				return []sql.Row{{types.NewOkResult(0)}}, e.dropTables(ctx, n.FromTables, n.IfExists)
			}
			return ast.InjectedStatement{Auth: n.Auth, Statement: statement{name: "DROP TABLE", schema: types.OkResultSchema, writes: true, run: drop}}
		}
	case *ast.Call:
		if procedure, ok := e.procedure(strings.ToLower(n.ProcName.Name.String())); ok {
			return ast.InjectedStatement{Auth: syntax.Unchecked, Statement: procedure, Children: n.Params}
		}
	case *ast.TableFuncExpr:
		return lateralTokenize(n)
	case *ast.AsOf:
		if n.Time != nil {
			n.Time = ast.InjectedExpr{Auth: syntax.Unchecked, Expression: asOfExpression{}, Children: ast.Exprs{n.Time}}
		}
	}
	return node
}

// statement is a plan that is one Go function of its arguments.
type statement struct {
	name    string
	schema  sql.Schema
	writes  bool
	run     func(ctx *sql.Context, arguments sql.Row) ([]sql.Row, error)
	explain func(*sql.Context) (sql.Node, error) // if not nil, the plan that EXPLAIN shows

	arguments []sql.Expression
}

var _ sql.ExecSourceRel = (*statement)(nil)

func (s statement) WithResolvedChildren(_ context.Context, children []any) (any, error) {
	for _, child := range children {
		s.arguments = append(s.arguments, child.(sql.Expression))
	}
	return &s, nil
}

func (s *statement) Resolved() bool                                           { return true }
func (s *statement) String() string                                           { return s.name }
func (s *statement) Schema(*sql.Context) sql.Schema                           { return s.schema }
func (s *statement) IsReadOnly() bool                                         { return !s.writes }
func (s *statement) Children() []sql.Node                                     { return nil }
func (s *statement) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return s, nil }

func (s *statement) RowIter(ctx *sql.Context, row sql.Row) (sql.RowIter, error) {
	arguments, err := evaluate(ctx, s.arguments, row)
	if err != nil {
		return nil, err
	}
	rows, err := s.run(ctx, arguments)
	return sql.RowsToRowIter(rows...), err
}

func evaluate(ctx *sql.Context, exprs []sql.Expression, row sql.Row) (values sql.Row, err error) {
	values = make(sql.Row, len(exprs))
	for i := 0; err == nil && i < len(exprs); i++ {
		values[i], err = exprs[i].Eval(ctx, row)
	}
	return values, err
}
