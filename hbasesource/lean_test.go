package hbasesource_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	hb "github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/must"
)

func TestLongScanKeepsRowsThatLackTheWantedCells(t *testing.T) {
	onBoth(t, func(t *testing.T, site *fixture.Site) {
		// Each region begins with full rows, and has one oddity further on.
		table := site.Create(t, "lean", []string{"f", "g"}, []string{"r0300", "r0600", "r0900", "r1200", "r1500"})
		keys := fill(table, 1800)
		table.Delete("r0200", "f:b")
		table.Delete("r0599", "f:b")
		table.Put("r0800", "g:other", "x")
		table.Delete("r0800", "f:a", "f:b")
		table.Delete("r1100", "f:a", "f:b")
		keys = slices.Delete(keys, 1100, 1101)
		table.Put("r1400", "f:b", strings.Repeat("x", 100_000))
		table.Delete("r1401", "f:b")
		for i := 1700; i < 1760; i++ {
			table.Delete(fmt.Sprintf("r%04d", i), "f:b")
		}
		b, c := fixture.Column("f:b"), fixture.Column("f:c")
		for _, prepare := range []func(){func() {}, table.Flush} {
			prepare()
			for _, size := range []int{20_000, 100_000} {
				client := site.NewClient(t, hb.Options{ResponseBytes: size})
				for _, cells := range [][]hb.Column{nil, {b}, {b, c}, {b, c, fixture.Column("f:d")}, {b, c, fixture.Column("g:d")}} {
					for _, families := range [][]string{nil, {"f", "g"}} {
						must.Equal(t, readKeys(t, client, hb.Scan{Table: table.Name, Keys: span.All(), Families: families, Cells: cells, Breadth: size / 2000}), keys)
					}
				}
			}
		}
	})
}

func TestLongScanOfFullRowsFetchesOnlyTheWantedCell(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "leaner", oneFamily, nil)
	fill(table, 1000)
	scan := hb.Scan{Table: table.Name, Keys: span.All(), Cells: []hb.Column{fixture.Column("f:b")}}
	cells := 0
	must.Succeed(t, site.NewClient(t, hb.Options{ResponseBytes: 20_000}).ReadAll(t.Context(), scan, nil, func(block hb.Block) error {
		for row := range block.Rows() {
			for range row.Cells() {
				cells++
			}
		}
		return nil
	}))
	if cells < 1000 || cells > 1200 {
		t.Errorf("1000 rows came with %d cells; want a second cell only in those of the first page", cells)
	}
}

func TestWholeRowsAreTakenOnlyWhileTheyHoldLittleElse(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "fit", oneFamily, nil)
	keys := fill(table, 1000)
	for _, key := range keys[500:] {
		table.Put(key, "f:unmapped", strings.Repeat("x", 1000))
	}
	table.Put(keys[0], "f:unmapped", "small")
	client := site.NewClient(t, hb.Options{ResponseBytes: 20_000})
	scan := hb.Scan{Table: table.Name, Cells: []hb.Column{fixture.Column("f:a"), fixture.Column("f:b")}, Fit: new(hb.Fit)}
	unmappedIn := func(wanted span.Set, rows []string) (unmapped int) {
		scan.Keys = wanted
		var got []string
		must.Succeed(t, client.ReadAll(t.Context(), scan, nil, func(block hb.Block) error {
			for _, cell := range fixture.CellsOf(block) {
				if cell.Column == "f:unmapped" {
					unmapped++
				}
			}
			return appendKeys(&got)(block)
		}))
		must.Equal(t, got, rows)
		return unmapped
	}
	first := span.Of(span.Point([]byte(keys[0])))
	must.Equal(t, unmappedIn(span.Of(span.Point([]byte(keys[0])), span.Point([]byte(keys[1]))), keys[:2]), 0)
	must.Equal(t, unmappedIn(first, keys[:1]), 1)
	must.Equal(t, unmappedIn(span.Below([]byte(keys[500])), keys[:500]), 1)
	must.Equal(t, unmappedIn(first, keys[:1]), 1)
	if n := unmappedIn(span.All(), keys); n < 2 || n > 25 {
		t.Errorf("%d unmapped cells came; want those of one page", n)
	}
	must.Equal(t, unmappedIn(span.All(), keys), 0)
	must.Equal(t, unmappedIn(first, keys[:1]), 0)
}

func TestHugeWholeRowIsReadAgainWithPickedCells(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "unfit", oneFamily, nil)
	keys := fill(table, 10)
	table.Put(keys[9], "f:unmapped", strings.Repeat("x", 100_000))
	client := site.NewClient(t, hb.Options{ResponseBytes: 20_000})
	scan := hb.Scan{Table: table.Name, Keys: span.Below([]byte(keys[9])), Cells: []hb.Column{fixture.Column("f:a"), fixture.Column("f:b")}, Fit: new(hb.Fit)}
	must.Equal(t, readKeys(t, client, scan), keys[:9])
	scan.Keys = span.Of(span.Point([]byte(keys[9])))
	var cells []string
	must.Succeed(t, client.ReadAll(t.Context(), scan, nil, func(block hb.Block) error {
		for _, cell := range fixture.CellsOf(block) {
			cells = append(cells, cell.Column)
		}
		return nil
	}))
	must.Equal(t, cells, []string{"f:a", "f:b"})
}

func TestFilterIsLiftedWhileItPassesMostRows(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "sieve", oneFamily, nil)
	var cells []fixture.Cell
	var wanted []string
	for i := range 8000 {
		key, value := fmt.Sprintf("r%04d", i), "no"
		if i < 2000 && i%10 > 0 || i%1000 == 1 {
			value, wanted = "yes", append(wanted, key)
		}
		cells = append(cells, fixture.Cell{Key: key, Column: "f:a", Value: value})
	}
	table.PutAll(cells)
	column := fixture.Column("f:a")
	scan := hb.Scan{Table: table.Name, Keys: span.All(), Cells: []hb.Column{column}, Filter: hb.CellIn{Column: column, Values: span.Of(span.Point([]byte("yes")))}}
	var passed, others []string
	must.Succeed(t, site.NewClient(t, hb.Options{ResponseBytes: 10_000}).ReadAll(t.Context(), scan, nil, func(block hb.Block) error {
		for _, cell := range fixture.CellsOf(block) {
			if cell.Value == "yes" {
				passed = append(passed, cell.Key)
			} else {
				others = append(others, cell.Key)
			}
		}
		return nil
	}))
	must.Equal(t, passed, wanted)
	if len(others) == 0 || others[len(others)-1] > "r5000" {
		t.Errorf("%d rejected rows came; want some, and none far beyond the rows that mostly pass", len(others))
	}
}

func TestFewPassingRowsComeWholeWhileTheyAreSmall(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "whole", oneFamily, nil)
	var cells []fixture.Cell
	var wanted []string
	for i := range 6000 {
		key, value, other := fmt.Sprintf("r%04d", i), "no", "x"
		if i%10 == 0 {
			value, wanted = "yes", append(wanted, key)
		}
		if i >= 3000 && i%10 == 0 {
			other = strings.Repeat("x", 2000)
		}
		cells = append(cells, fixture.Cell{Key: key, Column: "f:a", Value: value}, fixture.Cell{Key: key, Column: "f:other", Value: other})
	}
	table.PutAll(cells)
	column := fixture.Column("f:a")
	scan := hb.Scan{Table: table.Name, Keys: span.All(), Cells: []hb.Column{column}, Filter: hb.CellIn{Column: column, Values: points("yes")}}
	var keys []string
	othersBySize := map[int]int{}
	must.Succeed(t, site.NewClient(t, hb.Options{ResponseBytes: 10_000}).ReadAll(t.Context(), scan, nil, func(block hb.Block) error {
		for _, cell := range fixture.CellsOf(block) {
			if cell.Column == "f:other" {
				othersBySize[len(cell.Value)]++
			}
		}
		return appendKeys(&keys)(block)
	}))
	must.Equal(t, keys, wanted)
	if othersBySize[1] < 100 || othersBySize[2000] > 15 {
		t.Errorf("unwanted cells by their size: %v; want most of the small ones, and a page or two of the large", othersBySize)
	}
}

func TestFilterWithLongBoundsLosesNoRow(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "bounds", oneFamily, nil)
	stem := strings.Repeat("\n\xff", 5000)
	for _, ending := range []string{"a", "b", "c"} {
		table.Put(ending, "f:a", stem+ending)
	}
	table.Put("other", "f:a", "z")
	column := fixture.Column("f:a")
	values := span.Of(span.Span{Start: []byte(stem + "a"), Stop: []byte(stem + "b\x00")}, span.Point([]byte(stem+"c")))
	scan := hb.Scan{Table: table.Name, Keys: span.All(), Cells: []hb.Column{column}, Filter: hb.CellIn{Column: column, Values: values}}
	must.Equal(t, readKeys(t, site.Client(), scan), []string{"a", "b", "c"})
}
