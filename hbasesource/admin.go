package hbasesource

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"
)

const (
	maxNameLength = 255 // HBase keeps each namespace and table in a directory of that name
	procedurePoll = 100 * time.Millisecond
)

var (
	namespacePattern = regexp.MustCompile(`^[\pL\pM\pN_]+$`)
	tablePattern     = regexp.MustCompile(`^[\pL\pM\pN_][\pL\pM\pN_.-]*$`)

	errNamespaceName = fmt.Errorf("an HBase namespace's name has up to %d letters, digits and '_'", maxNameLength)
	errTableName     = fmt.Errorf("an HBase table's name has up to %d letters, digits, '_', '-' and '.', "+
		"and does not start with '-' or '.'", maxNameLength)
)

func validNamespace(name string) bool {
	return len(name) <= maxNameLength && namespacePattern.MatchString(name)
}

// valid reports whether HBase could hold the table. No other name reaches a Store: with a colon or a
// comma it could pass for another table, or for a region, in hbase:meta.
func (t TableName) valid() bool {
	return validNamespace(t.Namespace) && len(t.Name) <= maxNameLength && tablePattern.MatchString(t.Name)
}

// Namespaces lists the namespaces in order, HBase's own included.
// While the master is away, it may miss one that has no table.
func (c *Client) Namespaces(ctx context.Context) ([]string, error) {
	names, err := retry(ctx, c.newRetrier(nil), c.store.Namespaces)
	slices.Sort(names)
	return names, err
}

// Tables lists the tables of all namespaces in order, disabled ones included.
func (c *Client) Tables(ctx context.Context) ([]TableName, error) {
	tables, err := retry(ctx, c.newRetrier(nil), c.store.Tables)
	slices.SortFunc(tables, func(a, b TableName) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return tables, err
}

// Exists asks, in one call, whether there is a table of exactly this name, enabled or not.
func (c *Client) Exists(ctx context.Context, table TableName) (bool, error) {
	if !table.valid() {
		return false, nil
	}
	return retry(ctx, c.newRetrier(nil), func(ctx context.Context) (bool, error) {
		switch err := c.store.Check(ctx, table); {
		case errors.Is(err, ErrNoTable):
			c.forget(table)
			return false, nil
		case err == nil || errors.Is(err, ErrTableDisabled):
			return true, nil
		default:
			return false, err
		}
	})
}

// Describe returns a table's settings, with its families in order. It needs the master.
func (c *Client) Describe(ctx context.Context, table TableName) (Descriptor, error) {
	if !table.valid() {
		return Descriptor{}, table.explain(ErrNoTable)
	}
	descriptor, err := retry(ctx, c.newRetrier(nil), func(ctx context.Context) (Descriptor, error) {
		return c.store.Describe(ctx, table)
	})
	slices.SortFunc(descriptor.Families, func(a, b Family) int { return cmp.Compare(a.Name, b.Name) })
	return descriptor, table.explain(err)
}

// CreateNamespace makes a namespace.
func (c *Client) CreateNamespace(ctx context.Context, name string) error {
	if !validNamespace(name) {
		return explain("namespace", name, errNamespaceName)
	}
	return explain("namespace", name, c.apply(ctx, Change{Kind: CreateNamespace, Table: TableName{Namespace: name}}))
}

// DropNamespace removes a namespace that has no tables.
func (c *Client) DropNamespace(ctx context.Context, name string) error {
	if !validNamespace(name) {
		return explain("namespace", name, ErrNoNamespace)
	}
	return explain("namespace", name, c.apply(ctx, Change{Kind: DeleteNamespace, Table: TableName{Namespace: name}}))
}

// CreateTable makes a table with a region boundary at each split, given in any order.
func (c *Client) CreateTable(ctx context.Context, table TableName, descriptor Descriptor, splits [][]byte) error {
	switch {
	case !validNamespace(table.Namespace):
		return table.explain(ErrNoNamespace)
	case !table.valid():
		return table.explain(errTableName)
	case len(descriptor.Families) == 0:
		return table.explain(errors.New("an HBase table needs a column family"))
	}
	splits = slices.DeleteFunc(slices.Clone(splits), func(key []byte) bool { return len(key) == 0 })
	slices.SortFunc(splits, bytes.Compare)
	splits = slices.CompactFunc(splits, bytes.Equal)
	return table.explain(c.apply(ctx, Change{Kind: CreateTable, Table: table, Descriptor: descriptor, Splits: splits}))
}

// DropTable removes a table and its data.
func (c *Client) DropTable(ctx context.Context, table TableName) error {
	return table.explain(c.disableAnd(ctx, DeleteTable, table))
}

// TruncateTable removes a table's data, and keeps its settings and splits.
func (c *Client) TruncateTable(ctx context.Context, table TableName) error {
	return table.explain(c.disableAnd(ctx, TruncateTable, table))
}

func (c *Client) disableAnd(ctx context.Context, kind ChangeKind, table TableName) error {
	if !table.valid() {
		return ErrNoTable
	}
	err := c.apply(ctx, Change{Kind: DisableTable, Table: table})
	if err != nil && !errors.Is(err, ErrTableDisabled) {
		return err
	}
	return c.apply(ctx, Change{Kind: kind, Table: table})
}

// apply submits a change at most once, and waits for its procedure.
func (c *Client) apply(ctx context.Context, change Change) error {
	defer c.forget(change.Table)
	retries := c.newRetrier(nil)
	for {
		procedure, err := c.store.Submit(ctx, change)
		if err == nil {
			return c.await(ctx, procedure)
		}
		if errors.Is(err, ErrOutcomeUnknown) {
			return err
		}
		if err = retries.wait(ctx, err); err != nil {
			return err
		}
	}
}

func (c *Client) await(ctx context.Context, procedure uint64) error {
	for pauses := newPauses(); ; {
		finished, err := retry(ctx, c.newRetrier(nil), func(ctx context.Context) (bool, error) {
			return c.store.Finished(ctx, procedure)
		})
		if errors.Is(err, ErrTransient) || errors.Is(err, ErrUnreachable) {
			return fmt.Errorf("%w: %w", ErrOutcomeUnknown, err)
		}
		if finished || err != nil {
			return err
		}
		if err := sleep(ctx, min(pauses.NextBackOff(), procedurePoll)); err != nil {
			return err
		}
	}
}
