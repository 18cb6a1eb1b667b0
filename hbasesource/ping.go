package hbasesource

import (
	"context"
	"errors"
)

// Ping makes one attempt to read the cluster's list of regions. Like a query, it needs no master.
func (c *Client) Ping(ctx context.Context) error {
	err := c.store.Check(ctx, TableName{Namespace: "hsqld", Name: "ping"})
	if errors.Is(err, ErrNoTable) || errors.Is(err, ErrTableDisabled) {
		return nil
	}
	return err
}
