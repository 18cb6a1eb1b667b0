package scan

import (
	"bytes"
	"io"
	"slices"

	"github.com/hsqld/hsqld/engine/stock"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// acrossBuckets reads a pass in the byte order of its keys without their salt.
func (q *Query) acrossBuckets(p pass) chunks {
	buckets := q.Table.Key.Buckets()
	if buckets == nil {
		return q.stream(p)
	}
	p.withKeys = true
	merged := &bucketMerge{reverse: p.request.Reverse}
	keys := p.request.Keys
	// Keys with an impossible salt are read too, like one more bucket: they are rows all the same.
	for _, bucket := range append(slices.Clone(buckets), span.Of(buckets...).Complement().Spans()...) {
		if p.request.Keys = keys.Intersect(span.Of(bucket)); !p.request.Keys.Empty() {
			merged.unread = append(merged.unread, &bucketCursor{source: q.stream(p)})
		}
	}
	merged.all = slices.Clone(merged.unread)
	return merged
}

type bucketMerge struct {
	reverse bool
	all     []*bucketCursor
	unread  []*bucketCursor // these need a chunk before the next row can be chosen
	ready   []*bucketCursor // sorted by their next row, the first one last
}

type bucketCursor struct {
	source chunks
	chunk  []row
}

func (m *bucketMerge) Next() ([]row, error) {
	for _, cursor := range m.unread {
		var err error
		if cursor.chunk, err = cursor.source.Next(); err == nil {
			m.insert(cursor)
		} else if !stock.IsEnd(err) {
			return nil, err
		}
	}
	if m.unread = m.unread[:0]; len(m.ready) == 0 {
		return nil, io.EOF
	}
	var chunk []row
	for len(m.unread) == 0 && len(chunk) < vector.BatchRows {
		first := m.ready[len(m.ready)-1]
		m.ready = m.ready[:len(m.ready)-1]
		if chunk, first.chunk = append(chunk, first.chunk[0]), first.chunk[1:]; len(first.chunk) == 0 {
			m.unread = append(m.unread, first)
		} else {
			m.insert(first)
		}
	}
	return chunk, nil
}

func (m *bucketMerge) insert(cursor *bucketCursor) {
	at, _ := slices.BinarySearchFunc(m.ready, cursor, func(a, b *bucketCursor) int {
		if !m.reverse {
			a, b = b, a
		}
		return bytes.Compare(a.chunk[0].key[1:], b.chunk[0].key[1:])
	})
	m.ready = slices.Insert(m.ready, at, cursor)
}

func (m *bucketMerge) Close() {
	for _, cursor := range m.all {
		cursor.source.Close()
	}
}
