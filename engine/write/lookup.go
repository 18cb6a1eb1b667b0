package write

import (
	"bytes"
	"context"
	"errors"
	"sync"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// leastKeysToSweep is how many keys of one region are first looked for by a scan.
const leastKeysToSweep = 32

// read calls use, one call at a time, for each of the keys that is a row of these families.
func (t *Target) read(ctx context.Context, keys [][]byte, families []string, wanted mapping.Wanted, use func(hbasesource.Row)) error {
	points := make([]span.Span, len(keys))
	for i, key := range keys {
		points[i] = span.Point(key)
	}
	request := hbasesource.Scan{
		Table: t.table.Source, Keys: span.Of(points...), Families: families,
		Cells: wanted.Cells, WholeFamilies: wanted.WholeFamilies, AllCells: wanted.All,
	}
	keysOnly := len(wanted.Cells) == 0 && len(wanted.WholeFamilies) == 0 && !wanted.All
	var turn sync.Mutex
	return t.client.Each(ctx, request, nil, func(ctx context.Context, task hbasesource.Task) (err error) {
		asked := task.Scan.Keys
		deliver := func(block hbasesource.Block) error {
			turn.Lock()
			defer turn.Unlock()
			for row := range block.Rows() {
				if asked.Contains(row.Key()) {
					use(row)
				}
			}
			return nil
		}
		if keysOnly && len(asked.Spans()) >= leastKeysToSweep {
			if task.Scan.Keys, err = t.sweep(ctx, task, deliver); err != nil {
				return err
			}
		}
		return t.client.Read(ctx, task, nil, deliver)
	})
}

var errCrowded = errors.New("many rows lie between the keys")

// sweep scans from a task's first key towards its last, and returns the keys that it did not reach.
// A load mostly writes keys with few rows between them, and a scanned row costs the server a
// small part of what a Get does. So it gives up only after about as many rows as there are keys.
func (t *Target) sweep(ctx context.Context, task hbasesource.Task, deliver func(hbasesource.Block) error) (rest span.Set, _ error) {
	asked, left := task.Scan.Keys, len(task.Scan.Keys.Spans())+1
	task.Scan.Keys, task.Scan.Expect = span.Of(asked.Hull()), left
	err := t.client.Read(ctx, task, nil, func(block hbasesource.Block) error {
		if err := deliver(block); err != nil {
			return err
		}
		if left -= block.Len(); left > 0 {
			return nil
		}
		rest = asked.Intersect(span.From(span.After(bytes.Clone(block.Row(block.Len() - 1).Key()))))
		return errCrowded
	})
	if errors.Is(err, errCrowded) {
		return rest, nil
	}
	return rest, err
}
