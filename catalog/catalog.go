// Package catalog knows which databases, tables and views exist and what their mappings are.
// It keeps what users define in the HBase table hsqld:catalog, which it creates at the first
// write, and sees other gateways' changes within a second. The rest it discovers.
package catalog

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

// Errors for errors.Is.
var (
	ErrNoDatabase = errors.New("no such database")
	ErrNoTable    = errors.New("no such table")
	ErrExists     = errors.New("already exists")
)

// Name names a table or view.
type Name struct{ Database, Table string }

func (n Name) String() string { return n.Database + "." + n.Table }

func (n Name) inHBase() hbasesource.TableName {
	return hbasesource.TableName{Namespace: n.Database, Name: n.Table}
}

// Catalog is safe for concurrent use.
type Catalog struct {
	client     *hbasesource.Client
	entries    *entries
	namespaces *recent[[]string]
	listing    *recent[map[hbasesource.TableName]bool]
	accounts   *recent[*accountsEntry]
	discovered *discovered
	fixed      map[Name]*mapping.Table

	inPhoenix, firstFamily sync.Map // of a recent value for each HBase table that was written to
}

// New returns the catalog of a cluster. It makes no call until it is asked something.
func New(client *hbasesource.Client) *Catalog {
	c := &Catalog{
		client:     client,
		entries:    newEntries(client),
		namespaces: newRecent(client.Namespaces),
		discovered: newDiscovered(client),
		fixed:      map[Name]*mapping.Table{},
		listing: newRecent(func(ctx context.Context) (map[hbasesource.TableName]bool, error) {
			tables, err := client.Tables(ctx)
			listed := make(map[hbasesource.TableName]bool, len(tables))
			for _, table := range tables {
				listed[table] = true
			}
			return listed, err
		}),
	}
	c.accounts = newRecent(c.loadAccounts)
	return c
}

// isHidden reports whether a namespace is HBase's or the gateway's own.
func isHidden(namespace string) bool {
	return namespace == "hbase" || namespace == catalogTable.Namespace
}

// Databases lists the databases.
func (c *Catalog) Databases(ctx context.Context) ([]string, error) {
	namespaces, err := c.namespaces.get(ctx)
	return slices.DeleteFunc(slices.Clone(namespaces), isHidden), err
}

// FindDatabase returns the name of a database as HBase spells it.
func (c *Catalog) FindDatabase(ctx context.Context, name string) (string, error) {
	if name == hbasesource.DefaultNamespace { // it always exists, so a login needs no HBase
		return name, nil
	}
	databases, err := c.Databases(ctx)
	if err != nil {
		return "", err
	}
	if found, ok := findSpelling(databases, name); ok {
		return found, nil
	}
	return "", fmt.Errorf("%w: %s", ErrNoDatabase, name)
}

// findSpelling returns name if it is listed, or else the only one that differs from it in case.
func findSpelling(listed []string, name string) (string, bool) {
	if slices.Contains(listed, name) {
		return name, true
	}
	alike := slices.DeleteFunc(slices.Clone(listed), func(other string) bool { return !strings.EqualFold(other, name) })
	if len(alike) != 1 {
		return "", false
	}
	return alike[0], true
}

// TableNames lists a database's tables, without its views and without sampling any.
func (c *Catalog) TableNames(ctx context.Context, database string) ([]string, error) {
	inHBase, err := c.listing.get(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := c.entries.all(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	add := func(name Name) {
		if entry := stored[name]; name.Database == database && (entry == nil || entry.View == nil) {
			names = append(names, name.Table)
		}
	}
	for table := range inHBase {
		add(Name{table.Namespace, table.Name})
	}
	for name := range stored {
		add(name)
	}
	for name := range c.fixed {
		add(name)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// Table returns a table, sampling it if need be. A name that matches none exactly may match one in another case.
func (c *Catalog) Table(ctx context.Context, name Name) (*mapping.Table, error) {
	table, err := c.exactTable(ctx, name)
	if !errors.Is(err, ErrNoTable) {
		return table, err
	}
	names, listErr := c.TableNames(ctx, name.Database)
	if listErr != nil {
		return nil, listErr
	}
	if found, ok := findSpelling(names, name.Table); ok && found != name.Table {
		return c.exactTable(ctx, Name{name.Database, found})
	}
	return nil, err
}

func (c *Catalog) exactTable(ctx context.Context, name Name) (*mapping.Table, error) {
	if table, err := c.Defined(ctx, name); table != nil || err != nil {
		return table, err
	}
	table, err := c.discovered.table(ctx, name)
	if errors.Is(err, hbasesource.ErrNoTable) {
		return nil, fmt.Errorf("%w: %s", ErrNoTable, name)
	}
	return table, err
}

// Defined returns the table that a user defined under exactly this name, or nil. It samples nothing.
func (c *Catalog) Defined(ctx context.Context, name Name) (*mapping.Table, error) {
	if table, ok := c.fixed[name]; ok {
		return table, nil
	}
	stored, err := c.entries.all(ctx)
	if entry := stored[name]; entry != nil {
		return entry.table(name)
	}
	return nil, err
}

// Taken reports whether a user has defined a table or view under exactly this name, and whether HBase has a table of that name.
func (c *Catalog) Taken(ctx context.Context, name Name) (defined, inHBase bool, err error) {
	stored, err := c.entries.all(ctx)
	if err == nil {
		inHBase, err = c.client.Exists(ctx, name.inHBase())
	}
	return stored[name] != nil || c.fixed[name] != nil, inHBase, err
}

// Source returns the HBase table under exactly this name, without sampling it.
func (c *Catalog) Source(ctx context.Context, name Name) (hbasesource.TableName, error) {
	source := name.inHBase()
	table, err := c.Defined(ctx, name)
	if table != nil {
		return table.Source, nil
	} else if err != nil {
		return source, err
	}
	exists, err := c.client.Exists(ctx, source)
	if err == nil && (!exists || isHidden(name.Database)) {
		err = fmt.Errorf("%w: %s", ErrNoTable, name)
	}
	return source, err
}
