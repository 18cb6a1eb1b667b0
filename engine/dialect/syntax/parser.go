// Package syntax wraps the stock parser so that it reads what MySQL reads, and means the same.
// It respells tokens, parses, and then adapts the tree. Whatever a user sees again, such as the
// name of a result column or the text of a view, stays as it was typed.
package syntax

import (
	"context"
	"errors"
	"reflect"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Parser is a sql.Parser. It has no state.
type Parser struct{}

var _ sql.Parser = Parser{}

// ParseSimple implements sql.Parser.
func (Parser) ParseSimple(query string) (ast.Statement, error) {
	statement, _, err := parse(context.Background(), query, false, ast.ParserOptions{})
	return statement, err
}

// Parse implements sql.Parser.
func (p Parser) Parse(ctx *sql.Context, query string, multi bool) (ast.Statement, string, string, error) {
	return p.ParseWithOptions(ctx, query, ';', multi, sql.LoadSqlMode(ctx).ParserOptions())
}

// ParseWithOptions implements sql.Parser.
func (Parser) ParseWithOptions(ctx context.Context, query string, delimiter rune, multi bool, options ast.ParserOptions) (statement ast.Statement, parsed, remainder string, err error) {
	query = sql.RemoveSpaceAndDelimiter(query, delimiter)
	statement, end, err := parse(ctx, query, multi, options)
	if !multi || end == 0 || end >= len(query) {
		return statement, query, "", err
	}
	return statement, sql.RemoveSpaceAndDelimiter(query[:end], delimiter), query[end:], err
}

// ParseOneWithOptions implements sql.Parser.
func (Parser) ParseOneWithOptions(ctx context.Context, query string, options ast.ParserOptions) (ast.Statement, int, error) {
	return parse(ctx, query, true, options)
}

// parse returns the statement and, with firstOnly, where the next one starts.
func parse(ctx context.Context, query string, firstOnly bool, options ast.ParserOptions) (ast.Statement, int, error) {
	noEscapes, err := literalBackslashes(ctx, query)
	if err != nil {
		return nil, 0, err
	}
	r := respeller{
		scanner: scanner{sql: query, limit: len(query), ansiQuotes: options.AnsiQuotes, noEscapes: noEscapes},
		draft:   draft{typed: query},
	}
	end, err := r.run(firstOnly)
	if err != nil {
		return nil, 0, err
	}
	respelled := r.upTo(end)
	var statement ast.Statement
	if firstOnly {
		statement, end, err = ast.ParseOneWithOptions(ctx, respelled, options)
		if errors.Is(err, ast.ErrEmpty) {
			end = len(respelled)
		}
	} else {
		statement, err = ast.ParseWithOptions(ctx, respelled, options)
	}
	if err == nil {
		w := walker{visit: func(node any) (any, error) {
			r.restore(node, respelled)
			return adapt(node)
		}}
		err = w.walk(reflect.ValueOf(&statement).Elem())
	}
	if err != nil && !errors.Is(err, ast.ErrEmpty) {
		return nil, 0, err
	}
	return statement, r.origin(end), err
}

// literalBackslashes reports whether the query is to be read under NO_BACKSLASH_ESCAPES.
// The parser is not told a stored view's mode, so views always have escapes.
func literalBackslashes(ctx context.Context, query string) (bool, error) {
	session, ok := ctx.(*sql.Context)
	if !ok || !strings.Contains(query, `\`) || !sql.LoadSqlMode(session).ModeEnabled("NO_BACKSLASH_ESCAPES") {
		return false, nil
	}
	if !createsView(query) {
		return true, nil
	}
	if running := session.Query(); running == "" || strings.Contains(running, query) {
		return false, value.Unsupported("a backslash in a view under NO_BACKSLASH_ESCAPES", "create the view without that mode")
	}
	return false, nil
}

func createsView(query string) bool {
	s := scanner{sql: query, limit: len(query)}
	t, ok := s.next()
	for ok = ok && t.is("create"); ok && !t.is("view") && !t.is("table") && !t.is(";"); {
		t, ok = s.next()
	}
	return ok && t.is("view")
}

// restore puts the typed text back where a node quotes the respelled one.
func (d *draft) restore(node any, respelled string) {
	if len(d.edits) == 0 {
		return
	}
	switch n := node.(type) {
	case *ast.AliasedExpr:
		if literal, ok := n.Expr.(*ast.SQLVal); ok && literal.Type == ast.StrVal && n.InputExpression != "" {
			n.InputExpression = string(literal.Val)
		} else if n.InputExpression != "" && n.StartParsePos < len(respelled) {
			if i := strings.Index(respelled[n.StartParsePos:], n.InputExpression); i >= 0 {
				start := n.StartParsePos + i
				n.InputExpression = d.typed[d.origin(start):d.origin(start+len(n.InputExpression))]
			}
		}
	case *ast.DDL:
		n.SubStatementPositionStart = d.origin(n.SubStatementPositionStart)
		n.SubStatementPositionEnd = d.origin(n.SubStatementPositionEnd)
	}
}
