package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/catalog/phoenix"
	"github.com/hsqld/hsqld/hbasesource"
)

// ErrReadOnly is for errors.Is.
var ErrReadOnly = errors.New("is read only")

// Writable fails unless a table's rows may be changed. It returns the cell for their hidden marker.
func (c *Catalog) Writable(ctx context.Context, table *mapping.Table) (marker hbasesource.Column, err error) {
	marker = hbasesource.Column{Family: mapping.OwnedFamily, Qualifier: mapping.MarkerQualifier}
	if table.Kind == mapping.Owned {
		return marker, nil
	}
	inPhoenix := table.Kind == mapping.Phoenix || slices.ContainsFunc(table.Columns, func(c *mapping.Column) bool { return c.Slot != 0 })
	if !inPhoenix {
		known, _ := c.inPhoenix.LoadOrStore(table.Source, newRecent(func(ctx context.Context) (bool, error) {
			_, found, err := phoenix.Load(ctx, c.client, table.Source)
			return found, err
		}))
		if inPhoenix, err = known.(*recent[bool]).get(ctx); err != nil {
			return marker, err
		}
	}
	if inPhoenix {
		return marker, fmt.Errorf("%s %w: it is Phoenix's, whose indexes and row format a write would break; write through Phoenix", table, ErrReadOnly)
	}
	marker.Family, err = c.markerFamily(ctx, table)
	return marker, err
}

func (c *Catalog) markerFamily(ctx context.Context, table *mapping.Table) (string, error) {
	if len(table.Families) > 0 {
		return table.Families[0], nil
	}
	// Samples differ between gateways, which must all test the same cell.
	known, _ := c.firstFamily.LoadOrStore(table.Source, newRecent(func(ctx context.Context) (string, error) {
		descriptor, err := c.client.Describe(ctx, table.Source)
		if err != nil {
			return "", err
		}
		return descriptor.Families[0].Name, nil
	}))
	return known.(*recent[string]).get(ctx)
}
