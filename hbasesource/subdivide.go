package hbasesource

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	smallRegionBytes = 8 << 20
	sampledKeys      = 256
	rowsWorthAPiece  = 5000
)

var errPeeked = errors.New("the first block is enough")

// Peek hands emit the first block of a scan of the task's, which holds up to about rows rows.
func (c *Client) Peek(ctx context.Context, task Task, rows int, stats *Stats, emit func(Block) error) error {
	task.Scan.Expect, task.sharesRegion, task.beforeCall = rows, true, nil
	err := c.Read(ctx, task, stats, func(block Block) error {
		if err := emit(block); err != nil {
			return err
		}
		return errPeeked
	})
	if errors.Is(err, errPeeked) {
		return nil
	}
	return err
}

// KeysOnly returns the task as a forward read of its keys, with no filter.
func (t Task) KeysOnly() Task {
	t.Scan = Scan{Table: t.Scan.Table, Keys: t.Scan.Keys, Families: t.Scan.Families, AsOf: t.Scan.AsOf}
	return t
}

// Subdivide cuts the large tasks of a forward scan into pieces if there are too few to keep every
// worker busy, except those that keep says to leave. The same data gives the same pieces.
func (c *Client) Subdivide(ctx context.Context, tasks []Task, stats *Stats, keep func(Task) bool) ([]Task, error) {
	if len(tasks) == 0 || len(tasks) >= c.options.ScansPerQuery {
		return tasks, nil
	}
	var pieces []Task
	for _, task := range tasks {
		var bounds [][]byte
		if !task.Scan.Keys.IsPoints() && c.Sizes(ctx, task.Scan.Table)[task.Region.Name] >= smallRegionBytes && !keep(task) {
			var err error
			if bounds, err = c.guessBounds(ctx, task, 2*c.options.ScansPerQuery/len(tasks), stats); err != nil {
				return nil, err
			}
		}
		rest := task.Scan.Keys
		for _, stop := range append(bounds, nil) {
			if task.Scan.Keys = rest.Intersect(span.Of(span.Span{Stop: stop})); !task.Scan.Keys.Empty() {
				task.Index = len(pieces)
				pieces, rest = append(pieces, task), rest.Intersect(span.From(stop))
				task.sharesRegion = true
			}
		}
	}
	return pieces, nil
}

// guessBounds spreads keys evenly between a task's first and last. HBase's own midpoint cannot be
// had without the risk of a flush.
func (c *Client) guessBounds(ctx context.Context, task Task, pieces int, stats *Stats) (bounds [][]byte, err error) {
	var keys [][]byte
	collect := func(block Block) error {
		for row := range block.Rows() {
			keys = append(keys, bytes.Clone(row.Key()))
		}
		return nil
	}
	task = task.KeysOnly()
	if err := c.Peek(ctx, task, sampledKeys, stats, collect); err != nil || len(keys) < sampledKeys {
		return nil, err
	}
	sampled := len(keys)
	task.Scan.Reverse = true
	if err := c.Peek(ctx, task, 1, stats, collect); err != nil || len(keys) == sampled {
		return nil, err
	}
	line := newKeyLine(keys)
	first, length := line.position(keys[0]), line.position(keys[sampled])-line.position(keys[0])
	rows := float64(sampled) * length / max(line.position(keys[sampled-1])-first, math.SmallestNonzeroFloat32)
	pieces = int(min(float64(pieces), rows/rowsWorthAPiece))
	for i := 1; i < pieces; i++ {
		bounds = append(bounds, line.key(first+length*float64(i)/float64(pieces)))
	}
	return bounds, nil
}

// keyLine reads keys as fractions whose digits are the bytes that some sampled keys use after
// their common prefix, so that keys of decimal digits are spread as evenly as binary ones.
type keyLine struct {
	prefix []byte
	digits []byte
}

const keyLineDigits = 12

func newKeyLine(keys [][]byte) keyLine {
	line := keyLine{prefix: keys[0]}
	for _, key := range keys {
		for !bytes.HasPrefix(key, line.prefix) {
			line.prefix = line.prefix[:len(line.prefix)-1]
		}
	}
	for _, key := range keys {
		line.digits = append(line.digits, line.significant(key)...)
	}
	slices.Sort(line.digits)
	line.digits = slices.Compact(line.digits)
	return line
}

func (l keyLine) significant(key []byte) []byte {
	return key[len(l.prefix):min(len(key), len(l.prefix)+keyLineDigits)]
}

func (l keyLine) position(key []byte) (position float64) {
	for _, b := range slices.Backward(l.significant(key)) {
		position = (position + float64(bytes.IndexByte(l.digits, b))) / float64(len(l.digits))
	}
	return position
}

func (l keyLine) key(position float64) []byte {
	key := bytes.Clone(l.prefix)
	for range keyLineDigits {
		digit, rest := math.Modf(position * float64(len(l.digits)))
		key, position = append(key, l.digits[min(int(digit), len(l.digits)-1)]), rest
	}
	return key
}
