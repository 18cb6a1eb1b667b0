package scan

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hsqld/hsqld/engine/cache"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// rowCount stands in for a column's index in the key of a task's number of rows.
const rowCount = -1

// memory is one query's use of the cache: its keys, and the stamps that it took of its regions.
// Its methods take a nil memory for one that knows and keeps nothing.
type memory struct {
	*Query
	question  digest
	asked     uint64 // the cache's Tick before the regions were asked for their stamps
	freshness hbasesource.Freshness
	stamps    []hbasesource.Stamp // of the regions, in order
	budget    atomic.Int64        // bytes that the query may still put

	mu       sync.Mutex
	merged   cache.Entry                   // the sentinels and warnings of all the tasks' results
	alive    map[hbasesource.Sentinel]bool // those that were seen during this query
	unproved bool                          // one of those results may not be kept
}

// storedColumns are all the rows of a task, or of its whole region, by table column.
type storedColumns struct {
	cache.Entry
	rows    int
	columns []*vector.Stored
}

// CacheUse says, for EXPLAIN, whether a reduction of this query would use the cache, or why not.
func (q *Query) CacheUse() (string, error) {
	tasks, err := q.Client.Tasks(q.ctx, q.Request())
	if err != nil {
		return "", err
	}
	_, whyNot, err := q.proveFresh(tasks)
	if whyNot != "" {
		return "not used: " + whyNot, err
	}
	return "used for the regions that have not changed", err
}

func (q *Query) proveFresh(tasks []hbasesource.Task) (_ hbasesource.Freshness, whyNot string, _ error) {
	var regions []hbasesource.Region
	points := true
	for i, task := range tasks {
		if points = points && task.Scan.Keys.IsPoints(); i == 0 || tasks[i-1].Region.Name != task.Region.Name {
			regions = append(regions, task.Region)
		}
	}
	switch {
	case q.NoCache != "":
		return hbasesource.Freshness{}, q.NoCache, nil
	case q.Cache == nil:
		return hbasesource.Freshness{}, "--cache-memory is 0", nil
	case !q.AsOf.IsZero():
		return hbasesource.Freshness{}, "HBase drops old versions when it likes", nil
	case points:
		return hbasesource.Freshness{}, "the keys are read one by one", nil
	}
	if whyNot := q.whyNotRepeatable(); whyNot != "" {
		return hbasesource.Freshness{}, whyNot, nil
	}
	freshness, err := q.Client.Freshness(q.ctx, q.Table.Source, regions, q.Stats)
	return freshness, freshness.WhyNot, err
}

func (q *Query) newMemory(tasks []hbasesource.Task, reduction string) (*memory, error) {
	asked := q.Cache.Tick()
	freshness, whyNot, err := q.proveFresh(tasks)
	if whyNot != "" || err != nil {
		return nil, err
	}
	m := &memory{Query: q, asked: asked, freshness: freshness, alive: map[hbasesource.Sentinel]bool{}}
	m.budget.Store(q.Cache.QueryShare())
	for _, task := range tasks {
		m.stamps = append(m.stamps, m.stamp(task))
	}
	m.stamps = slices.Compact(m.stamps)
	m.question, err = q.digest(reduction)
	return m, err
}

func (m *memory) stamp(task hbasesource.Task) hbasesource.Stamp {
	return m.freshness.Stamps[task.Region.Name]
}

// covers reports whether the task's region could be stamped.
func (m *memory) covers(task hbasesource.Task) bool {
	if m != nil && m.stamp(task) == (hbasesource.Stamp{}) {
		m.markUnproved()
		return false
	}
	return m != nil
}

func (m *memory) markUnproved() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unproved = true
}

func (m *memory) key(task hbasesource.Task, keys span.Set, what any) cache.Key {
	return cache.Key{Table: m.Table, Region: task.Region.Name, Digest: digestOf(what, keys.Spans())}
}

func (m *memory) partialKey(task hbasesource.Task) cache.Key {
	return m.key(task, task.Scan.Keys, m.question)
}

// get is the cache's Get, for which an entry has changed once one of its cells has expired.
func (m *memory) get(key cache.Key, stamps ...hbasesource.Stamp) (*cache.Entry, cache.History) {
	entry, history := m.Cache.Get(key, stamps...)
	if history != cache.Hit {
		return nil, history
	}
	m.mu.Lock()
	unseen := slices.DeleteFunc(slices.Clone(entry.Sentinels), func(s hbasesource.Sentinel) bool { return m.alive[s] })
	m.mu.Unlock()
	if len(unseen) > 0 && !m.Client.Alive(m.ctx, m.freshness, unseen, m.Stats) {
		return nil, cache.Changed
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, sentinel := range unseen {
		m.alive[sentinel] = true
	}
	return entry, history
}

func (m *memory) recallTotal() (any, bool) {
	if m == nil {
		return nil, false
	}
	entry, history := m.get(cache.Key{Table: m.Table, Digest: m.question}, m.stamps...)
	if history != cache.Hit {
		return nil, false
	}
	m.hit(entry, len(m.stamps))
	return entry.Value, true
}

func (m *memory) keepTotal(total any, size int) {
	if m != nil && !m.unproved {
		m.merged.Stamps = m.stamps
		m.put(cache.Key{Table: m.Table, Digest: m.question}, m.merged, total, size)
	}
}

func (m *memory) recall(task hbasesource.Task) (any, cache.History) {
	entry, history := m.get(m.partialKey(task), m.stamp(task))
	if history != cache.Hit {
		return nil, history
	}
	m.hit(entry, 1)
	return entry.Value, history
}

func (m *memory) hit(entry *cache.Entry, regions int) {
	m.CacheHits.Add(int64(regions))
	for _, warning := range entry.Warnings {
		m.warn(func() string { return warning })
	}
	m.include(*entry)
}

// include notes that an entry went into the total.
func (m *memory) include(entry cache.Entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.merged = joined(m.merged, cache.Entry{Warnings: entry.Warnings})
	m.merged.Sentinels = append(m.merged.Sentinels, entry.Sentinels...)
}

// joined returns a with the warnings and sentinels of both entries.
func joined(a, b cache.Entry) cache.Entry {
	a.Warnings = slices.Concat(a.Warnings, b.Warnings[:min(len(b.Warnings), maxWarnings-len(a.Warnings))])
	a.Sentinels = slices.Clip(a.Sentinels) // they may be shared with the cache
	for _, sentinel := range b.Sentinels {
		if !slices.Contains(a.Sentinels, sentinel) {
			a.Sentinels = append(a.Sentinels, sentinel)
		}
	}
	return a
}

func (m *memory) put(key cache.Key, entry cache.Entry, value any, size int) {
	if m.budget.Add(-int64(size)) < 0 {
		m.budget.Add(int64(size))
		return
	}
	entry.Value, entry.Size = value, size
	m.Cache.Put(key, entry)
}

// noteAsked lets a repeat of the query know that it is one, and that the region has not changed.
func (m *memory) noteAsked(task hbasesource.Task) {
	m.markUnproved()
	m.Cache.Put(m.partialKey(task), cache.Entry{Stamps: []hbasesource.Stamp{m.stamp(task)}})
}

func (m *memory) unfillableKey(task hbasesource.Task) cache.Key {
	return m.key(task, task.Scan.Keys, []any{m.question, "unfillable"})
}

// noteUnfillable keeps repeats from trying again to read these contents without the filter.
func (m *memory) noteUnfillable(task hbasesource.Task) {
	m.markUnproved()
	m.Cache.Put(m.unfillableKey(task), cache.Entry{Stamps: []hbasesource.Stamp{m.stamp(task)}})
}

func (m *memory) hasColumns(task hbasesource.Task) bool { return m != nil && m.columns(task) != nil }

// columns returns every column that the query reads, for the task's rows or more, or else nil.
// More rows do no harm as long as no other task reads them: the filter checks the keys too.
func (m *memory) columns(task hbasesource.Task) *storedColumns {
	if m.holdsAllKeys(task) {
		if stored := m.columnsOf(task, span.Of(task.Region.Keys)); stored != nil {
			return stored
		}
	}
	return m.columnsOf(task, task.Scan.Keys)
}

// holdsAllKeys reports whether the task has all of the query's keys in its region.
func (m *memory) holdsAllKeys(task hbasesource.Task) bool {
	return m.spans().Intersect(span.Of(task.Region.Keys)).Intersect(task.Scan.Keys.Complement()).Empty()
}

func (m *memory) columnsOf(task hbasesource.Task, keys span.Set) *storedColumns {
	count, history := m.get(m.key(task, keys, rowCount), m.stamp(task))
	if history != cache.Hit {
		return nil
	}
	stored := &storedColumns{Entry: *count, rows: count.Value.(int), columns: make([]*vector.Stored, len(m.read))}
	var scans []uint64
	for index, read := range m.read {
		if !read {
			continue
		}
		column, history := m.get(m.key(task, keys, []int{index, stored.rows}), m.stamp(task))
		if history != cache.Hit {
			return nil
		}
		stored.Entry, stored.columns[index] = joined(stored.Entry, *column), column.Value.(*vector.Stored)
		scans = append(scans, column.Read)
	}
	// A scan may see writes that came after its stamp. Only a stamp taken after its end rules that out,
	// and without one its rows need not line up with those of another scan.
	if scans = slices.Compact(scans); len(scans) > 1 && slices.Max(scans) > m.asked {
		return nil
	}
	return stored
}

func (m *memory) keepFromColumns(task hbasesource.Task, stored *storedColumns, partial any, size int) {
	m.hit(&stored.Entry, 1)
	m.put(m.partialKey(task), stored.Entry, partial, size)
}
