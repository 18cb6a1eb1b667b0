package hbasesource_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/tests/fixture"
)

func TestLargeRegionIsCutIntoEvenPieces(t *testing.T) {
	const rows = 60_000
	for name, key := range map[string]func(int) string{
		"digits": func(i int) string { return fmt.Sprintf("row%07d", 17*i) },
		"binary": func(i int) string { return string(binary.BigEndian.AppendUint64(nil, uint64(i)*1_000_003)) },
	} {
		t.Run(name, func(t *testing.T) {
			site := fixture.Memory(t)
			table, cells := site.Create(t, "t", []string{"f"}, nil), make([]fixture.Cell, rows)
			for i := range cells {
				cells[i] = fixture.Cell{Key: key(i), Column: "f:v", Value: strings.Repeat("v", 150)}
			}
			table.PutAll(cells)
			client := site.NewClient(t, hbasesource.Options{ScansPerQuery: 2})
			tasks, err := client.Tasks(t.Context(), hbasesource.Scan{Table: table.Name, Keys: span.All()})
			if err == nil {
				tasks, err = client.Subdivide(t.Context(), tasks, nil, func(hbasesource.Task) bool { return false })
			}
			var keys []string
			for _, task := range tasks {
				before := len(keys)
				err = errors.Join(err, client.Read(t.Context(), task, nil, func(block hbasesource.Block) error {
					for row := range block.Rows() {
						keys = append(keys, string(row.Key()))
					}
					return nil
				}))
				if size := len(keys) - before; size > rows/2 {
					t.Errorf("piece %d of %d holds %d of %d rows", task.Index, len(tasks), size, rows)
				}
			}
			if err != nil || !slices.EqualFunc(keys, cells, func(key string, cell fixture.Cell) bool { return key == cell.Key }) {
				t.Errorf("the pieces gave %d rows of %d: %v", len(keys), rows, err)
			}
		})
	}
}
