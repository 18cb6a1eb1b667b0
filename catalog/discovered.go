package catalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/hsqld/hsqld/catalog/discovery"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/catalog/phoenix"
	"github.com/hsqld/hsqld/hbasesource"
)

// discovered remembers the tables that have no mapping. A sample is kept until it is refreshed,
// so that no column vanishes or changes its type under a running dashboard.
type discovered struct {
	client  *hbasesource.Client
	flights singleflight.Group

	mu     sync.Mutex
	tables map[Name]finding
}

type finding struct {
	table     *mapping.Table
	settled   bool // false for an empty table and for Phoenix's, whose schema can be asked for again
	confirmed time.Time
}

func newDiscovered(client *hbasesource.Client) *discovered {
	return &discovered{client: client, tables: map[Name]finding{}}
}

func (d *discovered) known(name Name) finding {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.tables[name]
}

func (d *discovered) forget(name Name) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.tables, name)
}

func (d *discovered) table(ctx context.Context, name Name) (*mapping.Table, error) {
	if known := d.known(name); time.Since(known.confirmed) < maxAge {
		return known.table, nil
	}
	return shared(ctx, &d.flights, string(rowKey(name)), func(ctx context.Context) (*mapping.Table, error) {
		began := time.Now()
		found, err := d.look(ctx, name)
		if errors.Is(err, hbasesource.ErrNoTable) {
			d.forget(name)
		}
		if err != nil {
			return nil, err
		}
		d.mu.Lock()
		defer d.mu.Unlock()
		if known := d.tables[name]; known.settled || known.table != nil && known.table.Definition.Equal(found.table.Definition) {
			found.table = known.table
		}
		found.confirmed = began
		d.tables[name] = found
		return found.table, nil
	})
}

func (d *discovered) look(ctx context.Context, name Name) (finding, error) {
	if exists, err := d.client.Exists(ctx, name.inHBase()); err != nil || !exists {
		return finding{}, cmp.Or(err, hbasesource.ErrNoTable)
	}
	if known := d.known(name); known.settled {
		return known, nil
	}
	if table, found, err := phoenix.Load(ctx, d.client, name.inHBase()); found || err != nil {
		return finding{table: table}, err
	}
	sample, err := discovery.Draw(ctx, d.client, name.inHBase())
	if err != nil {
		return finding{}, err
	}
	table, err := mapping.Compile(name.Database, name.Table, mapping.Discovered, sample.Definition())
	return finding{table: table, settled: !sample.Empty()}, err
}

// addColumn appends a column to a discovered table, unless another query just did.
func (d *discovered) addColumn(name Name, column mapping.ColumnDefinition) (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	known, ok := d.tables[name]
	if !ok || known.table.Definition.Index(column.Name) >= 0 {
		return nil
	}
	definition := known.table.Definition.Clone()
	definition.Columns = append(definition.Columns, column)
	if known.table, err = mapping.Compile(name.Database, name.Table, mapping.Discovered, definition); err == nil {
		d.tables[name] = known
	}
	return err
}

// FindColumn looks for a cell that a discovered table's sample missed, and adds it as the last column.
func (c *Catalog) FindColumn(ctx context.Context, table *mapping.Table, cell hbasesource.Column) (found bool, err error) {
	column, found, err := discovery.Find(ctx, c.client, table.Source, cell, table.Definition)
	if !found || err != nil {
		return false, err
	}
	return true, c.discovered.addColumn(Name{table.Database, table.Name}, column)
}

// Refresh samples a discovered table again.
func (c *Catalog) Refresh(ctx context.Context, table *mapping.Table) (*mapping.Table, error) {
	if table.Kind == mapping.Mapped || table.Kind == mapping.Owned {
		return nil, fmt.Errorf("%s has a mapping, so it is not sampled; change its columns with ALTER TABLE", table)
	}
	name := Name{table.Database, table.Name}
	c.discovered.forget(name)
	return c.exactTable(ctx, name)
}

// Suggest returns a CREATE TABLE to edit, drawn from a new sample of the HBase table under a table.
func (c *Catalog) Suggest(ctx context.Context, table *mapping.Table) (string, error) {
	sample, err := discovery.Draw(ctx, c.client, table.Source)
	if err != nil {
		return "", err
	}
	return sample.Suggest(table.Name), nil
}
