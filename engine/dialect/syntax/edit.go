package syntax

import (
	"sort"
	"strings"
)

// draft is a statement with some tokens respelled. It can say where a position came from.
type draft struct {
	typed string
	out   strings.Builder
	edits []edit
}

// edit says that typed[from:to] became out[newFrom:newTo].
type edit struct{ from, to, newFrom, newTo int }

// replace respells typed[from:to]. Calls go from left to right.
func (d *draft) replace(from, to int, with string) {
	d.out.WriteString(d.typed[d.copied():from])
	d.edits = append(d.edits, edit{from, to, d.out.Len(), d.out.Len() + len(with)})
	d.out.WriteString(with)
}

// copied returns how much of the typed text is behind the last edit.
func (d *draft) copied() int {
	if len(d.edits) == 0 {
		return 0
	}
	return d.edits[len(d.edits)-1].to
}

// upTo returns the new text for typed[:end].
func (d *draft) upTo(end int) string {
	if len(d.edits) == 0 {
		return d.typed[:end]
	}
	return d.out.String() + d.typed[d.copied():end]
}

// origin maps a position in the new text to the typed one.
func (d *draft) origin(pos int) int {
	i := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].newFrom >= pos })
	if i > 0 {
		last := d.edits[i-1]
		pos = last.to + max(pos-last.newTo, 0)
	}
	return min(pos, len(d.typed))
}

// source returns the typed text that new[from:to] was made from.
func (d *draft) source(from, to int) string {
	start := d.origin(from)
	if i := sort.Search(len(d.edits), func(i int) bool { return d.edits[i].newTo > from }); i < len(d.edits) && d.edits[i].newFrom <= from {
		start = d.edits[i].from
	}
	return d.typed[start:max(d.origin(to), start)]
}
