package scan

import (
	"cmp"
	"context"

	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// taskReader takes one task's rows through the filter, a batch at a time.
type taskReader struct {
	*Query
	task  hbasesource.Task
	where vector.Predicate
	batch *batch
	use   func(b *batch, rows []int32) error // gets the rows of a batch that pass, if there are any

	// anyOfEqual says that of the rows which agree in every column that is read, one will do.
	anyOfEqual bool
	// keeper, if not nil, sees everything that is read, to fill the cache.
	keeper *keeper
}

func (q *Query) newTaskReader(task hbasesource.Task, where vector.Predicate, use func(*batch, []int32) error) *taskReader {
	return &taskReader{Query: q, task: task, where: where, batch: newBatch(q, task.Scan.Cells), use: use}
}

// run reads the task from HBase, seeking past what it can.
func (r *taskReader) run(ctx context.Context) (err error) {
	task := r.task
	if !task.Scan.Keys.IsPoints() {
		task.Scan.Keys, err = r.seek(ctx)
	}
	if err != nil {
		return err
	}
	return r.Client.Read(ctx, task, r.Stats, func(block hbasesource.Block) error {
		r.keeper.noteExpiry(block)
		for from := 0; from < block.Len(); from += vector.BatchRows {
			rows := r.batch.load(block, from, min(from+vector.BatchRows, block.Len()))
			r.keeper.keepColumns(r.batch, rows)
			if err := cmp.Or(r.filter(rows), ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	})
}

// replay reads the task from stored columns.
func (r *taskReader) replay(ctx context.Context, stored *storedColumns) error {
	for from := 0; from < stored.rows; from += vector.BatchRows {
		rows := r.batch.loadStored(stored, from, min(from+vector.BatchRows, stored.rows))
		if err := cmp.Or(r.filter(rows), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (r *taskReader) filter(rows []int32) error {
	if r.Words != nil {
		return r.batch.splitIntoWords(rows, r.filterBatch)
	}
	return r.filterBatch(r.batch, rows)
}

func (r *taskReader) filterBatch(b *batch, rows []int32) error {
	rows, err := r.where.Keep(b, rows)
	if err != nil || len(rows) == 0 {
		return err
	}
	return r.use(b, rows)
}
