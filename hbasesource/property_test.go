package hbasesource_test

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	hb "github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/must"
)

var (
	letters  = []string{"", "\x00", "a", "m", "\xff"}
	columns  = []string{"f:", "f:a", "f:b", "g:a", "g:c", "h:\xff"}
	families = []hb.Family{{Name: "f", Versions: 3}, {Name: "g", Versions: 2}, {Name: "h", Versions: 1}}
)

func init() {
	testing.Init()
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	_ = flag.Set("rapid.checks", map[bool]string{false: "400", true: "10000"}[long])
}

// word draws up to n letters.
func word(n int) *rapid.Generator[[]byte] {
	return rapid.Custom(func(t *rapid.T) (word []byte) {
		for range n {
			word = append(word, rapid.SampledFrom(letters).Draw(t, "letter")...)
		}
		return word
	})
}

func set(wordLength, maxSpans int) *rapid.Generator[span.Set] {
	return rapid.Custom(func(t *rapid.T) span.Set {
		kind := rapid.IntRange(0, 3).Draw(t, "kind")
		var spans []span.Span
		for _, start := range rapid.SliceOfN(word(wordLength), 0, maxSpans).Draw(t, "starts") {
			shapes := []span.Span{span.Point(start), span.Prefix(start), {Start: start, Stop: word(wordLength).Draw(t, "stop")}}
			spans = append(spans, shapes[rapid.IntRange(0, min(kind, 2)).Draw(t, "shape")])
		}
		if kind == 3 {
			return span.Of(spans...).Complement()
		}
		return span.Of(spans...)
	})
}

func drawFilter(t *rapid.T, wanted []hb.Column, depth int) hb.Filter {
	kind := rapid.IntRange(0, min(2*depth, 2)).Draw(t, "filter")
	if kind == 0 {
		return hb.CellIn{
			Column: rapid.SampledFrom(wanted).Draw(t, "column"), Values: set(2, 6).Draw(t, "values"),
			Width: rapid.IntRange(0, 2).Draw(t, "width"), Missing: rapid.Bool().Draw(t, "missing"),
		}
	}
	var parts []hb.Filter
	for range rapid.IntRange(1, 3).Draw(t, "parts") {
		parts = append(parts, drawFilter(t, wanted, depth-1))
	}
	if kind == 1 {
		return hb.AllOf(parts)
	}
	return hb.AnyOf(parts)
}

func drawScan(t *rapid.T, table hb.TableName) hb.Scan {
	chance := func(label string, oneIn int) bool { return rapid.IntRange(1, oneIn).Draw(t, label) == oneIn }
	scan := hb.Scan{
		Table: table, Keys: span.All(), Reverse: chance("reverse", 2), AllCells: chance("all cells", 6), AllVersions: chance("all versions", 6),
		Families: rapid.SampledFrom([][]string{nil, {"f"}, {"f", "g"}, {"g", "h"}}).Draw(t, "families"),
		Breadth:  rapid.SampledFrom([]int{0, 20, 40}).Draw(t, "breadth"),
		Expect:   rapid.SampledFrom([]int{0, 0, 1, 5}).Draw(t, "expect"),
	}
	if chance("some keys", 2) {
		scan.Keys = set(3, 30).Draw(t, "keys")
	}
	if chance("as of", 4) {
		scan.AsOf = time.UnixMilli(rapid.Int64Range(1, 3).Draw(t, "time"))
	}
	for _, name := range columns {
		column := fixture.Column(name)
		if inFamilies(scan, column) && chance("want", 2) {
			scan.Cells = append(scan.Cells, column)
		}
		if inFamilies(scan, column) && chance("want family", 12) {
			scan.WholeFamilies = append(scan.WholeFamilies, column.Family)
		}
	}
	if len(scan.Cells) > 0 && !chance("no filter", 4) {
		scan.Filter = drawFilter(t, scan.Cells, 3)
	}
	return scan
}

func inFamilies(scan hb.Scan, column hb.Column) bool {
	return scan.Families == nil || slices.Contains(scan.Families, column.Family)
}

func unwanted(scan hb.Scan) func(fixture.Cell) bool {
	return func(cell fixture.Cell) bool {
		column := fixture.Column(cell.Column)
		return !scan.AllCells && !slices.Contains(scan.Cells, column) && !slices.Contains(scan.WholeFamilies, column.Family)
	}
}

// passes judges a row whose cells come newest first.
func passes(filter hb.Filter, row []fixture.Cell) bool {
	switch f := filter.(type) {
	case hb.AllOf:
		return !slices.ContainsFunc(f, func(part hb.Filter) bool { return !passes(part, row) })
	case hb.AnyOf:
		return slices.ContainsFunc(f, func(part hb.Filter) bool { return passes(part, row) })
	case hb.CellIn:
		at := slices.IndexFunc(row, func(cell fixture.Cell) bool { return fixture.Column(cell.Column) == f.Column })
		if at < 0 {
			return f.Missing
		}
		return f.Values.Contains([]byte(row[at].Value)) || f.Width != 0 && len(row[at].Value) != f.Width
	}
	return true
}

// model holds every version of every cell, by row and in HBase's order.
type model map[string][]fixture.Cell

func newModel(table *fixture.Table) model {
	random, rows := rand.New(rand.NewPCG(1, 2)), model{}
	letter := func() string { return letters[random.IntN(len(letters))] }
	var flushed, recent []fixture.Cell
	for range 150 {
		key := letter() + letter() + letter()
		if key == "" || rows[key] != nil {
			continue
		}
		for _, column := range columns {
			for version := range random.IntN(families[column[0]-'f'].Versions + 1) {
				cell := fixture.Cell{Key: key, Column: column, Value: letter() + letter(), Timestamp: int64(3 - version)}
				rows[key] = append(rows[key], cell)
				half := []*[]fixture.Cell{&flushed, &recent}[random.IntN(2)]
				*half = append(*half, cell)
			}
		}
	}
	table.PutAll(append(flushed, fixture.Cell{Key: "a-gone", Column: "f:a"}))
	table.Flush()
	table.PutAll(recent)
	table.Delete("a-gone")
	return rows
}

// visible returns the cells of a row that a scan can see.
func (m model) visible(scan hb.Scan, key string) []fixture.Cell {
	cells := slices.DeleteFunc(slices.Clone(m[key]), func(cell fixture.Cell) bool {
		return !scan.Keys.Contains([]byte(key)) || !inFamilies(scan, fixture.Column(cell.Column)) ||
			!scan.AsOf.IsZero() && cell.Timestamp > scan.AsOf.UnixMilli()
	})
	return slices.CompactFunc(cells, func(a, b fixture.Cell) bool { return a.Column == b.Column && !scan.AllVersions })
}

// readRows checks the order of the rows, and that only those of all versions come in pieces.
func readRows(t must.T, test *testing.T, client *hb.Client, scan hb.Scan) model {
	rows := model{}
	var keys []string
	must.Succeed(t, client.ReadAll(test.Context(), scan, nil, func(block hb.Block) error {
		for _, cell := range fixture.CellsOf(block) {
			rows[cell.Key] = append(rows[cell.Key], cell)
		}
		return appendKeys(&keys)(block)
	}))
	if scan.AllVersions {
		keys = slices.Compact(keys)
	}
	if scan.Reverse {
		slices.Reverse(keys)
	}
	if !slices.IsSortedFunc(keys, cmp.Compare) || len(keys) != len(rows) {
		t.Fatalf("rows repeated or out of order: %q", keys)
	}
	return rows
}

func TestScansAgreeWithAModel(t *testing.T) {
	onBoth(t, func(t *testing.T, site *fixture.Site) {
		name := hb.TableName{Namespace: "default", Name: fixture.Unique("model")}
		rows := newModel(site.CreateExactly(t, name, hb.Descriptor{Families: families}, []string{"a\x00", "m"}))
		clients := []*hb.Client{site.Client(), site.NewClient(t, hb.Options{ResponseBytes: 700})}
		rapid.Check(t, func(r *rapid.T) {
			scan := drawScan(r, name)
			r.Logf("%+v", scan)
			got := readRows(r, t, clients[rapid.IntRange(0, 1).Draw(r, "client")], scan)
			for key := range got {
				if len(rows.visible(scan, key)) == 0 {
					r.Fatalf("row %q is not part of the scan", key)
				}
			}
			for key := range rows {
				if want := rows.visible(scan, key); got[key] != nil {
					must.Equal(r, slices.DeleteFunc(got[key], unwanted(scan)), slices.DeleteFunc(want, unwanted(scan)))
				} else if len(want) > 0 && passes(scan.Filter, want) {
					r.Fatalf("row %q is lost: %+v", key, want)
				}
			}
		})
	})
}

func TestHBaseSendsNoMoreThanItMust(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	name := hb.TableName{Namespace: "default", Name: fixture.Unique("less")}
	rows := newModel(site.CreateExactly(t, name, hb.Descriptor{Families: families}, nil))
	wanted := []hb.Column{fixture.Column("f:b"), fixture.Column("g:c")}

	for key, cells := range readRows(t, t, site.Client(), hb.Scan{Table: name, Keys: span.All()}) {
		if len(cells) != 1 || cells[0].Value != "" {
			t.Fatalf("row %q of a scan of keys has %+v", key, cells)
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		// One CellIn of this size is always translated exactly.
		scan := hb.Scan{Table: name, Keys: set(3, 20).Draw(r, "keys"), Reverse: rapid.Bool().Draw(r, "reverse"), Cells: wanted, Filter: drawFilter(r, wanted, 0)}
		for key, cells := range readRows(r, t, site.Client(), scan) {
			if !passes(scan.Filter, rows.visible(scan, key)) || slices.ContainsFunc(cells[1:], unwanted(scan)) {
				r.Fatalf("%v lets through %+v", scan.Filter, cells)
			}
		}
	})
}
