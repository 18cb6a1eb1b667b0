package discovery_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/catalog/discovery"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestAGatewayRunsWhatDiscoveryWrites(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	qualifiers := []string{
		"", "name", "Name", "NAME", "\x00\xFF", `\x00\xFF`, "it's", `"q", r`, "a`b", "a.b", "end ", "hbase: cell=f:name",
		"😀", strings.Repeat("q", 2000), "select",
	}
	for i := range 400 {
		qualifiers = append(qualifiers, fmt.Sprint("n", i))
	}
	for i, key := range []string{"text", strings.Repeat("\xFF", 20_000)} {
		table := g.Create(fmt.Sprint("odd-", i), []string{"f"})
		for i, qualifier := range qualifiers {
			table.Put(key, "f:"+qualifier, fmt.Sprintf("%d.50000000000000000000", i))
		}
		name := "`" + table.Name.Name + "`"
		discovered := g.Rows("SELECT * FROM " + name)
		if got := strings.Count(discovered[0], ".50000000000000000000"); got != len(qualifiers) {
			t.Fatalf("%d cells of %d are shown", got, len(qualifiers))
		}
		sample, err := discovery.Draw(t.Context(), g.Site.Client(), table.Name)
		if err != nil {
			t.Fatal(err)
		}
		_, shown, _ := strings.Cut(g.Text("SHOW CREATE TABLE "+name), "|")
		for _, create := range []string{shown, sample.Suggest(table.Name.Name)} {
			g.Exec(create)
			g.Expect("SELECT * FROM "+name, discovered...)
			g.Exec("DROP TABLE " + name)
		}
	}
}
