package pushdown

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
)

// probe joins the streamed row in the pair with the held ones.
func (it *joinIter) probe(ctx *sql.Context) (err error) {
	if err := it.Spell(ctx, 1-it.held, it.row); err != nil {
		return err
	}
	found := false
	if !it.HasNull {
		found, err = it.probeKey(ctx)
	}
	if it.kind == notInJoin && err == nil && (!found || it.held == leftSide) {
		found, err = it.probeNulls(ctx)
	}
	if it.held == rightSide && it.wants(found) {
		it.emitAlone()
	}
	return err
}

func (it *joinIter) probeKey(ctx *sql.Context) (found bool, _ error) {
	for id := range it.table.with(it.Key) {
		if !it.kind.pairs() && it.table.matched[id] && len(it.residual) == 0 {
			break // and so are the others with its key
		}
		matches, err := it.match(ctx, id, it.residual)
		if found = found || matches; err != nil || found && it.held == rightSide && !it.kind.pairs() {
			return found, err
		}
	}
	return found, nil
}

// probeNulls tries the held rows that the streamed one may equal for all that NULLs let us know.
func (it *joinIter) probeNulls(ctx *sql.Context) (found bool, err error) {
	done := func() bool { return err != nil || found && it.held == rightSide }
	if it.HasNull {
		for id := 0; id < len(it.table.rows) && !done(); id++ {
			found, err = it.match(ctx, int32(id), it.conditions)
		}
		return found, err
	}
	for i := 0; i < len(it.table.keyless) && !done(); i++ {
		found, err = it.match(ctx, it.table.keyless[i], it.conditions)
	}
	if it.held == leftSide {
		it.table.keyless = slices.DeleteFunc(it.table.keyless, func(id int32) bool { return it.table.matched[id] })
	}
	return found, err
}

// match tries one held row with the streamed one, and acts on a match.
func (it *joinIter) match(ctx *sql.Context, id int32, conditions []sql.Expression) (bool, error) {
	if it.tests++; it.tests%4096 == 0 && ctx.Err() != nil {
		return false, ctx.Err()
	}
	if !it.kind.pairs() && it.table.matched[id] {
		return false, nil
	}
	it.put(it.held, it.table.rows[id])
	for _, condition := range conditions {
		truth, err := sql.EvaluateCondition(ctx, condition, it.row)
		if err != nil || truth == false || truth == nil && it.kind != notInJoin {
			return false, err
		}
	}
	if it.held == leftSide && !it.table.matched[id] {
		it.table.matched[id] = true
		it.unmatched--
	}
	if it.kind.pairs() {
		it.emit()
	}
	return true, nil
}

// wants reports whether the join gives a left row by itself, once it is known whether it has a match.
func (it *joinIter) wants(matched bool) bool {
	if matched {
		return it.kind == semiJoin
	}
	return it.kind.keepsUnmatched()
}

// finish gives the held rows whose fate only the end of the stream has settled.
func (it *joinIter) finish() {
	for id := 0; it.held == leftSide && id < len(it.table.rows); id++ {
		if it.wants(it.table.matched[id]) {
			it.put(leftSide, it.table.rows[id])
			it.emitAlone()
		}
	}
}

func (it *joinIter) emitAlone() {
	clear(it.row[it.split:])
	it.emit()
}

func (it *joinIter) emit() {
	row := make(sql.Row, len(it.columns))
	for i, position := range it.columns {
		row[i] = it.row[position]
	}
	it.ready = append(it.ready, row)
}
