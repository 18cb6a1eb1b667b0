package scan

import (
	"context"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
)

// rowIter is a sql.RowIter over chunks. The engine does not always close its iterators,
// so this one also closes when the statement's context ends.
type rowIter struct {
	ctx     context.Context
	chunk   []row
	unwatch func() bool

	mu     sync.Mutex
	source chunks
}

func newRowIter(ctx context.Context, source chunks) *rowIter {
	it := &rowIter{ctx: ctx, source: source}
	it.unwatch = context.AfterFunc(ctx, it.closeSource)
	return it
}

func (it *rowIter) Next(*sql.Context) (_ sql.Row, err error) {
	for len(it.chunk) == 0 {
		if it.chunk, err = it.nextChunk(); err != nil {
			return nil, err
		}
	}
	values := it.chunk[0].values
	it.chunk = it.chunk[1:]
	return values, nil
}

func (it *rowIter) nextChunk() ([]row, error) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if err := it.ctx.Err(); err != nil { // a closed source would pass for one that has ended
		return nil, err
	}
	return it.source.Next()
}

func (it *rowIter) Close(*sql.Context) error {
	it.unwatch()
	it.closeSource()
	return nil
}

func (it *rowIter) closeSource() {
	it.mu.Lock()
	defer it.mu.Unlock()
	it.source.Close()
}
