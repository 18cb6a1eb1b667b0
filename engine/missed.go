package engine

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agnivade/levenshtein"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

var unknownColumn = regexp.MustCompile(`(?s)column "(.*)"(?: could not be found in any table in scope)?$`)

// Repair is told why a statement could not be planned. If that is a column which the sample of a
// discovered table missed, it looks for the column and returns nil: the statement can be tried again.
// Otherwise it returns the error for the client.
func (e *Engine) Repair(ctx *sql.Context, failure error) error {
	s, ok := ctx.Session.(*session)
	if !ok || len(s.sampled) == 0 || !sql.ErrColumnNotFound.Is(failure) && !sql.ErrTableColumnNotFound.Is(failure) {
		return failure
	}
	match := unknownColumn.FindStringSubmatch(failure.Error())
	if match == nil {
		return failure
	}
	tables := s.sampled
	s.sampled = nil
	name, family, qualifier := asTyped(ctx.Query(), match[1])
	var found atomic.Bool
	var group errgroup.Group
	for _, table := range tables {
		if family != "" && table.Definition.Index(name) < 0 {
			group.Go(func() error {
				added, err := e.catalog.FindColumn(ctx, table, hbasesource.Column{Family: family, Qualifier: qualifier})
				found.CompareAndSwap(false, added)
				return err
			})
		}
	}
	if err := group.Wait(); err != nil || found.Load() {
		return err
	}
	closest, table := closestColumn(tables, name)
	return mysql.NewSQLError(mysql.ERBadFieldError, mysql.SSBadFieldError,
		"Unknown column '%s'; the closest is `%s`. The columns of %s come from a sample: if this one is rare or new, "+
			"CALL hsqld_refresh('%s'), or name it in a mapping (hsqld infer prints one)", name, closest, table, table)
}

// asTyped recovers a column's case, which the engine's message may have lost, and splits it at its colon.
func asTyped(query, reported string) (name, family, qualifier string) {
	name = reported
	if !strings.Contains(query, name) {
		if typed := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(name, ""))).FindString(query); typed != "" {
			name = typed
		}
	}
	if family, qualifier, ok := strings.Cut(name, ":"); ok {
		return name, family, qualifier
	}
	return name, "", ""
}

// closestColumn also compares with bare qualifiers, since people leave the family out.
func closestColumn(tables []*mapping.Table, name string) (closest string, in *mapping.Table) {
	const longest = 64 // of a column's name
	name = strings.ToLower(name[:min(len(name), 4*longest)])
	distance := func(c *mapping.Column) int {
		return min(levenshtein.ComputeDistance(name, strings.ToLower(c.Name)), levenshtein.ComputeDistance(name, strings.ToLower(c.Cell.Qualifier)))
	}
	best := func(t *mapping.Table) *mapping.Column {
		return slices.MinFunc(t.Columns, func(a, b *mapping.Column) int { return cmp.Compare(distance(a), distance(b)) })
	}
	in = slices.MinFunc(tables, func(a, b *mapping.Table) int { return cmp.Compare(distance(best(a)), distance(best(b))) })
	return best(in).Name, in
}
