package codec

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// row is valid bytes and what they decode to.
type row struct {
	raw    []byte
	values []Value
}

func drawCells(t *rapid.T, c *Codec) (cells []row) {
	for range 8 {
		v := drawValue(t, c.Type())
		raw, err := c.Append([]byte("x"), v)
		if err != nil {
			continue
		}
		raw = raw[1:]
		if back, err := c.Decode(raw, new([]byte)); err != nil || compare(c.Type(), back, v) != 0 {
			t.Fatalf("%v was written as %q and read as %v, %v", v, raw, back, err)
		}
		for _, cell := range [][]byte{raw, drawVariant(t, raw), drawVariant(t, raw), c.null} {
			if v, err := c.Decode(cell, new([]byte)); err == nil {
				cells = append(cells, row{cell, []Value{v}})
			}
		}
	}
	return cells
}

func column(rows []row, i int) (values []Value) {
	for _, r := range rows {
		values = append(values, r.values[i])
	}
	return values
}

func TestCellsRoundTripAndAreCovered(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := drawSpec(t)
		t.Logf("%+v", spec)
		c := must(New(spec))
		cells := drawCells(t, c)
		values := drawDomain(t, spec.Type, column(cells, 0), false).Values
		cover := c.Cover(values)
		exact := c.shape.runs != nil && !c.shape.spelled && !values.IsAll()
		for _, cell := range cells {
			v := cell.values[0]
			matches := allows(spec.Type, Domain{Values: values}, v)
			if got := cover.Contains(cell.raw); matches && !got || exact && got && !matches {
				t.Fatalf("cell %q is %v, matching %v: %v, but the cover is %v", cell.raw, v, values, matches, cover)
			}
			if c.NullCells().Contains(cell.raw) != v.Null || !v.Null && c.Width() != 0 && c.Width() != len(cell.raw) {
				t.Fatalf("cell %q is %v, against NullCells %v and Width %d", cell.raw, v, c.NullCells(), c.Width())
			}
			if err := c.check.value(v); !v.Null && err != nil {
				t.Fatalf("cell %q is %v, which is not of the type: %v", cell.raw, v, err)
			}
		}
	})
}

// drawRows returns valid keys that often share leading parts, some in forms that Append never writes.
func drawRows(t *rapid.T, k *Key) (rows []row) {
	values := make([]Value, len(k.parts))
	for n := range 14 {
		values = slices.Clone(values)
		for i := range values {
			if n == 0 || i == len(values)-1 || pick(t, true, false, false) {
				values[i] = drawValue(t, k.parts[i].Type())
				values[i].Null = k.parts[i].nullable() && pick(t, true, false, false, false)
			}
		}
		key, err := k.Append([]byte("x"), values)
		if err != nil {
			continue
		}
		key = key[1:]
		back, err := decodeKey(k, key)
		for i := range values {
			if err != nil || compare(k.parts[i].Type(), back[i], values[i]) != 0 {
				t.Fatalf("%v was written as %q and read as %v, %v", values, key, back, err)
			}
		}
		rows = append(rows, row{key, back})
		variant := drawVariant(t, key)
		if k.salt > 0 && len(variant) > 0 {
			variant[0] = k.bucket(variant[1:])
		}
		if back, err := decodeKey(k, variant); err == nil && len(variant) > 0 {
			rows = append(rows, row{variant, back})
		}
	}
	return rows
}

func TestSpansHoldExactlyTheMatchingKeys(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKey(t)
		rows := drawRows(t, k)
		ranged, exact := rapid.IntRange(0, len(k.parts)-1).Draw(t, "ranged"), true
		domains := make([]Domain, len(k.parts))
		for i := range domains {
			domains[i] = Anything()
			if i <= ranged || pick(t, true, false, false) {
				domains[i] = drawDomain(t, k.parts[i].Type(), column(rows, i), i < ranged)
				leads := k.OneForm(i) && domains[i].Values.IsPoints()
				exact = exact && (i < ranged && leads || i == ranged && k.parts[i].shape.runs != nil)
			}
		}
		spans := k.Spans(domains)
		for _, r := range rows {
			matches := true
			for i, v := range r.values {
				matches = matches && allows(k.parts[i].Type(), domains[i], v)
			}
			if got := spans.Contains(r.raw); matches && !got || exact && got && !matches {
				t.Fatalf("key %q is %v, matching %v: %v, but the spans are %v", r.raw, r.values, domains, matches, spans)
			}
		}
	})
}

func TestRunsAndOneFormTellTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKey(t)
		rows := drawRows(t, k)
		for _, a := range rows {
			for _, b := range rows {
				if bytes.Compare(a.raw, b.raw) < 0 && (k.salt == 0 || a.raw[0] == b.raw[0]) {
					checkOrder(t, k, a, b)
				}
			}
		}
	})
}

// checkOrder is given two keys of one bucket in byte order.
func checkOrder(t *rapid.T, k *Key, a, b row) {
	partsA, partsB := make([][]byte, len(k.parts)), make([][]byte, len(k.parts))
	if k.Split(a.raw, partsA) != nil || k.Split(b.raw, partsB) != nil {
		t.Fatal("a valid key did not split")
	}
	for i := range k.parts {
		typ, sameBytes := k.parts[i].Type(), bytes.Equal(partsA[i], partsB[i])
		order := compare(typ, a.values[i], b.values[i])
		if order == 0 && !sameBytes && k.OneForm(i) {
			t.Fatalf("part %d of %q and of %q is one value in two forms", i, a.raw, b.raw)
		}
		if runs := k.Runs(i); runs != nil {
			runA, runB := runOf(t, typ, runs, a.values[i]), runOf(t, typ, runs, b.values[i])
			if runA != runB && runA < runB != (order < 0) || runA == runB && order != 0 && order > 0 != runs[runA].Descending {
				t.Fatalf("part %d of %q and of %q is against runs %v", i, a.raw, b.raw, runs)
			}
		}
		if !sameBytes {
			return
		}
	}
}

func runOf(t *rapid.T, typ Type, runs []Run, v Value) int {
	holds := func(r Run) bool { return allows(typ, r.Domain, v) }
	i := slices.IndexFunc(runs, holds)
	if i < 0 || slices.ContainsFunc(runs[i+1:], holds) {
		t.Fatalf("%v is not in exactly one of %v", v, runs)
	}
	return i
}

func TestWordRangesHoldTheWordsOfADomain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		near := []Value{drawValue(t, bigint), drawValue(t, bigint)}
		values := drawDomain(t, bigint, near, false).Values
		ranges := WordRanges(values)
		for _, word := range []uint64{near[0].Word - 1, near[0].Word, near[0].Word + 1, near[1].Word} {
			got := slices.ContainsFunc(ranges, func(r WordRange) bool { return r.holds(word) })
			if got != values.Contains(bigint.SortKey(Value{Word: word})) {
				t.Fatalf("word %x: ranges %x are against %v", word, ranges, values)
			}
		}
	})
	if got := WordRanges(oneOf(bigint, IntValue(1), IntValue(2)).Values); !slices.Equal(got, []WordRange{intRange(1, 2)}) {
		t.Errorf("neighbours were not joined: %x", got)
	}
}

func TestValuesSortAsNumbersDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		i, j := rapid.Int64().Draw(t, "i"), rapid.Int64().Draw(t, "j")
		if IntValue(i).Int() != i || i < j != (IntValue(i).Word < IntValue(j).Word) {
			t.Fatal("integers")
		}
		f, g := rapid.Float64().Draw(t, "f"), rapid.Float64().Draw(t, "g")
		if FloatValue(f).Float() != f || f < g != (FloatValue(f).Word < FloatValue(g).Word) {
			t.Fatal("floats")
		}
		typ := pick(t, decimal(18, 2), decimal(65, 2))
		digits := rapid.StringMatching("-?[0-9]{1,18}")
		m, n := bigOf(digits.Draw(t, "m")), bigOf(digits.Draw(t, "n"))
		if typ.Unscaled(bigOf("0"), typ.DecimalValue(m)).Cmp(m) != 0 || m.Cmp(n) != compare(typ, typ.DecimalValue(m), typ.DecimalValue(n)) {
			t.Fatal("decimals")
		}
	})
}

func TestDomains(t *testing.T) {
	one, null := bigint.Only(IntValue(1)), bigint.Only(Value{Null: true})
	if one.Empty() || null.Empty() || !one.Intersect(null).Empty() || !one.Intersect(bigint.Only(IntValue(2))).Empty() {
		t.Error("1, 2 and NULL are not three domains apart")
	}
	if got := Anything().Intersect(one); got.Null || got.Values.String() != span.Of(span.Point(bigint.SortKey(IntValue(1)))).String() {
		t.Errorf("anything and 1 is %v", got)
	}
}
