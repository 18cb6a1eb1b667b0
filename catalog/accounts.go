package catalog

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hsqld/hsqld/catalog/account"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// All accounts are one JSON cell, so that a statement about several of them is one atomic change.
const (
	accountsRow      = "accounts"
	accountsFormat   = 1
	maxAccountsBytes = 4 << 20
)

type accountsEntry struct {
	Format   int          `json:"format"`
	Accounts account.List `json:"accounts"`

	stored []byte // nil if there is no cell yet
}

func parseAccounts(stored []byte) (*accountsEntry, error) {
	e := &accountsEntry{stored: stored}
	if stored == nil {
		return e, nil
	}
	switch err := json.Unmarshal(stored, e); {
	case e.Format > accountsFormat:
		return nil, fmt.Errorf("the accounts were written by a newer hsqld (format %d; this one reads up to %d); upgrade this gateway", e.Format, accountsFormat)
	case err != nil:
		return nil, fmt.Errorf("the accounts are damaged; restore or delete the row %q of the HBase table %s", accountsRow, catalogTable)
	}
	return e, nil
}

func (c *Catalog) loadAccounts(ctx context.Context) (*accountsEntry, error) {
	var stored []byte
	scan := hbasesource.Scan{Table: catalogTable, Keys: span.Of(span.Point([]byte(accountsRow))), Cells: []hbasesource.Column{entryCell}}
	err := c.client.ReadAll(ctx, scan, nil, func(block hbasesource.Block) error {
		for row := range block.Rows() {
			for cell := range row.Cells() {
				if string(cell.Qualifier()) == entryCell.Qualifier {
					stored = bytes.Clone(cell.Value())
				}
			}
		}
		return nil
	})
	if err != nil && !errors.Is(err, hbasesource.ErrNoTable) {
		return nil, fmt.Errorf("reading the accounts: %w", err)
	}
	if last := c.accounts.last.Load(); last != nil && bytes.Equal(last.value.stored, stored) {
		return last.value, nil
	}
	return parseAccounts(stored)
}

// Accounts returns the accounts as they were less than a second ago, or fails. The caller must not change them.
func (c *Catalog) Accounts(ctx context.Context) (account.List, error) {
	e, err := c.accounts.get(ctx)
	if err != nil {
		return nil, err
	}
	return e.Accounts, nil
}

// Account returns the account of that name, or nil. One that another gateway has only just made is found too.
func (c *Catalog) Account(ctx context.Context, name string) (*account.Account, error) {
	accounts, err := c.Accounts(ctx)
	if err == nil && accounts.Named(name) == nil {
		c.accounts.forget()
		accounts, err = c.Accounts(ctx)
	}
	return accounts.Named(name), err
}

// ChangeAccounts stores what change makes of the accounts. If another gateway changes them meanwhile, change is asked again.
func (c *Catalog) ChangeAccounts(ctx context.Context, change func(*account.List) error) error {
	defer c.accounts.forget()
	for {
		old, err := c.loadAccounts(ctx)
		if err != nil {
			return err
		}
		changed, err := parseAccounts(old.stored) // a copy, since running statements share the old ones
		if err != nil {
			return err
		}
		if err := change(&changed.Accounts); err != nil {
			return err
		}
		changed.Format = accountsFormat
		value, err := json.Marshal(changed)
		if err != nil {
			return err
		}
		if len(value) > maxAccountsBytes {
			return fmt.Errorf("the accounts and their grants would pass the limit of %d MiB; grant on databases instead of tables", maxAccountsBytes>>20)
		}
		if applied, err := c.entries.swapCell(ctx, []byte(accountsRow), old.stored, value); applied || err != nil {
			return err
		}
	}
}
