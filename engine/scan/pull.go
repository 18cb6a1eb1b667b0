package scan

import (
	"context"
	"io"
	"iter"
)

// pulled turns a function that pushes chunks into chunks.
type pulled struct {
	next func() ([]row, bool)
	stop func()
	err  error
}

func pull(push func(emit func([]row) error) error) *pulled {
	p := &pulled{err: io.EOF}
	p.next, p.stop = iter.Pull(func(yield func([]row) bool) {
		err := push(func(chunk []row) error {
			if !yield(chunk) {
				return context.Canceled
			}
			return nil
		})
		if err != nil {
			p.err = err
		}
	})
	return p
}

func (p *pulled) Next() ([]row, error) {
	if chunk, ok := p.next(); ok {
		return chunk, nil
	}
	return nil, p.err
}

func (p *pulled) Close() { p.stop() }
