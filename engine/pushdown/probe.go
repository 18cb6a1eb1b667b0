package pushdown

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	functions "github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// risingWith returns the column that e is, or of which it is a function that never falls as the
// column rises, such as DATE(ts). Otherwise it returns nil.
func risingWith(e sql.Expression) *expression.GetField {
	if call, ok := e.(*functions.Call); ok && call.Rises() {
		return risingWith(call.Children()[0])
	}
	field, _ := e.(*expression.GetField)
	return field
}

// prober finds where a number or time column crosses a constant by asking the engine's own
// comparison about a few values. So all of SQL's conversions hold without being written twice.
type prober struct {
	ctx        *sql.Context
	comparison *expression.Equals
	index      int
	stored     codec.Type
	box        func(codec.Value) any
	row        sql.Row
	guess      *codec.Value // the constant as a value of the column, if it converts
	failed     bool
}

func (t *translator) newProber(subject sql.Expression, index int, constant *expression.Literal) (*prober, bool) {
	column := t.Table.Columns[index]
	p := &prober{
		ctx: t.ctx, comparison: expression.NewEquals(subject, constant),
		index: index, stored: column.Codec.Type(), box: column.Boxer(t.Zone), row: make(sql.Row, index+1),
	}
	if converted, inRange, err := column.Type.Convert(t.ctx, constant.Val); err == nil && inRange == sql.InRange {
		if guess, err := column.Unbox(t.ctx, converted, t.Zone); err == nil {
			p.guess = &guess
		}
	}
	// A wide decimal is not searched, so the comparison must tell every two of its values apart.
	_, isColumn := subject.(*expression.GetField)
	isExact := isColumn && (types.IsInteger(constant.Typ) || types.IsDecimal(constant.Typ))
	return p, !types.IsJSON(constant.Typ) && (p.stored.IsWord() || isExact)
}

func (p *prober) compare(v codec.Value) int {
	p.row[p.index] = p.box(v)
	sign, err := p.comparison.Compare(p.ctx, p.row)
	p.failed = p.failed || err != nil
	return sign
}

func (p *prober) cut() (cut, bool) {
	if !p.stored.IsWord() { // a wide decimal, beside an exact number
		if p.guess == nil || p.compare(*p.guess) != 0 {
			return cut{}, false
		}
		return cutAt(p.guess.Bytes), !p.failed
	}
	_, step := p.stored.Grid()
	first, anyNotLess := p.search(0)
	if !anyNotLess {
		return cut{less: span.All()}, !p.failed
	}
	c := cut{less: span.Below(wordKey(first))}
	if above, anyGreater := p.search(1); !anyGreater {
		c.equal = span.From(wordKey(first))
	} else if above > first {
		c.equal = span.Of(span.Span{Start: wordKey(first), Stop: span.After(wordKey(above - step))})
	}
	return c, !p.failed
}

// search returns the first word for which the comparison gives at least sign.
func (p *prober) search(sign int) (word uint64, found bool) {
	words, step := p.stored.Grid()
	if p.failed {
		return 0, false
	}
	low, high := uint64(0), (words.High-words.Low)/step // steps; the answer, if any, lies between them
	exhausted := false
	try := func(at uint64) {
		switch {
		case exhausted || at < low || at > high || found && at == high:
		case p.compare(codec.Value{Word: words.Low + at*step}) >= sign:
			high, found = at, true
		case at == high:
			exhausted = true
		default:
			low = at + 1
		}
	}
	if p.guess != nil && p.guess.Word >= words.Low {
		at := (p.guess.Word - words.Low) / step
		try(at)
		try(at + 1)
		try(at - 1)
	}
	for !exhausted && (low < high || !found) {
		try(low + (high-low)/2)
	}
	return words.Low + high*step, found
}

func wordKey(word uint64) []byte { return binary.BigEndian.AppendUint64(nil, word) }

// followsClockChanges reports whether the column's values can fall, as the session sees them, while time goes on.
func (r *read) followsClockChanges(column *mapping.Column) bool {
	if column.Type.Type() != sqltypes.Timestamp {
		return false
	}
	_, next := time.Unix(0, 0).In(r.Zone).ZoneBounds()
	return !next.IsZero()
}

// allowForClockChanges widens the values that pass a comparison by more than any clock was ever set back.
func allowForClockChanges(values span.Set, c cut, accepted outcomes) span.Set {
	const margin = uint64(25 * time.Hour / time.Microsecond)
	ranges := codec.WordRanges(values)
	if below := codec.WordRanges(c.less); accepted&equal != 0 && len(below) > 0 {
		ranges = append(ranges, codec.WordRange{Low: below[0].High, High: below[0].High})
	}
	spans := make([]span.Span, len(ranges))
	for i, r := range ranges {
		spans[i] = span.Span{Start: wordKey(max(r.Low, margin) - margin), Stop: span.After(wordKey(min(r.High, math.MaxUint64-margin) + margin))}
	}
	return span.Of(spans...)
}
