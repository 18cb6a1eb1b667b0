package engine

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/write"
)

// load runs LOAD DATA LOCAL. As in MySQL a duplicate key is skipped with a warning,
// but a bad value is an error unless the statement says IGNORE.
func (e *Engine) load(ctx *sql.Context, target *write.Target, insertion write.Insertion, n *plan.LoadData) (result types.OkResult, err error) {
	if err := e.guard(ctx, n); err != nil {
		return result, err
	}
	if _, allowed, _ := sql.SystemVariables.GetGlobal("local_infile"); allowed != int8(1) {
		return result, unsupported("LOAD DATA LOCAL with local_infile off", "SET GLOBAL local_infile = 1")
	}
	// The plan mixes the columns of the list with those of SET.
	parsed, _, _, err := e.SQL.Parser.Parse(ctx, ctx.Query(), false)
	statement, ok := parsed.(*ast.Load)
	if err != nil || !ok {
		return result, unsupported("LOAD DATA inside another statement", "send it on its own")
	}
	n.IsIgnore = statement.IgnoreOrReplace == ast.IgnoreStr // the plan has it for every LOCAL
	insertion.Columns, insertion.SkipDuplicates, insertion.Ignore = nil, true, n.IsIgnore
	for _, column := range insertion.Schema {
		insertion.Columns = append(insertion.Columns, column.Name)
	}
	var names []string
	for _, name := range statement.Columns {
		names = append(names, name.String())
	}
	if names == nil {
		names = insertion.Columns
	}
	content, err := ctx.LoadInfile(n.File)
	if err != nil {
		return result, err
	}
	if insertion.Source, err = write.File(content, n, names); err == nil {
		result, err = target.Insert(ctx, insertion)
	}
	if closeErr := content.Close(); err == nil {
		err = closeErr
	}
	return result, err
}
