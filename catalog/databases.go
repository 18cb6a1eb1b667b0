package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/hsqld/hsqld/hbasesource"
)

// CreateDatabase makes a namespace.
func (c *Catalog) CreateDatabase(ctx context.Context, name string) error {
	if isHidden(name) {
		return fmt.Errorf("the namespace %s is internal; choose another name", name)
	}
	defer c.namespaces.forget()
	err := c.client.CreateNamespace(ctx, name)
	if errors.Is(err, hbasesource.ErrNamespaceExists) {
		return fmt.Errorf("%s %w", name, ErrExists)
	}
	return err
}

// DropDatabase removes a namespace with its owned tables, mappings and views, and counts them.
// It removes nothing if the namespace holds an HBase table that hsqld did not create.
func (c *Catalog) DropDatabase(ctx context.Context, database string) (dropped int, err error) {
	if isHidden(database) {
		return 0, hbasesource.ErrNoNamespace
	}
	if database == hbasesource.DefaultNamespace {
		return 0, errors.New("HBase cannot drop its default namespace; drop its tables one by one")
	}
	defer c.namespaces.forget()
	c.entries.snapshot.forget()
	stored, err := c.entries.all(ctx)
	if err != nil {
		return 0, err
	}
	leftovers, err := c.checkAllOwned(ctx, database, stored)
	if err != nil {
		return 0, err
	}
	for _, name := range leftovers {
		if err := c.client.DropTable(ctx, name.inHBase()); err != nil {
			return 0, err
		}
		c.forget(name)
	}
	for name := range stored {
		if name.Database != database {
			continue
		}
		if err := c.change(ctx, name, func(old *entry) (*entry, error) { return nil, c.dropData(ctx, name, old) }); err != nil {
			return dropped, err
		}
		dropped++
	}
	return dropped, c.client.DropNamespace(ctx, database)
}

// checkAllOwned fails unless hsqld made every table of a namespace. It returns those that it never finished.
func (c *Catalog) checkAllOwned(ctx context.Context, database string, stored map[Name]*entry) (leftovers []Name, err error) {
	for name := range c.fixed {
		if name.Database == database {
			return nil, c.checkNotFixed(name)
		}
	}
	for name, e := range stored {
		if name.Database == database && e.unreadable != nil {
			return nil, e.unreadable
		}
	}
	tables, err := c.client.Tables(ctx)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		if table.Namespace != database {
			continue
		}
		name := Name{database, table.Name}
		if owned, err := c.owns(ctx, name, stored[name]); err != nil {
			return nil, err
		} else if owned {
			continue
		}
		if left, err := c.leftover(ctx, name); err != nil {
			return nil, err
		} else if left == nil {
			return nil, fmt.Errorf("%s holds the HBase table %s, which hsqld did not create, so nothing was dropped; "+
				"to lose its data, drop it in the HBase shell first", database, table)
		}
		leftovers = append(leftovers, name)
	}
	return leftovers, nil
}
