package scan

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// A seek costs about as much as scanning a few hundred rows, so seeking stops where it does not pay.
const (
	keysPerSeek      = 12
	crowdedPrefixes  = 4       // this many in the keys of one seek mean that scanning is faster
	bytesPerSeek     = 1 << 20 // of the region, which bounds the loss to a tenth of a scan
	leastSeeksInTask = 64
)

// skipDepth returns the first key part that is constrained although one before it is open, or 0.
// A scan can then skip from each value of the parts before it to the next.
func (q *Query) skipDepth(where vector.Predicate) int {
	open := false
	for part, column := range q.Table.KeyColumns {
		domain := domainOf(where, column)
		switch {
		case q.Table.Columns[column].InvalidNull:
			return 0
		case open && !domain.Values.IsAll() && (domain.Values.IsPoints() || q.Table.Key.Runs(part) != nil):
			return part
		}
		open = open || !domain.Values.IsPoints()
	}
	return 0
}

// seekDepth returns how many leading key parts hold every column that is read, if those are not all.
func (r *taskReader) seekDepth() (depth int) {
	for index, column := range r.Table.Columns {
		if r.read[index] && (column.Role != mapping.KeyPart || column.InvalidNull) {
			return 0
		} else if r.read[index] {
			depth = max(depth, column.Part+1)
		}
	}
	if !r.anyOfEqual || r.Words != nil || depth == len(r.Table.KeyColumns) {
		return 0
	}
	return depth
}

// seek returns the keys of the task that must still be scanned.
func (r *taskReader) seek(ctx context.Context) (span.Set, error) {
	if depth := r.seekDepth(); depth > 0 {
		return r.seekDistinct(ctx, depth)
	}
	if depth := r.skipDepth(r.where); depth > 0 {
		return r.skipScan(ctx, depth)
	}
	return r.task.Scan.Keys, nil
}

// seekDistinct reads one row for each value of the leading parts, and returns the keys that it left.
func (r *taskReader) seekDistinct(ctx context.Context, depth int) (span.Set, error) {
	return r.eachPrefix(ctx, r.task, depth, func(row int32, _ span.Set) (bool, error) { return true, r.filter([]int32{row}) })
}

// skipScan returns the task's keys less those that the parts from depth on rule out.
func (r *taskReader) skipScan(ctx context.Context, depth int) (span.Set, error) {
	var narrowed []span.Set
	rest, err := r.eachPrefix(ctx, r.task.KeysOnly(), depth, func(row int32, keys span.Set) (bool, error) {
		where := r.where
		for _, index := range r.Table.KeyColumns[:depth] {
			column := r.Table.Columns[index]
			v, err := r.batch.decodeKeyPart(column, row)
			if err != nil {
				return false, nil //nolint:nilerr // the scan reports it, if the query needs the part
			}
			v.Bytes = bytes.Clone(v.Bytes)
			where = r.restrict(where, index, column.Codec.Type().Only(v))
		}
		narrowed = append(narrowed, keySpans(r.Table, where).Intersect(keys))
		return true, nil
	})
	return span.Union(append(narrowed, rest)...), err
}

// eachPrefix calls visit, in key order, with the first row of each value of the leading parts, which
// is in the batch, and with the task's keys that share that value. It goes on while visit returns
// true and seeking pays, and returns the keys that it has not dealt with.
func (r *taskReader) eachPrefix(ctx context.Context, task hbasesource.Task, depth int,
	visit func(row int32, keys span.Set) (bool, error),
) (_ span.Set, err error) {
	seeks := max(leastSeeksInTask, r.Client.Sizes(ctx, task.Scan.Table)[task.Region.Name]/bytesPerSeek)
	for more := true; more && err == nil && seeks > 0 && !task.Scan.Keys.Empty(); seeks-- {
		rest := span.Set{} // unless there is a block
		err = r.Client.Peek(ctx, task, keysPerSeek, r.Stats, func(block hbasesource.Block) (err error) {
			r.keeper.noteExpiry(block)
			rest, more, err = r.visitPrefixes(block, task.Scan.Keys, depth, visit)
			return err
		})
		task.Scan.Keys = rest
	}
	return task.Scan.Keys, err
}

func (r *taskReader) visitPrefixes(block hbasesource.Block, rest span.Set, depth int,
	visit func(int32, span.Set) (bool, error),
) (_ span.Set, more bool, err error) {
	prefixes := 0
	for _, row := range slices.Clone(r.batch.load(block, 0, min(block.Len(), vector.BatchRows))) {
		key := r.batch.rows[row].Key()
		if !rest.Contains(key) {
			continue
		}
		prefix := bytes.Clone(r.Table.Key.Prefix(key, depth))
		if prefix == nil {
			return rest, false, nil
		}
		if more, err = visit(row, rest.Intersect(span.Of(span.Prefix(prefix)))); !more || err != nil {
			return rest, false, err
		}
		rest, prefixes = rest.Intersect(span.Of(span.Span{Stop: span.PrefixEnd(prefix)}).Complement()), prefixes+1
	}
	return rest, prefixes < crowdedPrefixes, nil
}

// Seeks says, for EXPLAIN, how the query will seek, if it will.
func (q *Query) Seeks(anyOfEqual bool) string {
	names := func(depth int) string { return strings.Join(q.Table.Definition.Key[:depth], ", ") }
	if q.spans().IsPoints() {
		return ""
	}
	if depth := (&taskReader{Query: q, anyOfEqual: anyOfEqual}).seekDepth(); depth > 0 {
		return "one row for each " + names(depth) + ", while there are few"
	}
	if depth := q.skipDepth(q.Where); depth > 0 {
		return "the range of " + q.Table.Definition.Key[depth] + " within each " + names(depth) + ", while there are few"
	}
	return ""
}
