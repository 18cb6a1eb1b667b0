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

// Stretches of rows make a scan take whole rows, lift its filter, meet a huge row, and go back.
func TestChangesOfWayLoseAndRepeatNoCell(t *testing.T) {
	t.Parallel()
	site := fixture.HBase(t)
	table := site.Create(t, "ways", []string{"f", "g", "h"}, []string{"r3000"})
	var cells []fixture.Cell
	var want []string
	for i := range 6000 {
		key, value, other := fmt.Sprintf("r%04d", i), "no", "x"
		if i%[]int{9, 1, 9, 30, 3, 7}[i/500%6] == 0 {
			value, want = "yes", append(want, key+" f:a="+key+" g:a=yes")
		}
		if i%3000 == 2702 || i == 1170 {
			other = strings.Repeat("x", 30_000)
		}
		cells = append(cells, fixture.Cell{Key: key, Column: "f:a", Value: key}, fixture.Cell{Key: key, Column: "g:a", Value: value},
			fixture.Cell{Key: key, Column: "h:other", Value: other})
	}
	table.PutAll(cells)
	client, tested := site.NewClient(t, hb.Options{ResponseBytes: 8000}), fixture.Column("g:a")
	for way := range 8 {
		scan := hb.Scan{
			Table: table.Name, Keys: span.All(), Reverse: way&1 > 0, Cells: []hb.Column{fixture.Column("f:a"), tested},
			Filter: hb.CellIn{Column: tested, Values: points("y", "yes"), Missing: way&2 > 0},
		}
		if way&4 > 0 {
			scan.Keys = span.Of(span.Point([]byte("r1001x"))).Complement()
		}
		tasks, err := client.Tasks(t.Context(), scan)
		must.Succeed(t, err)
		var got []string
		for _, task := range tasks {
			must.Succeed(t, client.Read(t.Context(), task, nil, func(block hb.Block) error {
				got = append(got, passingRows(block)...)
				return nil
			}))
		}
		if scan.Reverse {
			slices.Reverse(got)
		}
		must.Equal(t, got, want)
	}
}

func passingRows(block hb.Block) (rows []string) {
	for row := range block.Rows() {
		text := string(row.Key())
		for cell := range row.Cells() {
			if string(cell.Qualifier()) == "a" {
				text += fmt.Sprintf(" %s:a=%s", cell.Family(), cell.Value())
			}
		}
		if !strings.HasSuffix(text, "=no") {
			rows = append(rows, text)
		}
	}
	return rows
}
