package codec

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/hbasesource/span"
)

var (
	phoenixText = as(varchar, Phoenix)
	phoenixInt  = as(integer32, Phoenix)
	plainText   = as(varchar, Bytes)
	plainInt    = as(integer32, Bytes)
	null        = Value{Null: true}
)

func dailyKey() *Key {
	return must(keyOf(":", 0, as(charOf(5), AsText), as(integer32, AsText), as(date, AsText).with("%Y%m%d")))
}

func TestKeyLayouts(t *testing.T) {
	for _, c := range []struct {
		key    *Key
		values []Value
		want   string
	}{
		{dailyKey(), []Value{text("c41e4"), IntValue(1), at("2013-02-01")}, "c41e4:1:20130201"},
		{must(keyOf(":", 0, plainInt, plainText)), []Value{IntValue(':'), text("a")}, "\x00\x00\x00::a"},
		{must(keyOf("", 0, plainText, as(charOf(3), Bytes), plainText)), []Value{text("a"), text("b"), text("")}, "a\x00b  "},
		{must(keyOf("", 0, plainText.desc(), plainInt)), []Value{text("ab"), IntValue(-1)}, unhex("9E9D FF FFFFFFFF")},
		{must(keyOf("", 0, phoenixText, phoenixInt)), []Value{text("ab"), IntValue(1)}, unhex("6162 00 80000001")},
		{must(keyOf("", 0, phoenixText.desc(), phoenixInt)), []Value{null, IntValue(1)}, unhex("00 80000001")},
		{must(keyOf("", 0, phoenixText.desc())), []Value{text("ab")}, unhex("9E9D FF")},
		{must(keyOf("", 0, phoenixText.desc(), phoenixText)), []Value{text("ab"), null}, unhex("9E9D FF")},
		{must(keyOf("\x00", 0, phoenixText.desc(), phoenixInt, phoenixText.desc())), []Value{text("a"), IntValue(1), text("b")}, unhex("9E 00 80000001 9D")},
		{must(keyOf("", 0, slices.Repeat([]Spec{phoenixText}, 5)...)), []Value{null, text("S"), text("T"), null, null}, "\x00S\x00T"},
		{must(keyOf("", 4, phoenixText)), []Value{text("ab")}, unhex("02 6162")},
		{must(keyOf("", 10, phoenixInt)), []Value{IntValue(1)}, unhex("06 80000001")},
		{must(keyOf("", 0, as(varchar, Ordered).desc(), as(integer32, Ordered))), []Value{text("ab"), null}, unhex("CB9E9DFF 05")},
	} {
		if got, err := c.key.Append(nil, c.values); err != nil || string(got) != c.want {
			t.Errorf("%v: wrote %q, %v; want %q", c.values, got, err, c.want)
		}
		if got, err := decodeKey(c.key, []byte(c.want)); err != nil || fmt.Sprint(got) != fmt.Sprint(c.values) {
			t.Errorf("%q: read %v, %v; want %v", c.want, got, err, c.values)
		}
		key, parts := []byte(c.want), make([][]byte, len(c.values))
		if testing.AllocsPerRun(3, func() { _ = c.key.Split(key, parts) }) > 0 {
			t.Errorf("%q: Split allocates", c.want)
		}
	}
}

func TestSplitKeepsWhatItFound(t *testing.T) {
	for _, c := range []struct {
		key        *Key
		raw, words string
		found      int
	}{
		{dailyKey(), "c41e4", `no CHAR(5) followed by ":"`, 0},
		{dailyKey(), ":1:2013", "no DATE of 8 bytes", 2},
		{dailyKey(), "c41e4:1:20130201:x", "bytes left", 2},
		{must(keyOf("", 4, plainText)), "\x01ab", "salt=", 0},
		{must(keyOf("", 0, plainInt, phoenixText, plainText)), "1234", "no TEXT", 1},
	} {
		parts := slices.Repeat([][]byte{{1}}, len(c.key.parts))
		wantError(t, c.raw, c.key.Split([]byte(c.raw), parts), c.words)
		for i, part := range parts {
			if (part != nil) != (i < c.found) {
				t.Errorf("%q: parts are %q, want the first %d", c.raw, parts, c.found)
			}
		}
	}
	_, err := decodeKey(must(keyOf("", 0, as(charOf(2), Bytes))), []byte("a\t"))
	wantError(t, "a tab", err, "BINARY or VARCHAR")
}

func TestTheLastPartTakesTheRest(t *testing.T) {
	got, err := decodeKey(must(keyOf(":", 0, plainText, plainText)), []byte("site:http://a"))
	if err != nil || string(got[1].Bytes) != "http://a" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestLongBoundsLoseNoKey(t *testing.T) {
	long := strings.Repeat("a", 2*longestBound)
	for _, spec := range []Spec{plainText, plainText.desc(), as(varchar, Ordered)} {
		k := must(keyOf(":", 0, spec, plainInt))
		spans := k.Spans([]Domain{closed(varchar, text(long), text(long+"b")), Anything()})
		for value, want := range map[string]bool{long: true, long + "a": true, long + "b": true, "a": false, "b": false} {
			if spans.Contains(must(k.Append(nil, []Value{text(value), IntValue(0)}))) != want {
				t.Errorf("%+v: a value of %d bytes: want %v", spec, len(value), want)
			}
		}
	}
}

func TestKeyRefusals(t *testing.T) {
	pair := must(keyOf("::", 0, plainText, plainText))
	for words, values := range map[string][]Value{
		`contains "::"`: {text("a:"), text("b")},
		"allows 32767":  {text(strings.Repeat("a", maxKeyLength-1)), text("")},
		"separates":     {text("a"), text("b::c")},
		"be NULL":       {text("a"), null},
		"2 parts":       {text("a")},
	} {
		_, err := pair.Append(nil, values)
		wantError(t, words, err, words)
	}
	_, err := must(keyOf("", 0, plainText)).Append(nil, []Value{text("")})
	wantError(t, "empty", err, "empty row key")
	_, err = keyOf("", 257, plainText)
	wantError(t, "salt", err, "1 to 256")
	_, err = keyOf(":", 0, phoenixText, phoenixText)
	wantError(t, "separator", err, "remove separator=")
	_, err = keyOf("", 0, as(varbinary, Phoenix), phoenixText)
	wantError(t, "VARBINARY", err, "last part")
	_, err = keyOf(":", 0, as(datetime(0), AsText), plainText)
	wantError(t, "DATETIME", err, "format=")
}

func TestSpans(t *testing.T) {
	ints, salted := must(keyOf("", 0, plainInt, as(tinyint, Bytes))), must(keyOf("", 4, plainText))
	days := must(keyOf("", 0, as(date, AsText).with("%Y%m%d")))
	for _, c := range []struct {
		key     *Key
		domains []Domain
		want    string
	}{
		{ints, []Domain{Anything(), Anything()}, "all"},
		{ints, []Domain{{Values: span.All()}, tinyint.Only(IntValue(1))}, "all"},
		{ints, []Domain{Anything(), {Null: true}}, "none"},
		{ints, []Domain{integer32.Only(IntValue(255)), Anything()}, `["\x00\x00\x00\xFF", "\x00\x00\x01")`},
		{ints, []Domain{integer32.Only(IntValue(-1)), Anything()}, `["\xFF\xFF\xFF\xFF", end)`},
		{ints, []Domain{oneOf(integer32, IntValue(1), IntValue(2)), tinyint.Only(IntValue(3))}, `"\x00\x00\x00\x01\x03" "\x00\x00\x00\x02\x03"`},
		{salted, []Domain{Anything()}, "all"},
		{salted, []Domain{varchar.Only(text("h"))}, `"\x03h"`},
		{salted, []Domain{{Values: span.From([]byte("c"))}}, `["\x00c", "\x01") ["\x01c", "\x02") ["\x02c", "\x03") ["\x03c", "\x04")`},
		{days, []Domain{closed(date, at("2013-02-01 12:00:00"), at("2013-03-01"))}, `["20130202", "20130301\x00")`},
		{must(keyOf("", 0, plainText)), []Domain{oneOf(varchar, text(""), text(strings.Repeat("a", maxKeyLength+1)))}, "none"},
		{must(keyOf("", 0, as(bigint, AsText).canonical())), []Domain{bigint.Only(IntValue(5))}, `"5"`},
	} {
		if got := c.key.Spans(c.domains).String(); got != c.want {
			t.Errorf("%v: got %s, want %s", c.domains, got, c.want)
		}
	}
	if got := salted.Buckets(); len(got) != 4 || got[3].String() != `["\x03", "\x04")` || ints.Buckets() != nil {
		t.Errorf("buckets are %v and %v", got, ints.Buckets())
	}
}

func TestAWholeKeyOfTextIsPoints(t *testing.T) {
	spans := dailyKey().Spans([]Domain{varchar.Only(text("c41e4")), integer32.Only(IntValue(5)), date.Only(at("2013-02-01"))})
	if !spans.IsPoints() || !spans.Contains([]byte("c41e4:5:20130201")) || !spans.Contains([]byte("c41e4:+005:20130201")) {
		t.Errorf("got %v", spans)
	}
}

func TestLongListsAreWidened(t *testing.T) {
	list := func(n int) Domain {
		values := make([]Value, n)
		for i := range values {
			values[i] = IntValue(int64(2 * i))
		}
		return oneOf(integer32, values...)
	}
	for _, k := range []*Key{must(keyOf("", 0, plainInt, plainInt)), must(keyOf(":", 16, as(integer32, AsText), plainInt))} {
		spans := k.Spans([]Domain{list(3000), list(100)})
		if n := len(spans.Spans()); n > maxSpans || n < 3000 {
			t.Errorf("%d spans", n)
		}
		for i := range int64(3000) {
			if key := must(k.Append(nil, []Value{IntValue(2 * i), IntValue(2 * (i % 100))})); !spans.Contains(key) {
				t.Fatalf("lost %q", key)
			}
		}
		if key := must(k.Append(nil, []Value{IntValue(7001), IntValue(0)})); spans.Contains(key) {
			t.Errorf("widened as far as %q", key)
		}
	}
}

func TestWhichKeysHaveAnOrder(t *testing.T) {
	for _, c := range []struct {
		key     *Key
		runs    int
		oneForm bool
	}{
		{must(keyOf("", 0, plainText, plainInt)), 1, true},
		{must(keyOf(":", 0, plainText, plainInt)), 0, true},
		{must(keyOf(":", 0, plainInt, plainInt)), 2, true},
		{must(keyOf("", 0, as(double, Bytes))), 3, false},
		{must(keyOf("", 0, as(bigint, AsText))), 0, false},
		{must(keyOf("", 0, as(charOf(3), Bytes))), 1, true},
		{must(keyOf(":", 0, as(date, AsText), plainInt)), 1, true},
		{must(keyOf("", 0, as(date, AsText).with("%d%m%Y"))), 0, true},
		{must(keyOf("", 0, as(datetime(6), Phoenix))), 1, false},
		{must(keyOf("", 0, phoenixText.desc())), 2, true},
		{must(keyOf("\x00", 0, phoenixText.desc())), 0, true},
	} {
		if runs := c.key.Runs(0); len(runs) != c.runs || c.key.OneForm(0) != c.oneForm {
			t.Errorf("%+v: runs %v, one form %v", c.key.parts[0].spec, runs, c.key.OneForm(0))
		}
	}
}

func FuzzKey(f *testing.F) {
	f.Add(uint16(0), uint16(1), "", uint8(0), []byte("ab"))
	f.Add(uint16(len(allSpecs)-40), uint16(len(allSpecs)-70), ":", uint8(0), []byte("a:b"))
	f.Fuzz(func(t *testing.T, first, last uint16, separator string, salt uint8, key []byte) {
		k, err := keyOf(separator, int(salt), allSpecs[int(first)%len(allSpecs)], allSpecs[int(last)%len(allSpecs)])
		if err != nil || len(key) == 0 || len(key) > maxKeyLength {
			return
		}
		if v, err := decodeKey(k, key); err == nil {
			if spans := k.Spans([]Domain{k.parts[0].Type().Only(v[0]), k.parts[1].Type().Only(v[1])}); !spans.Contains(key) {
				t.Errorf("%q is not in the spans of its values: %v", key, spans)
			}
		}
	})
}
