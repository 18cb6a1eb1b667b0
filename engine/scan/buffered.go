package scan

import (
	"sync"

	"github.com/hsqld/hsqld/internal/usage"
)

// backlog counts the chunks that tasks have made and the reader has not finished with.
type backlog struct {
	mu   sync.Mutex
	hold usage.Hold
}

func (b *backlog) add(bytes int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.hold.Add(bytes)
}

func (b *backlog) remove(bytes int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hold.Shrink(bytes)
}

// weighed is a chunk with the bytes that it added to the backlog.
type weighed struct {
	rows  []row
	bytes int
}

// weigh estimates the memory of rows that have been copied out of the batch.
func (b *batch) weigh(rows []int32, width int) int {
	const rowBytes, valueBytes = 72, 32
	bytes := len(rows) * (rowBytes + width*valueBytes)
	for _, at := range rows {
		if int(at) < len(b.rows) {
			bytes += b.rows[at].Size()
		}
	}
	return bytes
}

// buffered hands out the chunks of a stream, and takes each off the backlog when the next is asked for.
type buffered struct {
	backlog
	source interface {
		Next() (weighed, error)
		Close()
	}
	inHand int
}

func (b *buffered) Next() ([]row, error) {
	b.remove(b.inHand)
	chunk, err := b.source.Next()
	b.inHand = chunk.bytes
	return chunk.rows, err
}

func (b *buffered) Close() {
	b.source.Close()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.hold.Release()
}
