package span_test

import (
	"bytes"
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hsqld/hsqld/hbasesource/span"
)

func init() { _ = flag.Set("rapid.seed", "1") }

var (
	keys  = rapid.SliceOfN(rapid.SampledFrom([]byte{0, 1, 0xFE, 0xFF}), 0, 3)
	spans = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) span.Span {
		return span.Span{Start: keys.Draw(t, "start"), Stop: keys.Draw(t, "stop")}
	}), 0, 5)
)

func holds(list []span.Span, key []byte) bool {
	return slices.ContainsFunc(list, func(s span.Span) bool {
		return string(s.Start) <= string(key) && (len(s.Stop) == 0 || string(key) < string(s.Stop))
	})
}

func TestAlgebraAgreesWithMembership(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		left, right := spans.Draw(t, "left"), spans.Draw(t, "right")
		a, b, bound := span.Of(left...), span.Of(right...), keys.Draw(t, "bound")
		for _, key := range rapid.SliceOfN(keys, 30, 30).Draw(t, "keys") {
			inA, inB := holds(left, key), holds(right, key)
			for name, pair := range map[string][2]bool{
				"union":      {span.Union(a, b).Contains(key), inA || inB},
				"intersect":  {a.Intersect(b).Contains(key), inA && inB},
				"complement": {a.Complement().Contains(key), !inA},
				"below":      {span.Below(bound).Contains(key), bytes.Compare(key, bound) < 0},
				"prefix":     {span.Prefix(bound).Contains(key), bytes.HasPrefix(key, bound)},
				"point":      {span.Point(bound).Contains(key), bytes.Equal(key, bound)},
			} {
				if pair[0] != pair[1] {
					t.Fatalf("%s holds %x: got %v, want %v", name, key, pair[0], pair[1])
				}
			}
		}
		if !span.Union(a, a.Complement()).IsAll() || !a.Intersect(a.Complement()).Empty() {
			t.Fatalf("%v and its complement do not partition the keys", a)
		}
	})
}

func TestString(t *testing.T) {
	got := span.Of(span.Point([]byte("a\x00\"")), span.Prefix([]byte("b\xff")), span.Prefix([]byte("\xff"))).String()
	if want := `"a\x00\x22" ["b\xFF", "c") ["\xFF", end)`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
