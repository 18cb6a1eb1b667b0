package wire

import (
	"cmp"
	"errors"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/internal/sqltext"
	"github.com/hsqld/hsqld/internal/usage"
)

// request is one statement to run and the way to answer it.
type request struct {
	text      string
	statement sqlparser.Statement // nil if text is only comments
	bindings  map[string]sqlparser.Expr
	binary    bool // rows go in the binary protocol
	more      bool // another statement's answer follows
}

// query answers COM_QUERY. The first statement that fails ends it.
func (c *conn) query(text string) error {
	if err := c.admitText(text); err != nil {
		return err
	}
	for more := true; more; {
		r, rest, err := c.parse(text, c.can(mysql.CapabilityClientMultiStatements))
		if err != nil {
			return err
		}
		if err := c.trackNamed(r); err != nil {
			return err
		}
		if err := c.flushIfFull(); err != nil {
			return err
		}
		text, more = rest, r.more
	}
	return nil
}

// admitText refuses a text that the session cannot read, or that there is no memory to plan.
func (c *conn) admitText(text string) error {
	err := cmp.Or(c.checkCharset(text), c.statementMemory.Add(syntax.Weight(text)))
	if err != nil {
		c.report(text, 0, nil, err)
	}
	return err
}

// parse takes the first statement off text with the engine's parser.
func (c *conn) parse(text string, multi bool) (request, string, error) {
	statement, first, rest, err := c.server.engine.Parser.Parse(c.idle, text, multi)
	if errors.Is(err, sqlparser.ErrEmpty) {
		statement, err = nil, nil
	}
	if err != nil {
		err = syntaxError(err)
		c.report(text, 0, nil, err)
		return request{}, "", err
	}
	return request{text: first, statement: statement, more: strings.TrimSpace(rest) != ""}, rest, nil
}

// answer runs one statement and writes its result. The closing packet comes last, once
// nothing can fail, so that an error can always take its place.
func (c *conn) answer(r request) error {
	if show, ok := r.statement.(*sqlparser.Show); ok && strings.EqualFold(show.Type, "warnings") {
		// Clients send this unasked, which must not change what ROW_COUNT() says next.
		rowCount := &c.session.GetLastQueryInfo().RowCount
		defer rowCount.Store(rowCount.Load())
	}
	var ok *okPacket
	err := c.run(r.text, func(ctx *sql.Context) error {
		return withTimeLimit(ctx, r.statement, func(ctx *sql.Context) error {
			return keepCharsetSupported(ctx, r.statement, func() (err error) {
				ok, err = c.writeResult(ctx, r)
				return err
			})
		})
	})
	switch {
	case err != nil:
		return err
	case ok != nil:
		ok.more = r.more
		c.writeOK(*ok)
	default:
		c.writeEnd(r.more)
	}
	return nil
}

// writeResult writes a statement's columns and rows, or returns the OK that it gave instead.
func (c *conn) writeResult(ctx *sql.Context, r request) (ok *okPacket, err error) {
	var schema sql.Schema
	var rows sql.RowIter
	err = c.withRepairs(ctx, func() (err error) {
		schema, rows, err = c.start(ctx, r)
		return err
	})
	if err != nil {
		return nil, interruption(ctx, err)
	}
	defer func() {
		err = interruption(ctx, err) // before Close, which cancels ctx itself
		if closeErr := rows.Close(ctx); err == nil {
			err = closeErr
		}
	}()
	// Columns wait for the first row, so that an early failure is a plain error.
	row, err := rows.Next(ctx)
	if err != nil && !stock.IsEnd(err) {
		return nil, err
	}
	if len(schema) == 0 || types.IsOkResultSchema(schema) || err == nil && types.IsOkResult(row) {
		return drain(ctx, rows, row, err)
	}
	columns := describe(ctx, schema, r.statement)
	c.writeColumnCount(len(columns))
	c.writeColumns(columns)
	encoder := rowEncoder{ctx: ctx, columns: columns, binary: r.binary, memory: usage.From(ctx).Hold()}
	for done := ctx.Done(); err == nil; row, err = rows.Next(ctx) {
		if err := c.writeRow(&encoder, row); err != nil {
			return nil, err
		}
		select {
		case <-done:
			return nil, ctx.Err()
		default:
		}
	}
	if stock.IsEnd(err) {
		// An iterator may take cancellation for its end, which must not pass for a whole result.
		err = ctx.Err()
	}
	return nil, err
}

// start plans a statement and begins to run it.
func (c *conn) start(ctx *sql.Context, r request) (schema sql.Schema, rows sql.RowIter, err error) {
	var node sql.Node
	if _, isQuery := r.statement.(*sqlparser.Select); isQuery && c.server.config.Shortcut != nil {
		ctx.ClearWarnings()
		if node, err = c.server.config.Shortcut(ctx, r.statement, r.bindings); err != nil {
			return nil, nil, err
		} else if node == nil {
			ctx.ClearWarnings() // the engine will give them again
		}
	}
	if node == nil {
		schema, rows, _, err = c.server.engine.QueryWithBindings(ctx, r.text, r.statement, r.bindings, &sql.QueryFlags{})
		return schema, rows, err
	}
	sql.IncrementStatusVariable(ctx, "Questions", 1)
	sql.IncrementStatusVariable(ctx, "Com_select", 1)
	schema, rows, _, err = c.server.engine.PrepQueryPlanForExecution(ctx, r.text, node, &sql.QueryFlags{})
	return schema, rows, err
}

// withRepairs plans a statement again for as long as the cause of its failure can be removed.
func (c *conn) withRepairs(ctx *sql.Context, plan func() error) error {
	const mostRepairs = 1000
	err := plan()
	for repairs := 0; err != nil && c.server.config.Repair != nil && repairs < mostRepairs; repairs++ {
		if err := c.server.config.Repair(ctx, err); err != nil {
			return err
		}
		err = plan()
	}
	return err
}

// drain finishes a statement that has no result set, given the outcome of its first Next.
func drain(ctx *sql.Context, rows sql.RowIter, row sql.Row, err error) (*okPacket, error) {
	ok := &okPacket{}
	for ; err == nil; row, err = rows.Next(ctx) {
		if types.IsOkResult(row) {
			ok.OkResult = types.GetOkResult(row)
		}
	}
	if !stock.IsEnd(err) {
		return nil, err
	}
	return ok, nil
}

func (c *conn) writeRow(encoder *rowEncoder, row sql.Row) error {
	c.begin()
	out, err := encoder.appendRow(c.out, row)
	if err != nil {
		return err
	}
	c.out = out
	c.end()
	return c.flushIfFull()
}

// listFields answers COM_FIELD_LIST, with which shells complete column names.
func (c *conn) listFields(table string) error {
	text := "SELECT * FROM " + sqltext.Name(table)
	_, columns, err := c.bind(text)
	if err != nil {
		return err
	}
	for _, column := range columns {
		c.begin()
		c.out = append(column.appendDefinition(c.out), nullMarker) // no default value
		c.end()
	}
	c.writeEnd(false)
	return nil
}
