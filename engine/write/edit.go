package write

import (
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/iters"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/pushdown"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

var (
	errUnsafe = mysql.NewSQLError(1175, "",
		"You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column")
	errOvertaken = mysql.NewSQLError(mysql.ERLockDeadlock, mysql.SSLockDeadlock,
		"Another client changed a row meanwhile, and this statement cannot look at it again without reading its own writes")
)

// Planner analyzes and runs the queries of an Edit.
type Planner struct {
	Analyze func(*sql.Context, sql.Node) (sql.Node, error)
	Builder sql.NodeExecBuilder
}

// editor carries one Edit. Its query runs again for the rows that others changed after it read them.
type editor struct {
	*Edit
	*Target
	planner   Planner
	converter converter
	limit     int64
	limited   bool
	moves     bool // it assigns to the key
	joins     bool // the query may come to a row more than once
	entangled bool // a second look could see the statement's own writes

	mu               sync.Mutex
	matched, changed int64
	stale            []span.Span
	finished         []span.Span // only under LIMIT, where another row takes a stale one's place
}

// Change runs an UPDATE or a DELETE.
func (t *Target) Change(ctx *sql.Context, edit *Edit, planner Planner) (result types.OkResult, err error) {
	e := &editor{Edit: edit, Target: t, planner: planner, converter: converter{zone: t.zone, ignore: edit.ignore}, limit: math.MaxInt64}
	e.moves = slices.ContainsFunc(edit.assignments, func(a assignment) bool { return a.column.Role == mapping.KeyPart })
	if limit, ok := edit.query.(*plan.Limit); ok {
		if e.limit, err = iters.GetInt64Value(ctx, limit.Limit); err != nil {
			return result, err
		}
		e.limited = true
	}
	if err := e.run(ctx); err != nil {
		return result, err
	}
	if result.RowsAffected = uint64(e.changed); edit.assignments != nil {
		result.Info = plan.UpdateInfo{Matched: int(e.matched), Updated: int(e.changed), Warnings: int(ctx.WarningCount())}
		ctx.GetLastQueryInfo().FoundRows.Store(e.matched)
		if countsFoundRows(ctx) {
			result.RowsAffected = uint64(e.matched)
		}
	}
	return result, nil
}

func (e *editor) run(ctx *sql.Context) error {
	var within *span.Set
	for attempt := 1; ; attempt++ {
		if err := e.pass(ctx, within); err != nil || len(e.stale) == 0 {
			return err
		}
		if e.entangled && e.Touched() {
			return errOvertaken
		}
		if within = new(span.Of(e.stale...)); e.limited {
			within = new(span.Of(e.finished...).Complement())
		}
		e.stale = nil
		if err := pause(ctx, attempt); err != nil {
			return err
		}
	}
}

func (e *editor) analyze(ctx *sql.Context, within *span.Set) (*editNode, error) {
	query, err := e.Query(ctx, within)
	if err != nil {
		return nil, err
	}
	reads := slices.DeleteFunc(Reads(ctx, query), func(name hbasesource.TableName) bool { return name != e.table.Source })
	e.entangled = e.moves || len(reads) > 1
	pushdown.Walk(ctx, e.query, func(part any) {
		switch part.(type) {
		case *plan.JoinNode, *plan.Subquery: // a subquery may become a join
			e.joins = true
		}
	})
	if query, err = e.planner.Analyze(ctx, query); err != nil {
		return nil, err
	}
	if safe, _ := ctx.GetSessionVariable(ctx, "sql_safe_updates"); safe == int8(1) && !e.limited && within == nil && pushdown.ChangesAnyKey(ctx, query) {
		return nil, errUnsafe
	}
	return query.(*editNode), nil
}

// pass runs the query once, and applies the changes while it does if that cannot disturb it.
func (e *editor) pass(ctx *sql.Context, within *span.Set) error {
	top, err := e.analyze(ctx, within)
	if err != nil {
		return err
	}
	assignments := slices.Clone(e.assignments)
	for i := range assignments {
		assignments[i].value = top.values[i]
	}
	var running pipeline
	batches := batcher[change]{hold: e.entangled || e.joins, emit: func(changes []change) error {
		if e.moves { // their order matters
			return e.write(ctx, changes)
		}
		_, err := running.start(func() error { return e.write(ctx, changes) })
		return err
	}}
	defer batches.close()
	rows, err := e.planner.Builder.Build(ctx, top.Child, nil)
	if err != nil {
		return err
	}
	err = e.gather(ctx, rows, assignments, &batches)
	if closeErr := rows.Close(ctx); err == nil {
		err = errors.Join(closeErr, ctx.Err())
	}
	if err == nil {
		err = batches.finish()
	}
	return running.wait(err)
}

// gather works out the change of each row that the query finds. A join may find one many times.
func (e *editor) gather(ctx *sql.Context, rows sql.RowIter, assignments []assignment, batches *batcher[change]) error {
	seen := map[string]bool{}
	for left := e.limit - e.matched; left > 0; {
		row, err := rows.Next(ctx)
		if stock.IsEnd(err) {
			break
		} else if err != nil {
			return err
		}
		raw, ok := row[len(row)-1].([]byte)
		if !ok { // the missing side of an outer join
			continue
		}
		old := imageOf(raw)
		if seen[string(old.key)] {
			continue
		} else if e.joins {
			seen[string(old.key)] = true
		}
		left--
		if c, changes, err := e.changeOf(ctx, old, assignments, row); err != nil {
			return err
		} else if !changes {
			e.note(old.key, unchanged)
		} else if err := batches.add(c, len(raw)+sizeOf(c.Mutation)); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) changeOf(ctx *sql.Context, old image, assignments []assignment, inputs sql.Row) (c change, changes bool, err error) {
	if assignments == nil {
		c, err = e.removal(old, e.tested)
		return c, true, err
	}
	e.converter.row++
	next, err := e.assign(ctx, &e.converter, assignments, old, slices.Clone(inputs))
	if err != nil || next.equal(old) {
		return c, false, err
	}
	c, err = e.update(old, next, e.tested)
	return c, true, err
}

func (e *editor) write(ctx *sql.Context, changes []change) error {
	outcomes, err := e.commit(ctx, changes, e.ignore)
	for i, result := range outcomes {
		e.note(changes[i].Mutation.Key, result)
	}
	return err
}

func (e *editor) note(key []byte, result outcome) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if result == stale {
		e.stale = append(e.stale, span.Point(slices.Clone(key)))
		return
	}
	if e.matched++; result == done {
		e.changed++
	}
	if e.limited {
		e.finished = append(e.finished, span.Point(slices.Clone(key)))
	}
}
