package engine

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agnivade/levenshtein"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"
	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

const errNotInsertable = 1471

var unknownColumn = regexp.MustCompile(`(?s)column "(.*)"(?: could not be found in any table in scope)?$`)

// Repair is told why a statement could not be planned. If that is a column which the sample of a
// discovered table missed, it looks for the column and returns nil: the statement can be tried again.
// Otherwise it returns the error for the client.
func (e *Engine) Repair(ctx *sql.Context, failure error) error {
	s := namedBy(ctx)
	if sql.ErrTableNotFound.Is(failure) && s.missing.Table != "" {
		return e.explainMissing(ctx, s.missing)
	}
	if strings.HasPrefix(failure.Error(), "expected insert destination") { // it has no kind
		return mysql.NewSQLError(errNotInsertable, "", "A view is not insertable-into; name one of its tables")
	}
	if len(s.sampled) == 0 || !sql.ErrColumnNotFound.Is(failure) && !sql.ErrTableColumnNotFound.Is(failure) {
		return failure
	}
	match := unknownColumn.FindStringSubmatch(failure.Error())
	if match == nil {
		return failure
	}
	tables := s.sampled
	name, family, qualifier := asTyped(ctx.Query()+strings.Join(s.views, " "), match[1])
	*s = named{}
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
	hidden := func(t *mapping.Table) bool { return !e.sees(ctx, t.Database, t.Name) } // those behind a view
	if tables = slices.DeleteFunc(tables, hidden); len(tables) == 0 {
		return failure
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

// distance counts the edits between two names, case aside.
func distance(a, b string) int {
	const longest = 256
	return levenshtein.ComputeDistance(strings.ToLower(a[:min(len(a), longest)]), strings.ToLower(b[:min(len(b), longest)]))
}

func nearest[T any](candidates []T, distance func(T) int) T {
	return slices.MinFunc(candidates, func(a, b T) int { return cmp.Compare(distance(a), distance(b)) })
}

// closestColumn also compares with bare qualifiers, since people leave the family out.
func closestColumn(tables []*mapping.Table, name string) (closest string, in *mapping.Table) {
	from := func(c *mapping.Column) int { return min(distance(name, c.Name), distance(name, c.Cell.Qualifier)) }
	in = nearest(tables, func(t *mapping.Table) int { return from(nearest(t.Columns, from)) })
	return nearest(in.Columns, from).Name, in
}

func (e *Engine) explainMissing(ctx *sql.Context, name catalog.Name) error {
	cure := "SHOW TABLES lists a database's tables, and SHOW DATABASES the HBase namespaces"
	if db, err := e.SQL.Analyzer.Catalog.Database(ctx, name.Database); err == nil {
		if names, _ := db.GetTableNames(ctx); len(names) > 0 { // only those that the user may see
			cure = fmt.Sprintf("the closest is `%s`. %s", nearest(names, func(other string) int { return distance(name.Table, other) }), cure)
		}
	}
	return mysql.NewSQLError(mysql.ERNoSuchTable, "42S02", "Table '%s' doesn't exist; %s", name, cure)
}
