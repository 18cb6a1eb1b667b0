package hbasesource

import (
	"bytes"
	"cmp"
	"context"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// scan reads through one scanner, until it ends, fails, or is to ask for its cells in another way.
// A failed call is never repeated: the next attempt opens a new scanner after the last whole row.
func (r *reader) scan(ctx context.Context, region Region, scan Scan) error {
	if spans := scan.Keys.Spans(); scan.Reverse {
		scan.Keys = span.Of(spans[len(spans)-1])
	}
	r.joiner.restart()
	way := r.way()
	scan.Lean, scan.Lifted, scan.AllCells = way.lean, way.sieving == lifted, scan.AllCells || way.sieving == whole
	cursor := &cursor{client: r.client, region: region, scan: scan}
	defer cursor.abandon()
	for {
		if cursor.flight == nil {
			if err := r.request(ctx, cursor); err != nil {
				return err
			}
		}
		page, err := cursor.receive(ctx)
		if err != nil {
			return err
		}
		if r.lean.rejects(page) {
			r.stats.Bytes.Add(int64(len(page.Cells)))
			page.Release()
			return nil
		}
		if err := r.consume(ctx, cursor, page); err != nil {
			return err
		}
		if page.Done {
			r.finish(scan.Keys.Hull())
		}
		if !cursor.open || r.way() != way {
			return nil
		}
	}
}

// way is how a scanner asks for its cells.
type way struct {
	lean, unpicked bool
	sieving        sieving
}

func (r *reader) way() way {
	return way{r.lean.rows > 0, r.unpicked && r.task.Scan.Fit.suits(true), r.sieve.way}
}

// request starts the next call. A scan with Expect begins with a call that also closes its scanner.
func (r *reader) request(ctx context.Context, cursor *cursor) error {
	limit := Limit{Rows: cmp.Or(r.lean.rows, allRows), Bytes: cmp.Or(r.task.Scan.PieceBytes, r.responseBytes())}
	if expect := min(r.task.Scan.Expect, allRows); expect > 0 {
		r.rows = max(expect, min(r.rows, allRows/growth)*growth)
		limit.Rows, limit.Close = r.rows, !r.probed
		r.probed = true
	}
	if r.stopped = r.buffers.Set(2 * limit.Bytes); r.stopped != nil {
		return r.stopped
	}
	if glance := limit.Close && cursor.scan.Filter == nil; !cursor.open && !glance {
		cursor.scan.SkipBlockCache = r.client.wouldFlushCache(ctx, r.task)
	}
	r.countCall()
	return cursor.send(ctx, limit)
}

// consume delivers a page's rows, while the server works on the next page if that will be needed.
func (r *reader) consume(ctx context.Context, cursor *cursor, page Page) error {
	defer page.Release()
	probing := cursor.open && !r.unpicked && r.lean.probing(r.task.Scan)
	readsOn, sieving := cursor.open && r.task.Scan.Expect == 0, r.sieve.way
	if sieving == whole && len(page.Cells) > 2*r.responseBytes() {
		return errUnfit
	} else if readsOn {
		r.sieve.learn(cursor.scan, page)
	}
	if readsOn && !probing && r.sieve.way == sieving {
		if err := r.request(ctx, cursor); err != nil {
			return err
		}
	}
	if err := r.parse(page); err != nil {
		return err
	}
	if r.task.Scan.inPieces() {
		return r.deliverPieces(page)
	}
	joined, complete := r.joiner.join(*r.block, page)
	if probing {
		r.lean.probe(r.task.Scan, complete, r.responseBytes())
	}
	for _, block := range [...]Block{joined, complete} {
		if block.Len() == 0 {
			continue
		}
		if err := r.deliver(block); err != nil {
			return err
		}
		r.finish(span.Point(bytes.Clone(block.last().Key())))
	}
	r.joiner.keep()
	return nil
}

// deliverPieces hands over rows as they come. The last row stays unread, in case it goes on.
func (r *reader) deliverPieces(page Page) error {
	block := r.joiner.unseen(*r.block)
	if block.Len() == 0 {
		return nil
	}
	key := bytes.Clone(block.last().Key())
	switch {
	case !page.Partial:
		r.finish(span.Point(key))
	case r.task.Scan.Reverse:
		r.rest = r.rest.Intersect(span.Below(span.After(key)))
	default:
		r.rest = r.rest.Intersect(span.From(key))
	}
	return r.deliver(block)
}

// cursor owns one scanner and its call in flight. The call does not end with its query,
// because only its answer tells which scanner to close.
type cursor struct {
	client *Client
	region Region
	scan   Scan

	open    bool // whether the server holds the scanner
	scanner Scanner
	flight  chan answer // nil with no call in flight
}

type answer struct {
	page Page
	err  error
	open bool
}

func (c *cursor) send(ctx context.Context, limit Limit) error {
	place, err := c.client.admit(ctx, c.region.Server, false)
	if err != nil {
		return err
	}
	flight := make(chan answer, 1)
	if !c.client.spawn(func() {
		var a answer
		a.err = c.client.guard(func() (err error) {
			if c.open {
				a.page, err = c.client.store.Next(c.client.life, c.scanner, limit)
			} else {
				a.page, err = c.client.store.Open(c.client.life, c.region, c.scan, limit)
			}
			return err
		})
		a.open = !a.page.Done && !limit.Close
		place.leave()
		flight <- a
	}) {
		place.leave()
		return errClosed
	}
	c.flight = flight
	return nil
}

func (c *cursor) receive(ctx context.Context) (Page, error) {
	select {
	case a := <-c.flight:
		c.flight = nil
		if a.err == nil {
			c.open, c.scanner = a.open, a.page.Scanner
		}
		return a.page, a.err
	case <-ctx.Done():
		return Page{}, ctx.Err()
	}
}

// abandon closes the scanner in the background. If that fails, its lease ends it.
func (c *cursor) abandon() {
	if !c.open && c.flight == nil {
		return
	}
	c.client.spawn(func() {
		if c.flight != nil {
			if page, err := c.receive(c.client.life); err == nil {
				page.Release()
			}
		}
		if !c.open {
			return
		}
		if err := c.client.store.CloseScanner(c.client.life, c.scanner); err != nil {
			c.client.options.Log.Debug().Err(err).Msg("could not close a scanner")
		}
	})
}
