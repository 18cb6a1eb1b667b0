// Package syntax wraps the stock parser so that it reads what MySQL reads, and means the same.
// It respells tokens, parses, and then adapts the tree. Whatever a user sees again, such as the
// name of a result column or the text of a view, stays as it was typed.
package syntax

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/dolthub/vitess/go/vt/vterrors"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Parser is a sql.Parser.
type Parser struct {
	// Adapt, if not nil, is shown every node of a statement, children first, and returns what is to take its place.
	Adapt func(node any) any
	// PackRows is for an engine that knows what to do with a Packed.
	PackRows bool
}

var _ sql.Parser = Parser{}

// ParseSimple implements sql.Parser.
func (p Parser) ParseSimple(query string) (ast.Statement, error) {
	statement, _, err := p.parse(context.Background(), query, false, ast.ParserOptions{})
	return statement, err
}

// Parse implements sql.Parser.
func (p Parser) Parse(ctx *sql.Context, query string, multi bool) (ast.Statement, string, string, error) {
	return p.ParseWithOptions(ctx, query, ';', multi, sql.LoadSqlMode(ctx).ParserOptions())
}

// ParseWithOptions implements sql.Parser.
func (p Parser) ParseWithOptions(ctx context.Context, query string, delimiter rune, multi bool, options ast.ParserOptions) (statement ast.Statement, parsed, remainder string, err error) {
	query = sql.RemoveSpaceAndDelimiter(query, delimiter)
	statement, end, err := p.parse(ctx, query, multi, options)
	if !multi || end == 0 || end >= len(query) {
		return statement, withoutPasswords(query), "", err
	}
	return statement, withoutPasswords(sql.RemoveSpaceAndDelimiter(query[:end], delimiter)), query[end:], err
}

// ParseOneWithOptions implements sql.Parser.
func (p Parser) ParseOneWithOptions(ctx context.Context, query string, options ast.ParserOptions) (ast.Statement, int, error) {
	return p.parse(ctx, query, true, options)
}

// parse returns the statement and, with firstOnly, where the next one starts.
func (p Parser) parse(ctx context.Context, query string, firstOnly bool, options ast.ParserOptions) (ast.Statement, int, error) {
	noEscapes, err := literalBackslashes(ctx, query)
	if err != nil {
		return nil, 0, err
	}
	s := scanner{sql: query, limit: len(query), ansiQuotes: options.AnsiQuotes, noEscapes: noEscapes}
	first := respeller{adapt: p.Adapt, packRows: p.PackRows, scanner: s}
	statement, end, err := first.parse(ctx, firstOnly, options)
	if _, syntaxError := vterrors.AsSyntaxError(err); syntaxError {
		if statement, end, err := (&respeller{adapt: p.Adapt, packRows: p.PackRows, scanner: s, quoteKeywords: true}).parse(ctx, firstOnly, options); err == nil {
			return statement, end, nil
		}
		if len(first.packer.packed) > 0 { // the error is to quote the typed text
			p.PackRows = false
			return p.parse(ctx, query, firstOnly, options)
		}
	}
	if err != nil && secretFrom(query) >= 0 {
		return nil, 0, errPasswordSyntax
	}
	return statement, end, err
}

func (r *respeller) parse(ctx context.Context, firstOnly bool, options ast.ParserOptions) (statement ast.Statement, end int, err error) {
	r.typed = r.sql
	if end, err = r.run(firstOnly); err != nil {
		return nil, 0, err
	}
	respelled := r.upTo(end)
	if firstOnly {
		statement, end, err = ast.ParseOneWithOptions(ctx, respelled, options)
	} else {
		statement, err = ast.ParseWithOptions(ctx, respelled, options)
	}
	if errors.Is(err, ast.ErrEmpty) {
		return nil, r.origin(len(respelled)), err
	}
	if r.first.is("do") {
		statement = discarding(statement)
	}
	if err == nil {
		a := adapter{last: r.adapt, restore: func(node any) { r.restore(node, respelled) }}
		err = cmp.Or(a.adapt(&statement, len(respelled)), r.packer.restore(statement))
	}
	if err != nil {
		return nil, 0, err
	}
	return statement, r.origin(end), nil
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
				n.InputExpression = d.source(start, start+len(n.InputExpression))
			}
		}
	case *ast.DDL:
		n.SubStatementPositionStart = d.origin(n.SubStatementPositionStart)
		n.SubStatementPositionEnd = d.origin(n.SubStatementPositionEnd)
	}
}

// StoresRows reports whether a statement puts the rows of its query into a table.
func StoresRows(query string) bool {
	s := scanner{sql: query, limit: len(query)}
	t, _ := s.next()
	return t.is("insert") || t.is("replace") || t.is("create")
}
