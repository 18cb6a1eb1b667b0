package transfer

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/hsqld/hsqld/internal/sqltext"
)

// A statement ends at whichever of these comes first.
const (
	batchRows  = 5000
	batchBytes = 1 << 20
)

// batch is one statement.
type batch struct {
	text   []byte
	places []place         // of its rows
	keys   map[uint64]bool // the hashes of their keys
	done   chan struct{}
}

// loader writes on several connections. A statement waits for the earlier ones that have any of
// its keys, so rows with one key are written in the order of the input.
type loader struct {
	*importer
	opening string
	filling batch
	running []batch
	next    chan batch
	row     []byte
	keyless bool

	mu      sync.Mutex
	outcome Outcome
	total   int64
	unsure  bool // whether more rows than counted may be written
}

func (im *importer) load(ctx context.Context, conns []*sql.Conn, total int64) (Outcome, error) {
	var names []string
	for _, c := range im.columns {
		names = append(names, sqltext.Name(c.name))
	}
	l := &loader{importer: im, total: total, keyless: len(im.table.keyNames()) == 0, next: make(chan batch)}
	l.opening = fmt.Sprintf("%s INTO %s (%s) VALUES ", im.Existing, im.table.quoted(), strings.Join(names, ","))

	// Statements that are under way finish, so that the count of rows is known.
	reading, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var writers sync.WaitGroup
	for _, conn := range conns {
		writers.Go(func() {
			for b := range l.next {
				if reading.Err() == nil {
					l.send(context.WithoutCancel(ctx), conn, b, stop)
				}
				close(b.done)
			}
		})
	}
	if err := im.eachRow(reading, l.add); err != nil {
		stop(err)
	}
	l.flush()
	close(l.next)
	writers.Wait()
	if err := context.Cause(reading); err != nil {
		return l.outcome, l.partWay(ctx, conns[0], err)
	}
	return l.outcome, nil
}

func (l *loader) add(at place, fields []field) error {
	l.row = append(l.row[:0], '(')
	var hash uint64
	for i, c := range l.columns {
		plain, null, err := c.value(at, fields[i])
		if err != nil {
			return err
		}
		start := len(l.row)
		if null {
			l.row = append(l.row, "NULL"...)
		} else {
			l.row = c.domain.appendLiteral(l.row, plain)
		}
		if c.key {
			hash = xxh3.HashSeed(c.domain.identity(plain, l.row[start:]), hash)
		}
		l.row = append(l.row, ',')
	}
	l.row[len(l.row)-1] = ')'
	l.enqueue(hash, at)
	return nil
}

// identity returns bytes that are the same for values that make the same key.
func (d *domain) identity(plain, literal []byte) []byte {
	switch d.class {
	case namedClass:
		return nil
	case textClass, bytesClass:
		return bytes.TrimRight(plain, " \x00") // CHAR and BINARY are padded
	}
	return literal
}

func (l *loader) enqueue(key uint64, at place) {
	b := &l.filling
	if len(b.places) == batchRows || len(b.text)+len(l.row) > batchBytes {
		l.flush()
	}
	if len(b.places) == 0 {
		b.text, b.keys, b.done = append(b.text, l.opening...), make(map[uint64]bool, cap(b.places)), make(chan struct{})
	} else {
		b.text = append(b.text, ',')
	}
	b.text = append(b.text, l.row...)
	if b.places = append(b.places, at); !l.keyless {
		b.keys[key] = true
	}
}

func (l *loader) flush() {
	b := l.filling
	if len(b.places) == 0 {
		return
	}
	l.running = append(slices.DeleteFunc(l.running, b.outwait), b)
	l.next <- b
	l.filling = batch{text: make([]byte, 0, min(len(b.text)*9/8, batchBytes)), places: make([]place, 0, len(b.places))}
}

// outwait waits for an earlier statement if it has one of b's keys, and reports whether it has ended.
func (b batch) outwait(earlier batch) bool {
	select {
	case <-earlier.done:
		return true
	default:
	}
	for key := range b.keys {
		if earlier.keys[key] {
			<-earlier.done
			return true
		}
	}
	return false
}

func (l *loader) send(ctx context.Context, conn *sql.Conn, b batch, stop func(error)) {
	result, err := conn.ExecContext(ctx, string(b.text))
	written := int64(len(b.places))
	if err == nil && l.Existing == Ignore {
		written, err = result.RowsAffected()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		f := failureOf(b, err)
		l.outcome.Written, l.unsure = l.outcome.Written+f.written, l.unsure || f.unsure
		stop(f)
		return
	}
	l.outcome.Written += written
	l.outcome.Ignored += int64(len(b.places)) - written
	l.report(l.outcome.Written+l.outcome.Ignored, l.total)
}

func (l *loader) partWay(ctx context.Context, conn *sql.Conn, err error) error {
	if f, ok := errors.AsType[*failure](err); ok {
		err = l.locate(ctx, conn, f)
	} else if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	more := ""
	if l.unsure {
		more = ", and more may have been"
	}
	return fmt.Errorf("%w; %d of %d rows were written%s", err, l.outcome.Written, l.total, more)
}
