package scan

import (
	"context"
	"sync"

	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// Aggregate groups the rows of each task inside that task, and merges the results.
// newGroups returns the empty grouping for the task with the given place in scan order.
func (q *Query) Aggregate(newGroups func(task int) *vector.Groups) (*vector.Groups, error) {
	var mu sync.Mutex
	var total *vector.Groups
	err := q.Client.Each(q.ctx, q.Request(), q.Stats, func(ctx context.Context, task hbasesource.Task) error {
		groups := newGroups(task.Index)
		err := q.eachBatch(ctx, task, q.Where, func(b *batch, rows []int32) error { return groups.Add(b, rows) })
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if total == nil {
			total = groups
			return nil
		}
		return total.Merge(groups)
	})
	if total == nil {
		total = newGroups(0)
	}
	return total, err
}
