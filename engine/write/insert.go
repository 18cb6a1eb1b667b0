package write

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/hbasesource"
)

// Insertion is an INSERT, a REPLACE or a LOAD DATA.
type Insertion struct {
	Source  Source
	Schema  sql.Schema // the table's, with its defaults resolved
	Columns []string   // those that the source fills

	Replace        bool
	Ignore         bool // bad values and duplicates give warnings
	SkipDuplicates bool // duplicates alone do
	OnDuplicate    *plan.UpdateExprs
	ReadsTarget    bool // the source reads the same HBase table
}

// inserter carries one Insertion.
type inserter struct {
	Insertion
	*encoder
	converter converter

	from     []int            // by column: its place in the source's rows, or -1
	defaults []sql.Expression // by column; nil if it has none
	values   []codec.Value

	pipeline pipeline
	recent   []flight // the batches that may still be running

	affected, duplicates atomic.Int64
}

// flight is a running batch, which a later one with any of the same keys must wait for.
type flight struct {
	keys map[string]int
	done <-chan struct{}
}

// Insert writes all rows of the source.
func (t *Target) Insert(ctx *sql.Context, insertion Insertion) (types.OkResult, error) {
	in := &inserter{Insertion: insertion, encoder: newEncoder(t), converter: converter{zone: t.zone, ignore: insertion.Ignore}}
	if err := in.bind(ctx); err != nil {
		return types.OkResult{}, err
	}
	err := in.pipeline.wait(in.run(ctx))
	result := types.OkResult{RowsAffected: uint64(in.affected.Load())}
	if _, single := in.Source.(*Values); !single || in.converter.row > 1 {
		result.Info = info(fmt.Sprintf("Records: %d  Duplicates: %d  Warnings: %d", in.converter.row, in.duplicates.Load(), ctx.WarningCount()))
	}
	return result, err
}

type info string

func (i info) String() string { return string(i) }

func (in *inserter) bind(ctx *sql.Context) (err error) {
	count := len(in.Schema)
	in.from, in.defaults, in.values = slices.Repeat([]int{-1}, count), make([]sql.Expression, count), make([]codec.Value, count)
	for place, name := range in.Columns {
		index := in.Schema.IndexOfColName(name)
		if index < 0 {
			return sql.ErrUnknownColumn.New(name, in.table.Name)
		}
		in.from[index] = place
	}
	for i, column := range in.Schema {
		if column.Default != nil && err == nil {
			in.defaults[i], err = overSchema(ctx, column.Default.Expr, in.Schema)
		}
	}
	return err
}

// overSchema makes an expression read a row of the table.
func overSchema(ctx *sql.Context, e sql.Expression, schema sql.Schema) (sql.Expression, error) {
	e, _, err := transform.Expr(ctx, e, func(_ *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		if field, ok := e.(*expression.GetField); ok {
			return field.WithIndex(schema.IndexOfColName(field.Name())), transform.NewTree, nil
		}
		return e, transform.SameTree, nil
	})
	return e, err
}

func (in *inserter) run(ctx *sql.Context) error {
	batches := batcher[hbasesource.Mutation]{hold: in.ReadsTarget, emit: func(rows []hbasesource.Mutation) error { return in.dispatch(ctx, rows) }}
	defer batches.close()
	// Rows that are in memory anyway are all checked before the first is written.
	list, listed := in.Source.(*Values)
	var all []hbasesource.Mutation
	for {
		row, err := in.next(ctx)
		if stock.IsEnd(err) {
			break
		}
		if err == nil && listed {
			all = append(slices.Grow(all, 1+list.expected()), row)
		} else if err == nil {
			err = batches.add(row, sizeOf(row))
		}
		if err != nil {
			return err
		}
	}
	if listed {
		return in.dispatch(ctx, all)
	}
	if err := ctx.Err(); err != nil { // a source may take cancellation for its end
		return err
	}
	return batches.finish()
}

// next reads, converts and encodes one row.
func (in *inserter) next(ctx *sql.Context) (m hbasesource.Mutation, err error) {
	row, sourceTypes, err := in.Source.Next(ctx)
	if err != nil {
		return m, err
	}
	in.converter.row++
	given := func(index int) bool {
		if in.from[index] < 0 {
			return false
		}
		_, isDefault := row[in.from[index]].(useDefault)
		return !isDefault
	}
	for i, column := range in.columns() {
		in.values[i] = null
		if column.Role == mapping.CellTime { // so that a dump goes back in, HBase's own time takes its place
			continue
		}
		if given(i) {
			if in.values[i], err = in.converter.convert(ctx, column, row[in.from[i]], sourceTypes[in.from[i]]); err != nil {
				return m, err
			}
		}
	}
	for _, literal := range []bool{true, false} { // expressions may read the other columns
		for i, column := range in.columns() {
			if !given(i) && column.Role != mapping.CellTime && in.Schema[i].Default.IsLiteral() == literal {
				if in.values[i], err = in.defaultOf(ctx, i); err != nil {
					return m, err
				}
			}
		}
	}
	return in.row(in.values, in.converter.row)
}

func (in *inserter) defaultOf(ctx *sql.Context, index int) (codec.Value, error) {
	column, e := in.table.Columns[index], in.defaults[index]
	switch {
	case e == nil && column.Nullable:
		return null, nil
	case e == nil && types.IsEnum(column.Type):
		return Zero(column), nil
	case e == nil:
		return in.converter.tolerate(ctx, column, Zero(column), noDefault, "")
	}
	var others sql.Row
	if !in.Schema[index].Default.IsLiteral() {
		for i, v := range in.values {
			others = append(others, in.box(in.table.Columns[i], v))
		}
	}
	v, err := e.Eval(ctx, others)
	if err != nil {
		return null, err
	}
	return in.converter.convert(ctx, column, v, e.Type(ctx))
}

// dispatch starts writing a batch.
func (in *inserter) dispatch(ctx *sql.Context, rows []hbasesource.Mutation) error {
	if in.table.Keyless() {
		_, err := in.pipeline.start(func() error { return in.append(ctx, rows) })
		return err
	}
	if in.OnDuplicate.HasUpdates() {
		return in.upsert(ctx, rows)
	}
	rows, keys, err := in.distinct(ctx, rows)
	if err != nil {
		return err
	}
	for _, earlier := range in.recent {
		if slices.ContainsFunc(rows, func(m hbasesource.Mutation) bool { _, ok := earlier.keys[string(m.Key)]; return ok }) {
			<-earlier.done
		}
	}
	bulk := in.converter.row > mostRowsToCheck
	done, err := in.pipeline.start(func() error {
		switch {
		case !in.Replace:
			return in.insert(ctx, rows, keys)
		case bulk:
			return in.replaceInBulk(ctx, rows, keys)
		}
		return in.replace(ctx, rows)
	})
	in.recent = append(in.recent[max(len(in.recent)-batchesAtOnce+1, 0):], flight{keys, done})
	return err
}

// distinct leaves one row of each key, and returns the place of each.
func (in *inserter) distinct(ctx *sql.Context, rows []hbasesource.Mutation) ([]hbasesource.Mutation, map[string]int, error) {
	kept, places := rows[:0], make(map[string]int, len(rows))
	for _, row := range rows {
		switch at, repeated := places[string(row.Key)]; {
		case !repeated:
			places[string(row.Key)], kept = len(kept), append(kept, row)
		case in.Replace:
			kept[at] = row
			in.affected.Add(2)
			in.duplicates.Add(1)
		default:
			if err := in.refuse(ctx, row.Key); err != nil {
				return nil, nil, err
			}
		}
	}
	return kept, places, nil
}

// refuse deals with a key that exists.
func (in *inserter) refuse(ctx *sql.Context, key []byte) error {
	if !in.Ignore && !in.SkipDuplicates {
		return in.duplicate(ctx, key)
	}
	if in.duplicates.Add(1) <= value.MaxWarnings {
		warn(ctx, in.duplicate(ctx, key))
	}
	return nil
}

// append writes rows whose keys are new by construction.
func (in *inserter) append(ctx context.Context, rows []hbasesource.Mutation) error {
	for i := range rows {
		rows[i] = in.asReplace(rows[i])
	}
	in.affected.Add(int64(len(rows)))
	_, err := in.mutate(ctx, rows)
	return err
}

// insert looks first, since the condition can test only one cell, and so that a duplicate stops the whole batch.
func (in *inserter) insert(ctx *sql.Context, rows []hbasesource.Mutation, places map[string]int) error {
	exists := make([]bool, len(rows))
	err := in.read(ctx, keysOf(rows), in.table.Families, mapping.Wanted{}, func(old hbasesource.Row) { exists[places[string(old.Key())]] = true })
	fresh := make([]hbasesource.Mutation, 0, len(rows))
	for i := 0; err == nil && i < len(rows); i++ {
		if exists[i] {
			err = in.refuse(ctx, rows[i].Key)
		} else {
			fresh = append(fresh, in.asInsert(rows[i]))
		}
	}
	if err != nil || len(fresh) == 0 {
		return err
	}
	outlastMarkers()
	applied, err := in.mutate(ctx, fresh)
	for i := 0; err == nil && i < len(fresh); i++ {
		if applied[i] {
			in.affected.Add(1)
		} else {
			err = in.refuse(ctx, fresh[i].Key)
		}
	}
	return err
}
