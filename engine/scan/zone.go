package scan

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/mapping"
)

// zoneFor returns the session's time zone, or UTC if no column of the table cares.
func zoneFor(ctx *sql.Context, table *mapping.Table) (*time.Location, error) {
	if !slices.ContainsFunc(table.Columns, func(c *mapping.Column) bool { return c.Type.Type() == sqltypes.Timestamp }) {
		return time.UTC, nil
	}
	return SessionZone(ctx)
}

// SessionZone returns the zone that the session's time_zone names.
func SessionZone(ctx *sql.Context) (*time.Location, error) {
	setting, err := ctx.GetSessionVariable(ctx, "time_zone")
	if err != nil {
		return nil, err
	}
	name := fmt.Sprint(setting)
	if strings.EqualFold(name, "SYSTEM") {
		return time.Local, nil
	}
	if offset, err := sql.MySQLOffsetToDuration(name); err == nil {
		return time.FixedZone(name, int(offset.Seconds())), nil
	}
	return time.LoadLocation(name)
}
