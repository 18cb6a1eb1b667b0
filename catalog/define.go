package catalog

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hsqld/hsqld/catalog/discovery"
	"github.com/hsqld/hsqld/catalog/mapping"
)

func compileMapping(name Name, definition mapping.Definition) (*mapping.Table, error) {
	table, err := mapping.Compile(name.Database, name.Table, definition.Kind(), definition)
	if err == nil && isHidden(table.Source.Namespace) {
		return nil, fmt.Errorf("mapping of %s: the namespace %s is internal and cannot be mapped", name, table.Source.Namespace)
	}
	return table, err
}

// checked returns the entry for a definition that compiles and fits a sample of the data.
func (c *Catalog) checked(ctx context.Context, name Name, definition mapping.Definition) (*entry, error) {
	table, err := compileMapping(name, definition)
	if err != nil {
		return nil, err
	}
	if err := discovery.CheckEncoding(ctx, c.client, table); err != nil {
		return nil, err
	}
	return &entry{Table: &definition}, nil
}

// CreateTable makes an owned table, or stores a mapping. That may take the name of a discovered table, which it then hides.
func (c *Catalog) CreateTable(ctx context.Context, name Name, definition mapping.Definition) error {
	return c.change(ctx, name, func(old *entry) (*entry, error) {
		if old != nil {
			return nil, fmt.Errorf("%s %w", name, ErrExists)
		}
		if definition.Kind() == mapping.Owned {
			return c.createOwned(ctx, name, definition)
		}
		return c.checked(ctx, name, definition)
	})
}

// AlterTable replaces a mapping with what alter makes of it, which may be asked more than once.
func (c *Catalog) AlterTable(ctx context.Context, name Name, alter func(*mapping.Definition) error) error {
	return c.change(ctx, name, func(old *entry) (*entry, error) {
		if err := c.checkDefined(ctx, name, old); err != nil {
			return nil, err
		}
		definition := old.Table.Clone()
		if err := alter(&definition); err != nil {
			return nil, err
		}
		if definition.Kind() != old.Table.Kind() {
			return nil, fmt.Errorf("table= cannot be added to or taken from the comment of %s; create another table", name)
		}
		if old.ID != "" {
			return c.alteredOwned(ctx, name, old, definition)
		}
		return c.checked(ctx, name, definition)
	})
}

// CheckDroppable returns why DropTable would fail for exactly this name: ErrNoTable, or another reason.
func (c *Catalog) CheckDroppable(ctx context.Context, name Name) error {
	c.entries.snapshot.forget()
	stored, err := c.entries.all(ctx)
	if err != nil {
		return err
	}
	return cmp.Or(c.checkNotFixed(name), c.checkDefined(ctx, name, stored[name]))
}

// checkDefined fails unless the entry is a table that a user defined.
func (c *Catalog) checkDefined(ctx context.Context, name Name, e *entry) error {
	switch {
	case e != nil && e.View != nil:
		return fmt.Errorf("%w: %s is a view", ErrNoTable, name)
	case e != nil:
		return e.unreadable
	}
	if _, err := c.Source(ctx, name); err != nil {
		return err
	}
	return fmt.Errorf("%s is an HBase table that hsqld did not create and has no mapping for, so it stays as it is. "+
		"To give it other columns or another name, edit and run what hsqld infer prints; to lose its data, use the HBase shell", name)
}

// DropTable removes a mapping and leaves the data, or an owned table with its data.
func (c *Catalog) DropTable(ctx context.Context, name Name) error {
	return c.change(ctx, name, func(old *entry) (*entry, error) {
		if err := c.checkDefined(ctx, name, old); err != nil {
			return nil, err
		}
		return nil, c.dropData(ctx, name, old)
	})
}

// RenameTable moves a mapping to a new name, if allow accepts it. A failure half way leaves it under both.
func (c *Catalog) RenameTable(ctx context.Context, from, to Name, allow func(mapping.Definition) error) error {
	return c.change(ctx, from, func(old *entry) (*entry, error) {
		if err := c.checkDefined(ctx, from, old); err != nil {
			return nil, err
		}
		if old.ID != "" {
			return nil, fmt.Errorf("HBase cannot rename a table; CREATE TABLE %s LIKE %s, copy the rows with INSERT .. SELECT and drop the old one", to.Table, from.Table)
		}
		if err := allow(*old.Table); err != nil {
			return nil, err
		}
		return nil, c.CreateTable(ctx, to, *old.Table)
	})
}

// Fix adds a mapping that is kept in this process alone and that no statement can change.
// It needs no HBase, and must be called before the catalog is in use.
func (c *Catalog) Fix(name Name, definition mapping.Definition) error {
	if _, ok := c.fixed[name]; ok {
		return fmt.Errorf("%s %w", name, ErrExists)
	}
	if definition.Kind() == mapping.Owned {
		return fmt.Errorf("mapping of %s: name the HBase table in the table's comment: 'hbase: table=[namespace:]name'", name)
	}
	table, err := compileMapping(name, definition)
	if err == nil {
		c.fixed[name] = table
	}
	return err
}

func (c *Catalog) checkNotFixed(name Name) error {
	if _, ok := c.fixed[name]; ok {
		return fmt.Errorf("%s %w in the file given to --schema; change it there and restart the gateway", name, ErrExists)
	}
	return nil
}

func (c *Catalog) change(ctx context.Context, name Name, change func(old *entry) (*entry, error)) error {
	if err := c.checkNotFixed(name); err != nil {
		return err
	}
	return c.entries.update(ctx, name, change)
}
