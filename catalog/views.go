package catalog

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// ErrNoView is for errors.Is.
var ErrNoView = errors.New("no such view")

// View is a stored query. The catalog stores it, so its JSON is a format.
type View struct {
	Query     string `json:"query"`
	Statement string `json:"statement"` // the whole CREATE VIEW
	SQLMode   string `json:"sqlMode,omitempty"`
	// Definer is the ID of the account with whose rights the query runs. Without it they are the reader's.
	Definer string `json:"definer,omitempty"`
}

// View returns a view and its own spelling of the name, or nil. As with tables, a name that
// matches nothing exactly may match one view in another case.
func (c *Catalog) View(ctx context.Context, name Name) (string, *View, error) {
	stored, err := c.entries.all(ctx)
	if entry := stored[name]; entry != nil {
		return name.Table, entry.View, nil
	} else if err != nil || c.discovered.known(name).table != nil || c.fixed[name] != nil {
		return "", nil, err
	}
	views, err := c.Views(ctx, name.Database)
	found, ok := findSpelling(slices.Collect(maps.Keys(views)), name.Table)
	if !ok {
		return "", nil, err
	}
	if isTable, err := c.client.Exists(ctx, name.inHBase()); isTable || err != nil {
		return "", nil, err
	}
	return found, views[found], nil
}

// Views returns a database's views by name.
func (c *Catalog) Views(ctx context.Context, database string) (map[string]*View, error) {
	stored, err := c.entries.all(ctx)
	views := map[string]*View{}
	for name, entry := range stored {
		if name.Database == database && entry.View != nil {
			views[name.Table] = entry.View
		}
	}
	return views, err
}

// CreateView stores a view. If replace is set, it takes the place of a view of that name in one step.
func (c *Catalog) CreateView(ctx context.Context, name Name, view View, replace bool) error {
	return c.change(ctx, name, func(old *entry) (*entry, error) {
		taken, err := c.client.Exists(ctx, name.inHBase())
		if err != nil {
			return nil, err
		}
		if old == nil && taken || old != nil && (old.View == nil || !replace) {
			return nil, fmt.Errorf("%s %w", name, ErrExists)
		}
		return &entry{View: &view}, nil
	})
}

// DropView removes a view.
func (c *Catalog) DropView(ctx context.Context, name Name) error {
	return c.change(ctx, name, func(old *entry) (*entry, error) {
		if old == nil || old.View == nil {
			return nil, fmt.Errorf("%w: %s", ErrNoView, name)
		}
		return nil, nil
	})
}
