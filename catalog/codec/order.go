package codec

import (
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// Run is a stretch of a key part's values within which byte order is their order, or its reverse.
type Run struct {
	Domain     Domain
	Descending bool
}

func oneRun() []Run { return []Run{{Domain: Domain{Values: span.All()}}} }

func wordRun(low, high uint64, descending bool) Run {
	return Run{Domain{Values: span.Of(WordRange{low, high}.sortKeys())}, descending}
}

// Runs cuts a part's values into runs, in ascending SQL order with NULL first. They hold among
// keys that share the bytes of the earlier parts. It returns nil if the bytes have no usable order.
func (k *Key) Runs(part int) []Run {
	p := &k.parts[part]
	if p.shape.runs == nil || !p.keepsOrder() {
		return nil
	}
	runs := slices.Clone(p.shape.runs)
	for i := range runs {
		runs[i].Descending = runs[i].Descending != p.descending
	}
	if !p.nullable() {
		return runs
	}
	if nullIsLast := p.descending && !p.emptyIsNull; runs[0].Descending == nullIsLast {
		runs[0].Domain.Null = true
		return runs
	}
	return slices.Insert(runs, 0, Run{Domain: Domain{Null: true}})
}

// keepsOrder reports whether a framed value sorts on the proper side of those that start with it.
func (f *frame) keepsOrder() bool {
	switch {
	case f.measure != nil:
		return true
	case f.descending:
		return string(f.terminator) == "\xFF"
	}
	return len(f.terminator) == 0 || string(f.terminator) == "\x00"
}

// OneForm reports whether each value of a part has one byte form, so that the rows
// with equal values of it lie together, sorted by the later parts.
func (k *Key) OneForm(part int) bool { return k.parts[part].shape.oneForm }
