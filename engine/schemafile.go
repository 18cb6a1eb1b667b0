package engine

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/hbasesource"
)

// fixSchema adds the mappings of a SQL file to the catalog. It asks nothing of HBase, which may be down.
func (e *Engine) fixSchema(text string) error {
	ctx := sql.NewEmptyContext()
	ctx.SetCurrentDatabase(hbasesource.DefaultNamespace)
	resolver := analyzer.NewCatalog(anyDatabase{}, sql.EngineOverrides{})
	for rest := text; strings.TrimSpace(rest) != ""; {
		line := 1 + strings.Count(text[:strings.LastIndex(text, strings.TrimSpace(rest))], "\n")
		parsed, typed, after, err := e.SQL.Parser.Parse(ctx, rest, true)
		if err == nil {
			err = e.fixStatement(ctx, resolver, parsed, typed)
		}
		if err != nil && !errors.Is(err, ast.ErrEmpty) {
			return fmt.Errorf("schema file, in the statement from line %d on: %w", line, err)
		}
		rest = after
	}
	return nil
}

func (e *Engine) fixStatement(ctx *sql.Context, resolver sql.Catalog, parsed ast.Statement, typed string) error {
	if use, ok := parsed.(*ast.Use); ok {
		ctx.SetCurrentDatabase(use.DBName.String())
		return nil
	}
	if ddl, ok := parsed.(*ast.DDL); !ok || ddl.Action != ast.CreateStr || ddl.TableSpec == nil || ddl.OptSelect != nil {
		return errors.New("it may hold only USE, and CREATE TABLE with 'hbase: table=..' in the comment")
	}
	bound, _, err := planbuilder.New(ctx, resolver, nil).BindOnly(parsed, typed, nil)
	if err != nil {
		return err
	}
	create := bound.(*plan.CreateTable)
	definition, err := definitionOf(ctx, create)
	if err != nil {
		return err
	}
	return e.catalog.Fix(catalog.Name{Database: create.Db.Name(), Table: create.Name()}, definition)
}

// anyDatabase has an empty database of every name.
type anyDatabase struct{}

func (anyDatabase) Database(_ *sql.Context, name string) (sql.Database, error) {
	return memory.NewDatabase(name), nil
}
func (anyDatabase) HasDatabase(*sql.Context, string) bool    { return true }
func (anyDatabase) AllDatabases(*sql.Context) []sql.Database { return nil }
