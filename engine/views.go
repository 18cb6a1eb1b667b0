package engine

import (
	"errors"
	"maps"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/hsqld/hsqld/catalog"
)

func viewDefinition(name string, view *catalog.View) sql.ViewDefinition {
	return sql.ViewDefinition{Name: name, TextDefinition: view.Query, CreateViewStatement: view.Statement, SqlMode: view.SQLMode}
}

func (d *database) GetViewDefinition(ctx *sql.Context, name string) (sql.ViewDefinition, bool, error) {
	found, view, err := d.engine.catalog.View(ctx, d.qualify(name))
	if view == nil {
		return sql.ViewDefinition{}, false, err
	}
	named := namedBy(ctx)
	named.views = append(named.views, view.Statement)
	return viewDefinition(found, view), true, nil
}

func (d *database) AllViews(ctx *sql.Context) ([]sql.ViewDefinition, error) {
	views, err := d.engine.catalog.Views(ctx, d.name)
	var all []sql.ViewDefinition
	for _, name := range slices.Sorted(maps.Keys(views)) {
		all = append(all, viewDefinition(name, views[name]))
	}
	return all, err
}

func (d *database) CreateView(ctx *sql.Context, name, query, statement string) error {
	return d.putView(ctx, name, query, statement, false)
}

// replaceView runs CREATE OR REPLACE VIEW in one step, so that no query finds the view missing.
func (d *database) replaceView(ctx *sql.Context, n *plan.CreateView) error {
	return d.putView(ctx, n.Name, n.Definition.TextDefinition, n.CreateViewString, true)
}

func (d *database) putView(ctx *sql.Context, name, query, statement string, replace bool) error {
	view := catalog.View{Query: query, Statement: statement, SQLMode: sql.LoadSqlMode(ctx).String()}
	err := d.engine.catalog.CreateView(ctx, d.qualify(name), view, replace)
	if errors.Is(err, catalog.ErrExists) {
		return sql.ErrExistingView.New(d.name, name)
	}
	return err
}

func (d *database) DropView(ctx *sql.Context, name string) error {
	err := d.engine.catalog.DropView(ctx, d.qualify(name))
	if errors.Is(err, catalog.ErrNoView) {
		return sql.ErrViewDoesNotExist.New(d.name, name)
	}
	return err
}
