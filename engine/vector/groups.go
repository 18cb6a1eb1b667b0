package vector

import (
	"cmp"
	"slices"

	"github.com/hsqld/hsqld/catalog/codec"
)

// Accumulator keeps one aggregate's state for every group. Groups are numbered from 0.
type Accumulator interface {
	// Grow makes room for this many groups.
	Grow(groups int)
	// Add takes in rows[i] for the group groups[i].
	Add(b Batch, rows, groups []int32) error
	// Merge takes in an accumulator of the same type, whose group i is the group into[i] here.
	// It neither changes other nor shares memory with it that may change.
	Merge(other Accumulator, into []int32) error
}

// Groups is a GROUP BY over some of a query's rows: those of one task, or of several merged.
// With no keys it has one group from the start, as SQL does.
type Groups struct {
	Accumulators []Accumulator

	task   int
	tuples *Tuples
	set    KeySet
	ranks  []uint64 // where each group was first seen: the task, then the group's number in it
	key    []byte
	ids    []int32
}

// NewGroups returns the empty grouping of the task with the given place in scan order.
func NewGroups(task int, keys []Input, accumulators []Accumulator) *Groups {
	g := &Groups{Accumulators: accumulators, task: task, tuples: NewTuples(keys)}
	if len(keys) == 0 {
		g.set.Add(nil)
		g.grow()
	}
	return g
}

// Add takes in the given rows of a batch.
func (g *Groups) Add(b Batch, rows []int32) error {
	if err := g.tuples.Load(b, rows); err != nil {
		return err
	}
	g.ids = Grow(g.ids, len(rows))
	if len(g.tuples.inputs) > 0 {
		for i, row := range rows {
			g.key = g.tuples.Append(g.key[:0], row)
			g.ids[i], _ = g.set.Add(g.key)
		}
		g.grow()
	}
	for _, accumulator := range g.Accumulators {
		if err := accumulator.Add(b, rows, g.ids[:len(rows)]); err != nil {
			return err
		}
	}
	return nil
}

func (g *Groups) grow() {
	for id := len(g.ranks); id < g.set.Len(); id++ {
		g.ranks = append(g.ranks, uint64(g.task)<<32|uint64(id))
	}
	for _, accumulator := range g.Accumulators {
		accumulator.Grow(g.set.Len())
	}
}

// Merge takes in another grouping of the same query, which it leaves as it is.
// The order of merges does not change the result.
func (g *Groups) Merge(other *Groups) error {
	into := make([]int32, other.set.Len())
	for id, rank := range other.ranks {
		var added bool
		if into[id], added = g.set.Add(other.set.Key(int32(id))); added {
			g.ranks = append(g.ranks, rank)
		} else {
			g.ranks[into[id]] = min(g.ranks[into[id]], rank)
		}
	}
	g.grow()
	for i, accumulator := range g.Accumulators {
		if err := accumulator.Merge(other.Accumulators[i], into); err != nil {
			return err
		}
	}
	return nil
}

// InOrder lists the groups in the order in which one scan from start to end would meet them.
func (g *Groups) InOrder() []int32 {
	ids := make([]int32, g.set.Len())
	for id := range ids {
		ids[id] = int32(id)
	}
	slices.SortFunc(ids, func(a, b int32) int { return cmp.Compare(g.ranks[a], g.ranks[b]) })
	return ids
}

// Key returns a group's value for one of the keys.
func (g *Groups) Key(group int32, position int) codec.Value {
	return g.tuples.Value(g.set.Key(group), position)
}
