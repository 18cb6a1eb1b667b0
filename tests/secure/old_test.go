package secure

import (
	"errors"
	"os"
	"testing"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/hbasesource/site"
	"github.com/hsqld/hsqld/tests/fixture"
)

func TestServerWithoutConditionalWrites(t *testing.T) {
	if os.Getenv("HSQLD_TEST_LONG") != "1" {
		t.Skip("this test fetches and starts HBase 2.3; set HSQLD_TEST_LONG=1")
	}
	s, o := new(secured), small()
	o.Version = "2.3.7"
	s.start(t, o.With(map[string]string{"hbase.regionserver.hostname": "localhost"}))
	flags := site.Flags{ZooKeeper: []string{s.hbase.ZooKeeper}}
	client, table := s.client(t, flags, nil), hbasesource.TableName{Namespace: "default", Name: "t"}
	must(t, client.CreateTable(t.Context(), table, fixture.Families("f"), nil))
	set := func(value string, condition *hbasesource.Condition) error {
		_, err := client.Mutate(t.Context(), table, []hbasesource.Mutation{
			{Key: []byte("k"), If: condition, Puts: []hbasesource.Put{{Column: fixture.Column("f:a"), Value: []byte(value)}}},
		})
		return err
	}
	must(t, set("first", nil))
	if err := set("second", &hbasesource.Condition{Column: fixture.Column("f:a")}); !errors.Is(err, cluster.ErrTooOld) {
		t.Errorf("got %v, want a refusal", err)
	}
	s.serve(t, client).Expect("SELECT * FROM t", "k|first")
	s.healthy(t, flags, "older than HBase 2.4")
}
