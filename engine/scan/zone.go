package scan

import (
	"slices"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect/function"
)

// zoneFor returns the session's time zone, or UTC if no column of the table cares.
func zoneFor(ctx *sql.Context, table *mapping.Table) (*time.Location, error) {
	if !slices.ContainsFunc(table.Columns, func(c *mapping.Column) bool { return c.Type.Type() == sqltypes.Timestamp }) {
		return time.UTC, nil
	}
	return function.SessionZone(ctx)
}
