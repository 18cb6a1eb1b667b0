package codec

import (
	"slices"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// maxSpans is about how many spans a key's domains may multiply out to before they are widened.
const maxSpans = 100_000

// Spans returns a superset of the valid keys whose parts lie in domains, one for each part.
// Single values of the leading parts multiply out, the first range ends the narrowing, and a whole
// key is a point. With no constraint on the first part it is every key, malformed ones too.
func (k *Key) Spans(domains []Domain) span.Set {
	constrained := 0 // parts up to the last one with a constraint
	for i := range k.parts {
		p := &k.parts[i]
		if domains[i].Values.Empty() && (!domains[i].Null || !p.nullable()) {
			return span.Set{}
		}
		if !p.allowsAll(domains[i]) {
			constrained = i + 1
		}
	}
	if k.parts[0].allowsAll(domains[0]) {
		return span.All()
	}
	var spans []span.Span
	prefixes := [][]byte{nil}
	for i := 0; i < constrained && len(prefixes) > 0 && !k.parts[i].allowsAll(domains[i]); i++ {
		choices := k.parts[i].choices(domains[i], i == len(k.parts)-1, k.mayEndAfter(i, domains))
		choices.limit((maxSpans-len(spans))/len(prefixes), max(1, k.salt))
		spans, prefixes = choices.extend(spans, prefixes)
	}
	for _, prefix := range prefixes {
		spans = append(spans, span.Prefix(prefix))
	}
	return span.Of(k.finish(spans)...)
}

func (p *keyPart) allowsAll(d Domain) bool { return d.Values.IsAll() && (d.Null || !p.nullable()) }

// mayEndAfter reports whether all parts after i can be left off, as Phoenix's trailing NULLs are.
func (k *Key) mayEndAfter(i int, domains []Domain) bool {
	for i++; i < len(k.parts); i++ {
		if !k.parts[i].optional || !domains[i].Null {
			return false
		}
	}
	return true
}

// choices are the ways in which a key may go on from the start of a part.
type choices struct {
	exact [][]byte    // the part's bytes and terminator, which the next part narrows further
	final []span.Span // the whole rest of the key
}

func (p *keyPart) choices(d Domain, last, mayEnd bool) (c choices) {
	add := func(framed []byte) {
		if last {
			c.final = append(c.final, span.Point(framed))
		} else {
			c.exact = append(c.exact, framed)
		}
	}
	for _, s := range p.form.cover(d.Values) {
		if !s.IsPoint() {
			c.final = append(c.final, p.placeRange(s)...)
			continue
		}
		stored := p.stored(s.Start)
		if !p.canHold(s.Start, stored) || p.emptyIsNull && len(stored) == 0 {
			continue
		}
		add(concat(stored, p.terminator))
		if p.mayEnd && mayEnd && !last {
			c.final = append(c.final, span.Point(stored))
		}
	}
	switch {
	case !d.Null || !p.nullable():
	case !p.emptyIsNull:
		add(concat(p.null, p.terminator))
	default:
		if len(p.terminator) > 0 {
			add([]byte{0})
		}
		if mayEnd {
			c.final = append(c.final, span.Point(nil))
		}
	}
	return c
}

// placeRange returns the rest of the keys whose part lies in s and is not NULL.
func (p *keyPart) placeRange(s span.Span) []span.Span {
	placed := p.place(nil, s)
	var null span.Span
	switch {
	case !p.nullable():
		return placed
	case !p.emptyIsNull:
		null = span.Prefix(p.null)
	case len(p.terminator) > 0:
		null = span.Span{Stop: []byte{1}}
	default:
		null = span.Point(nil)
	}
	return without(span.Of(placed...), span.Of(null)).Spans()
}

// limit widens c if it has more than most choices. Each range that this gives is scanned in every bucket.
func (c *choices) limit(most, buckets int) {
	if len(c.exact)+len(c.final) <= max(1, most) {
		return
	}
	for _, framed := range c.exact {
		c.final = append(c.final, span.Prefix(framed))
	}
	c.exact, c.final = nil, coarsened(c.final, max(1, most/buckets))
}

// coarsened joins neighbours, and the gaps between them, until no more than most spans are left.
func coarsened(spans []span.Span, most int) (joined []span.Span) {
	if len(spans) <= most {
		return spans
	}
	spans = span.Of(spans...).Spans()
	for group := range slices.Chunk(spans, len(spans)/most+1) {
		joined = append(joined, span.Span{Start: group[0].Start, Stop: group[len(group)-1].Stop})
	}
	return joined
}

// extend follows each prefix with each choice, adding to spans or giving longer prefixes.
func (c *choices) extend(spans []span.Span, prefixes [][]byte) (_ []span.Span, longer [][]byte) {
	for _, prefix := range prefixes {
		for _, s := range c.final {
			spans = append(spans, under(prefix, s))
		}
		for _, framed := range c.exact {
			longer = append(longer, concat(prefix, framed))
		}
	}
	return spans, longer
}

// finish salts the spans and keeps them to what HBase takes as row keys.
func (k *Key) finish(spans []span.Span) []span.Span {
	var ranges []span.Span
	points, longest := spans[:0], maxKeyLength-min(k.salt, 1)
	for _, s := range spans {
		switch {
		case !s.IsPoint():
			ranges = append(ranges, shortened(s, longest))
		case len(s.Start) > longest:
		case k.salt > 0:
			points = append(points, under([]byte{k.bucket(s.Start)}, s))
		case len(s.Start) > 0:
			points = append(points, s)
		}
	}
	if k.salt == 0 {
		return append(points, ranges...)
	}
	for _, s := range coarsened(ranges, maxSpans/k.salt) {
		for bucket := range k.salt {
			points = append(points, under([]byte{byte(bucket)}, s))
		}
	}
	return points
}
