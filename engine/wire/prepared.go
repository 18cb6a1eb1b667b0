package wire

import (
	"math"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// parameterColumn describes every parameter, since types are known only at execution.
var parameterColumn = column{name: "?", wireType: sqltypes.VarChar, collation: utf8mb4Collation}

// prepare answers COM_STMT_PREPARE.
func (c *conn) prepare(text string) error {
	if err := c.prepared.admit(len(text)); err != nil {
		return err
	}
	r, columns, err := c.bind(text)
	if err != nil {
		return err
	}
	switch r.statement.(type) {
	case *sqlparser.Prepare, *sqlparser.Execute, *sqlparser.Deallocate:
		return newError(1295, "This command is not supported in the prepared statement protocol yet")
	}
	parameters := countParameters(r.text)
	if max(parameters, len(columns)) > math.MaxUint16 {
		return newError(1390, "Prepared statement contains too many placeholders or columns: the limit is %d", math.MaxUint16)
	}
	id := c.prepared.add(&preparedStatement{request: r, parameters: parameters})

	c.begin()
	c.out = appendUint(append(c.out, mysql.OKPacket), uint64(id), 4)
	c.out = appendUint(c.out, uint64(len(columns)), 2)
	c.out = appendUint(c.out, uint64(parameters), 2)
	c.out = append(c.out, 0, 0, 0) // a filler, and no warnings
	c.end()
	c.writeColumns(slices.Repeat([]column{parameterColumn}, parameters))
	c.writeColumns(columns)
	return nil
}

// bind parses and resolves a statement without running it, and returns its columns.
func (c *conn) bind(text string) (r request, columns []column, err error) {
	if err := c.admitText(text); err != nil {
		return r, nil, err
	}
	if r, _, err = c.parse(text, false); err != nil || r.statement == nil {
		return r, nil, err
	}
	err = c.run(r.text, func(ctx *sql.Context) error {
		defer c.session.UnprepareQuery(r.text)
		return interruption(ctx, c.withRepairs(ctx, func() error {
			node, err := c.server.engine.PrepareParsedQuery(ctx, r.text, r.text, r.statement)
			if err == nil && hasResultSet(ctx, node) {
				columns = describe(ctx, node.Schema(ctx), r.statement)
			}
			return err
		}))
	})
	return r, columns, err
}

func hasResultSet(ctx *sql.Context, node sql.Node) bool {
	switch node := node.(type) {
	case *plan.InsertInto:
		return node.Returning != nil
	case *plan.Update, *plan.UpdateJoin, *plan.DeleteFrom:
		return false
	}
	return !types.IsOkResultSchema(node.Schema(ctx))
}

// countParameters counts tokens, because walking the syntax tree misses some clauses.
func countParameters(text string) (count int) {
	tokens := sqlparser.NewStringTokenizer(text)
	for range len(text) {
		switch token, _ := tokens.Scan(); token {
		case 0:
			return count
		case sqlparser.VALUE_ARG:
			count++
		}
	}
	return count
}

// execute answers COM_STMT_EXECUTE. A request for a cursor is declined, as the protocol
// allows, by sending the rows at once.
func (c *conn) execute(body *decoder) error {
	statement, err := c.prepared.find(body)
	if err != nil {
		return err
	}
	defer c.prepared.dropLongData(statement)
	body.bytes(5) // the cursor type, and an iteration count that is always 1
	r := statement.request
	r.binary = true
	if r.bindings, err = c.readParameters(statement, body); err != nil {
		return err
	}
	// The engine binds values only to a statement that it finds in the session, which would
	// keep it until the client leaves.
	if len(r.bindings) > 0 {
		key := sql.RemoveSpaceAndDelimiter(r.text, ';')
		c.session.PrepareQuery(key, r.statement)
		defer c.session.UnprepareQuery(key)
	}
	return c.answer(r)
}
