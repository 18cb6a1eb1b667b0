package hbasesource

import (
	"context"
	"math"
	"sync"

	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/usage"
)

const (
	firstGetKeys = 16 // few, since nothing is known yet about the size of a row
	growth       = 8  // how much more a call may ask for than the one before
	allRows      = math.MaxInt32

	tightResponseBytes = 64 << 10 // while the process is short of memory
)

// blocks recycles the row indexes of readers.
var blocks = sync.Pool{New: func() any { return new(Block) }}

// reader carries one task through faults and changes of region.
type reader struct {
	retrier
	task    Task
	emit    func(Block) error
	stopped error // what emit returned
	account *usage.Account
	buffers usage.Hold // the page in hand and the one in flight

	rest     span.Set // the keys that have not been delivered in full
	block    *Block   // the page in hand
	joiner   joiner
	lean     leanness
	sieve    sieve
	unpicked bool // whether this attempt takes whole rows because of the scan's Fit
	rows     int  // how many rows or keys the next call asks for; 0 before the first
	probed   bool // whether the first call of a scan with Expect has been made
}

// Read hands the task's rows to emit, each once and in scan order, in blocks that are never empty.
// An error from emit ends the read and is returned as it is. stats may be nil.
func (c *Client) Read(ctx context.Context, task Task, stats *Stats, emit func(Block) error) error {
	r := reader{retrier: c.newRetrier(stats), task: task, emit: emit, rest: task.Scan.Keys}
	r.account = usage.From(ctx)
	r.buffers = r.account.Buffer()
	r.block = blocks.Get().(*Block)
	defer func() {
		r.buffers.Release()
		r.block.cells = nil
		blocks.Put(r.block)
	}()
	if !task.sharesRegion {
		r.stats.Regions.Add(1)
	}
	for {
		if r.rest = storable(r.rest); r.rest.Empty() {
			return nil
		}
		err := r.attempt(ctx)
		if r.stopped != nil {
			return r.stopped
		}
		if err != nil && (r.unpicked || r.sieve.way == whole) { // the cause may be the size of a whole row
			r.task.Scan.Fit = nil
			r.sieve.avoidWholeRows()
		} else if err != nil {
			if err = r.wait(ctx, err); err != nil {
				return task.Scan.Table.explain(err)
			}
		}
	}
}

// attempt reads from the region that holds the next keys.
func (r *reader) attempt(ctx context.Context) error {
	scan := r.task.Scan
	r.unpicked = false
	layout, err := r.client.layout(ctx, scan.Table)
	if err != nil {
		return err
	}
	regions := layout.overlapping(r.rest.Hull())
	region := regions[0]
	if scan.Reverse {
		region = regions[len(regions)-1]
	}
	scan.Keys = r.rest.Intersect(span.Of(region.Keys))
	if err = region.checkAssigned(); err == nil {
		tries := scan.Fit.untried() && scan.Filter == nil && len(scan.Keys.Spans()) == 1
		gets := scan.Keys.IsPoints() && !scan.inPieces() && !tries
		r.unpicked = !scan.AllCells && scan.Fit.suits(!gets && scan.Filter == nil)
		if scan.AllCells = scan.AllCells || r.unpicked; gets {
			err = r.get(ctx, region, scan)
		} else {
			err = r.scan(ctx, region, scan)
		}
	}
	if err != nil && r.stopped == nil && ctx.Err() == nil && !isBusy(err) {
		r.client.distrust(scan.Table, layout)
	}
	return err
}

// get reads one batch of point keys, and sizes the next by the rows that it saw.
func (r *reader) get(ctx context.Context, region Region, scan Scan) error {
	if r.rows == 0 {
		r.rows = firstGetKeys
	}
	points := scan.Keys.Spans()
	keys := make([][]byte, min(r.rows, len(points), spansPerTask))
	for i := range keys {
		if keys[i] = points[i].Start; scan.Reverse {
			keys[i] = points[len(points)-1-i].Start
		}
	}
	r.countCall()
	place, err := r.client.admit(ctx, region.Server, len(keys) <= briefRows)
	if err != nil {
		return err
	}
	page, answered, err := r.client.store.Get(ctx, region, scan, keys)
	place.leave()
	if err != nil {
		return err
	}
	defer page.Release()
	if err := r.parse(page); err != nil {
		return err
	}
	if found := r.block.Len(); found > 0 {
		r.rows = max(1, min(r.rows*growth, r.responseBytes()/(len(page.Cells)/found)))
	} else {
		r.rows = min(r.rows*2, spansPerTask)
	}
	err = r.deliver(*r.block)
	r.finish(span.Point(keys[answered-1]))
	return err
}

// responseBytes is the size that the next response aims at.
func (r *reader) responseBytes() int {
	if r.account.Tight() {
		return min(r.client.options.ResponseBytes, tightResponseBytes)
	}
	return r.client.options.ResponseBytes
}

func (r *reader) countCall() {
	r.stats.Calls.Add(1)
	if r.task.beforeCall != nil {
		r.task.beforeCall()
	}
}

func (r *reader) parse(page Page) error {
	r.answered()
	r.stats.Bytes.Add(int64(len(page.Cells)))
	if err := r.block.Parse(page.Cells); err != nil {
		return err
	}
	if r.unpicked && !r.task.Scan.Fit.learn(r.task.Scan.Cells, *r.block) && len(page.Cells) > 2*r.responseBytes() {
		return errUnfit
	}
	r.stopped = r.buffers.Set(max(r.buffers.Bytes(), len(page.Cells)))
	return r.stopped
}

func (r *reader) deliver(block Block) error {
	if block.Len() > 0 {
		r.stats.Rows.Add(int64(block.Len()))
		r.account.Advance(block.Len(), 0)
		r.stopped = r.emit(block)
		r.progressed()
	}
	return r.stopped
}

// finish notes that done, and every key before it in scan order, needs no more reading.
func (r *reader) finish(done span.Span) {
	r.rest = unread(r.rest, done, r.task.Scan.Reverse)
	r.progressed()
}
