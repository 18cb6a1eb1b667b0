package scan

import (
	"context"
	"slices"

	"github.com/hsqld/hsqld/engine/cache"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
)

// maxUnfilteredBytes is the largest region that a repeat reads without its filter.
const maxUnfilteredBytes = 2 << 30

// keeper watches one task's scan and puts what it read into the cache. The scan must have no filter
// on values and must bring the cells' tags: a cell that expires unseen would leave the entry stale.
// A nil keeper does nothing.
type keeper struct {
	*memory
	task      hbasesource.Task
	sentinels hbasesource.Sentinels
	rows      int
	builders  []*vector.Builder // by table column; nil if no columns are kept
	reserved  int64             // of the query's budget, by the builders
}

// newKeeper returns nil if filling the cache would cost a scan more than it is likely to be worth.
func (m *memory) newKeeper(ctx context.Context, task hbasesource.Task, history cache.History, everyRow bool, seldom []int) *keeper {
	scan := task.Scan
	keysOnly := len(scan.Cells) == 0 && len(scan.WholeFamilies) == 0
	if (scan.Filter != nil || keysOnly) && history != cache.Unchanged {
		return nil
	}
	if scan.Filter != nil {
		size, known := m.Client.Sizes(ctx, scan.Table)[task.Region.Name]
		if _, tried := m.Cache.Get(m.unfillableKey(task), m.stamp(task)); !known || size > maxUnfilteredBytes || tried == cache.Unchanged {
			return nil
		}
	}
	k := &keeper{memory: m, task: task}
	if everyRow && history != cache.Changed { // a region that has just changed is likely to change again
		k.builders = make([]*vector.Builder, len(m.read))
		// Decoding those in full would slow a first run, so it waits for a second question.
		_, readBefore := m.Cache.Get(m.key(task, scan.Keys, rowCount), m.stamp(task))
		for index, read := range m.read {
			if read && (readBefore == cache.Hit || !slices.Contains(seldom, index)) {
				k.builders[index] = vector.NewBuilder(m.Table.Columns[index].Codec.Type().IsWord())
			}
		}
	}
	return k
}

// lead waits, and returns nil, if another query is reading what this one needs.
func (k *keeper) lead(ctx context.Context) (done func()) {
	key := k.partialKey(k.task)
	if k.builders != nil {
		key = k.key(k.task, k.task.Scan.Keys, k.read)
	}
	return k.Cache.Lead(ctx, key, k.stamp(k.task))
}

func (k *keeper) noteExpiry(block hbasesource.Block) {
	if k != nil {
		k.sentinels.Note(block)
	}
}

// keepColumns gives up on the columns if one does not decode, or if they outgrow the query's share.
func (k *keeper) keepColumns(b *batch, rows []int32) {
	if k == nil || k.builders == nil {
		return
	}
	k.rows += len(rows)
	size, decoded := int64(0), true
	for index, builder := range k.builders {
		if builder == nil {
			continue
		}
		column, err := b.Column(index, rows)
		if decoded = decoded && err == nil; decoded {
			builder.Append(column, len(rows))
			size += int64(builder.Size())
		}
	}
	left := k.budget.Add(k.reserved - size)
	if k.reserved = size; left < 0 || !decoded {
		k.budget.Add(k.reserved)
		k.builders, k.reserved = nil, 0
	}
}

func (k *keeper) finish(partial any, size int, warnings map[int][]string) {
	k.budget.Add(k.reserved)
	entry := cache.Entry{Stamps: []hbasesource.Stamp{k.stamp(k.task)}, Sentinels: k.sentinels.In(k.task.Region.Name)}
	all := entry
	for _, texts := range warnings {
		all = joined(all, cache.Entry{Warnings: texts})
	}
	k.include(all)
	k.put(k.partialKey(k.task), all, partial, size)
	if k.builders == nil {
		return
	}
	k.put(k.key(k.task, k.task.Scan.Keys, rowCount), entry, k.rows, 0)
	entry.Read = k.Cache.Tick()
	for index, builder := range k.builders {
		if builder != nil {
			column := builder.Finish()
			entry.Warnings = warnings[index]
			k.put(k.key(k.task, k.task.Scan.Keys, []int{index, k.rows}), entry, column, column.Size())
		}
	}
}
