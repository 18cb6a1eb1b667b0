package sample

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/memory"
	"github.com/hsqld/hsqld/hbasesource/span"
)

func TestLoadWritesEveryRowOnlyToANewTable(t *testing.T) {
	traffic := Traffic{
		Rows: rowsPerBatch + 1, Hosts: []string{"a", "b"}, Pages: []string{"/"}, Visitors: 9, Interval: time.Second,
	}
	table := Table{Name: "t", Families: []string{details}, Splits: [][]byte{[]byte("b")}, Rows: traffic.AsRows(textRow)}
	client := hbasesource.NewClient(memory.New(), hbasesource.Options{})
	defer client.Close()
	if err := table.Load(t.Context(), client); err != nil {
		t.Fatal(err)
	}
	if err := table.Load(t.Context(), client); !errors.Is(err, hbasesource.ErrTableExists) {
		t.Errorf("loading again: got %v, want %v", err, hbasesource.ErrTableExists)
	}

	var got []Row
	name := hbasesource.TableName{Namespace: hbasesource.DefaultNamespace, Name: table.Name}
	scan := hbasesource.Scan{Table: name, Keys: span.All(), AllCells: true}
	err := client.ReadAll(t.Context(), scan, nil, func(block hbasesource.Block) error {
		for stored := range block.Rows() {
			row := Row{Key: slices.Clone(stored.Key())}
			for c := range stored.Cells() {
				row.Cells = append(row.Cells, Cell{string(c.Family()), string(c.Qualifier()), slices.Clone(c.Value())})
			}
			got = append(got, row)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if want := slices.Collect(table.Rows); !reflect.DeepEqual(got, want) {
		t.Errorf("the %d rows read differ from the %d written", len(got), len(want))
	}
}
