package catalog

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// The attributes of an owned table's descriptor.
const (
	ownerAttribute    = "hsqld.id"
	settingsAttribute = "hsqld.settings"
)

var errHasRows = errors.New("the table has rows")

// createOwned makes the HBase table, and returns the entry that completes it.
func (c *Catalog) createOwned(ctx context.Context, name Name, definition mapping.Definition) (*entry, error) {
	definition = definition.Clone()
	for i := range definition.Columns {
		if err := definition.Settle(i); err != nil {
			return nil, fmt.Errorf("mapping of %s: %w", name, err)
		}
	}
	table, err := compileMapping(name, definition)
	if err != nil {
		return nil, err
	}
	settings, err := table.Settings()
	if err != nil {
		return nil, fmt.Errorf("mapping of %s: %w", name, err)
	}
	defer c.forget(name)
	id, err := c.makeTable(ctx, name, settings)
	return &entry{Table: &definition, ID: id}, err
}

// makeTable creates an HBase table, or takes over the empty one that an unfinished CREATE left.
func (c *Catalog) makeTable(ctx context.Context, name Name, settings mapping.Settings) (id string, err error) {
	attributes := map[string]string{ownerAttribute: rand.Text(), settingsAttribute: settings.Digest()}
	create := func() error {
		return c.client.CreateTable(ctx, name.inHBase(), hbasesource.Descriptor{Families: settings.Families, Attributes: attributes}, settings.Splits)
	}
	if err = create(); !errors.Is(err, hbasesource.ErrTableExists) {
		return attributes[ownerAttribute], err
	}
	left, err := c.leftover(ctx, name)
	switch {
	case err != nil:
		return "", err
	case left == nil:
		return "", fmt.Errorf("%s %w in HBase; to give it these columns, add COMMENT 'hbase: table=%s'", name, ErrExists, name.Table)
	case left[settingsAttribute] == attributes[settingsAttribute]:
		return left[ownerAttribute], nil
	}
	if err := c.client.DropTable(ctx, name.inHBase()); err != nil {
		return "", err
	}
	return attributes[ownerAttribute], create()
}

// leftover returns the attributes of an HBase table that hsqld made, that is empty and has no entry; else nil.
func (c *Catalog) leftover(ctx context.Context, name Name) (map[string]string, error) {
	descriptor, err := c.client.Describe(ctx, name.inHBase())
	if err != nil || descriptor.Attributes[ownerAttribute] == "" {
		return nil, err
	}
	first := hbasesource.Scan{Table: name.inHBase(), Keys: span.All(), Expect: 1}
	switch err := c.client.ReadAll(ctx, first, nil, func(hbasesource.Block) error { return errHasRows }); {
	case errors.Is(err, errHasRows), errors.Is(err, hbasesource.ErrTableDisabled):
		return nil, nil
	case err != nil:
		return nil, err
	}
	c.entries.snapshot.forget()
	if stored, err := c.entries.all(ctx); err != nil || stored[name] != nil {
		return nil, err
	}
	return descriptor.Attributes, nil
}

// owns reports whether the HBase table under the entry's name is the one that was made for it.
func (c *Catalog) owns(ctx context.Context, name Name, e *entry) (bool, error) {
	if e == nil || e.ID == "" {
		return false, nil
	}
	descriptor, err := c.client.Describe(ctx, name.inHBase())
	if errors.Is(err, hbasesource.ErrNoTable) {
		return false, nil
	}
	return descriptor.Attributes[ownerAttribute] == e.ID, err
}

// dropData removes the HBase table that an entry owns, if there is one.
func (c *Catalog) dropData(ctx context.Context, name Name, e *entry) error {
	if owned, err := c.owns(ctx, name, e); !owned {
		return err
	}
	defer c.forget(name)
	return c.client.DropTable(ctx, name.inHBase())
}

// TruncateTable removes all rows of an owned table.
func (c *Catalog) TruncateTable(ctx context.Context, name Name) error {
	c.entries.snapshot.forget()
	stored, err := c.entries.all(ctx)
	if err != nil {
		return err
	}
	if owned, err := c.owns(ctx, name, stored[name]); err != nil {
		return err
	} else if !owned {
		return fmt.Errorf("hsqld did not create the HBase table under %s, so TRUNCATE leaves it alone; use DELETE, or the HBase shell", name)
	}
	return c.client.TruncateTable(ctx, name.inHBase())
}

// forget drops what is remembered of an HBase table that has come or gone.
func (c *Catalog) forget(name Name) {
	c.listing.forget()
	c.discovered.forget(name)
}
