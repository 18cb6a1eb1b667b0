package write

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/hsqld/hsqld/hbasesource"
)

const (
	batchRows       = 2000
	batchBytes      = 2 << 20
	batchesAtOnce   = 4
	batchesInMemory = 8 // of a spool
)

// pipeline runs a few batches at once. After a failure it starts no more, but cancels none,
// so that the count of written rows stays exact.
type pipeline struct {
	flights []chan struct{}

	mu  sync.Mutex
	err error
}

func (p *pipeline) failure() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.err
}

// start runs work in the background and returns a channel that is closed when it has ended.
func (p *pipeline) start(work func() error) (<-chan struct{}, error) {
	if len(p.flights) == batchesAtOnce {
		<-p.flights[0]
		p.flights = p.flights[1:]
	}
	if err := p.failure(); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	p.flights = append(p.flights, done)
	go func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				p.fail(fmt.Errorf("internal error while writing: %v", cause))
			}
		}()
		p.fail(work())
	}()
	return done, nil
}

func (p *pipeline) fail(err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.err = cmp.Or(p.err, err)
}

// wait returns, once every batch has ended, the first failure of one, or else err.
func (p *pipeline) wait(err error) error {
	for _, done := range p.flights {
		<-done
	}
	p.flights = nil
	return cmp.Or(p.failure(), err)
}

// batcher gathers items and hands them on in batches. If it is told to hold, it hands on nothing
// before finish, so that the statement cannot read its own writes; what is much waits in a file.
type batcher[T any] struct {
	emit func([]T) error
	hold bool

	batch []T
	bytes int
	held  [][]T

	file    *os.File
	writer  *bufio.Writer
	encoder *gob.Encoder
}

func (b *batcher[T]) add(item T, size int) error {
	if b.batch, b.bytes = append(b.batch, item), b.bytes+size; len(b.batch) < batchRows && b.bytes < batchBytes {
		return nil
	}
	full := b.batch
	b.batch, b.bytes = make([]T, 0, len(full)), 0
	switch {
	case !b.hold:
		return b.emit(full)
	case len(b.held) < batchesInMemory:
		b.held = append(b.held, full)
		return nil
	}
	if err := b.spill(full); err != nil {
		return fmt.Errorf("keeping the statement's rows in a temporary file (TMPDIR names its folder): %w", err)
	}
	return nil
}

func (b *batcher[T]) spill(batch []T) (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp("", "hsqld-rows-"); err != nil {
			return err
		}
		_ = os.Remove(b.file.Name()) // where an open file cannot be removed, close does it
		b.writer = bufio.NewWriter(b.file)
		b.encoder = gob.NewEncoder(b.writer)
	}
	return cmp.Or(b.encoder.Encode(batch), b.writer.Flush())
}

// finish hands on what is left.
func (b *batcher[T]) finish() error {
	for _, batch := range b.held {
		if err := b.emit(batch); err != nil {
			return err
		}
	}
	if err := b.replay(); err != nil || len(b.batch) == 0 {
		return err
	}
	return b.emit(b.batch)
}

func (b *batcher[T]) replay() error {
	if b.file == nil {
		return nil
	}
	_, err := b.file.Seek(0, io.SeekStart)
	for decoder := gob.NewDecoder(b.file); err == nil; {
		var batch []T
		if err = decoder.Decode(&batch); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = b.emit(batch)
		}
	}
	return err
}

func (b *batcher[T]) close() {
	if b.file != nil {
		_, _ = b.file.Close(), os.Remove(b.file.Name()) // nothing in it is wanted any more
	}
}

func sizeOf(m hbasesource.Mutation) int {
	size := len(m.Key) * (1 + len(m.Puts))
	for _, put := range m.Puts {
		size += len(put.Value)
	}
	return size
}

func keysOf(rows []hbasesource.Mutation) [][]byte {
	keys := make([][]byte, len(rows))
	for i := range rows {
		keys[i] = rows[i].Key
	}
	return keys
}
