package accounts

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// storedTable is an HBase table in a fixture. A cell is a key, a column and a value, with Go's escapes.
type storedTable struct {
	Namespace, Name string
	Families        []string
	Attributes      map[string]string `json:",omitempty"`
	Cells           []string
}

func restore(t *testing.T, site *fixture.Site, path string) {
	var tables []storedTable
	content, err := os.ReadFile(path)
	if err := errors.Join(err, json.Unmarshal(content, &tables)); err != nil {
		t.Fatal(err)
	}
	for _, stored := range tables {
		descriptor := fixture.Families(stored.Families...)
		descriptor.Attributes = stored.Attributes
		name := hbasesource.TableName{Namespace: stored.Namespace, Name: stored.Name}
		if err := site.Client().CreateNamespace(t.Context(), name.Namespace); err != nil && !errors.Is(err, hbasesource.ErrNamespaceExists) {
			t.Fatal(err)
		}
		if err := site.Client().CreateTable(t.Context(), name, descriptor, nil); err != nil {
			t.Fatal(err)
		}
		for _, line := range stored.Cells {
			var cell fixture.Cell
			if _, err := fmt.Sscanf(line, "%q %q %q", &cell.Key, &cell.Column, &cell.Value); err != nil {
				t.Fatal(line, err)
			}
			site.Table(t, name).PutAll([]fixture.Cell{cell})
		}
	}
}

// Clusters hold what testdata/format1.json does, so it must never be written again: a new format gets a new file.
func TestTheFirstFormatStillOpens(t *testing.T) {
	site := fixture.Memory(t)
	restore(t, site, "testdata/format1.json")
	root := gateway.StartWith(t, site, "shop", site.Client(), engine.Options{})
	root.Expect("SHOW FULL TABLES", "daily|BASE TABLE", "hits|BASE TABLE", "mine|VIEW", "orders|BASE TABLE", "totals|VIEW")
	root.Expect("SELECT * FROM orders ORDER BY customer",
		"Zoë|-7|12.50|0.25|1|2024-02-29|2024-02-29 01:02:03.456789|-01:02:03.5|paid|{\"a\": [1]}|\x00\xff|old|gift",
		"ann|1|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|old|NULL",
		"bob|2|3.00|NULL|NULL|NULL|NULL|NULL|NULL|NULL|NULL|new|NULL")
	root.Expect("SELECT * FROM daily", "42|2024-01-31|7")
	root.Expect("SELECT id FROM orders WHERE customer = 'Zoë' AND id < 0", "-7")

	ann := root.Connect(t, "ann", password)
	ann.Expect("SELECT * FROM totals", "15.50")
	ann.Expect("SHOW GRANTS", "GRANT USAGE ON *.* TO `ann`@`localhost`", "GRANT SELECT ON `shop`.`mine` TO `ann`@`localhost`",
		"GRANT SELECT ON `shop`.`totals` TO `ann`@`localhost` WITH GRANT OPTION")
	ann.Fails("SELECT * FROM mine", "1142")
	bob, err := sql.Open("mysql", "bob:"+password+"@tcp("+root.Address+")/shop?tls=skip-verify")
	if err := errors.Join(err, bob.Ping(), bob.Close()); err != nil {
		t.Errorf("the slow hash no longer opens: %v", err)
	}

	root.Fails("INSERT INTO orders (customer, id) VALUES ('ann', 1)", "1062")
	root.Exec("ALTER TABLE orders ADD gone INT")
	root.Expect("SELECT COUNT(gone) FROM orders", "0")
	root.Exec("TRUNCATE orders") // which only its owner may
}
