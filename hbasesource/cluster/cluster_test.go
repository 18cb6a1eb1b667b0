package cluster

import (
	"errors"
	"net"
	"strconv"
	"strings"
	"testing"

	"github.com/tsuna/gohbase/pb"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/tests/localhbase"
	"github.com/hsqld/hsqld/tests/must"
)

func TestMain(m *testing.M) { must.LeaveNoGoroutine(m) }

// silentServer accepts connections and never answers.
func silentServer(t *testing.T) net.Listener {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	return listener
}

func listTables(t *testing.T, config Config) error {
	client := hbasesource.NewClient(New(config), hbasesource.Options{})
	defer client.Close()
	_, err := client.Tables(t.Context())
	return err
}

func wantFinal(t *testing.T, err error, words ...string) {
	t.Helper()
	if !errors.Is(err, hbasesource.ErrUnreachable) || errors.Is(err, hbasesource.ErrTransient) {
		t.Fatalf("got %v, want an ErrUnreachable that is not tried again", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func TestZooKeeperUnreachable(t *testing.T) {
	t.Parallel()
	silent, closed := silentServer(t), silentServer(t)
	closed.Close()
	quorum := []string{silent.Addr().String(), closed.Addr().String()}
	wantFinal(t, listTables(t, Config{ZooKeeper: quorum}), quorum[0], quorum[1], "--zookeeper")
	wantFinal(t, listTables(t, Config{}), "--zookeeper")
}

func TestOneLiveZooKeeperIsEnough(t *testing.T) {
	quorum := []string{silentServer(t).Addr().String(), localhbase.ZooKeeper(t)}
	if err := listTables(t, Config{ZooKeeper: quorum}); err != nil {
		t.Fatal(err)
	}
	wantFinal(t, listTables(t, Config{ZooKeeper: quorum, ZnodeParent: "/elsewhere"}), "no HBase under /elsewhere")
}

func TestAFullResponseAnswersOnlyTheFirstGets(t *testing.T) {
	respond := func(exceptions ...string) *pb.MultiResponse {
		batch := new(pb.RegionActionResult)
		for i, class := range exceptions {
			one := &pb.ResultOrException{Index: new(uint32(i))}
			if class != "" {
				one.Exception = &pb.NameBytesPair{Name: new("org.apache.hadoop.hbase." + class)}
			}
			batch.ResultOrException = append(batch.ResultOrException, one)
		}
		return &pb.MultiResponse{RegionActionResult: []*pb.RegionActionResult{batch}}
	}
	if answered, err := countAnswers("", respond("", "", resultTooLarge, resultTooLarge)); answered != 2 || err != nil {
		t.Errorf("got %d, %v; want 2", answered, err)
	}
	for _, exceptions := range [][]string{{}, {resultTooLarge}, {"", resultTooLarge, ""}, {"", "NotServingRegionException"}} {
		if answered, err := countAnswers("", respond(exceptions...)); err == nil {
			t.Errorf("%q passed for %d answers", exceptions, answered)
		}
	}
}

func TestLargeFiltersWiden(t *testing.T) {
	in := func(values int) hbasesource.Filter {
		var spans []span.Span
		for i := range values {
			spans = append(spans, span.Point([]byte(strconv.Itoa(i))))
		}
		return hbasesource.CellIn{Column: hbasesource.Column{Family: "f"}, Values: span.Of(spans...)}
	}
	var many []hbasesource.Filter
	for range 100 {
		many = append(many, in(1))
	}
	for _, c := range []struct {
		filter hbasesource.Filter
		tests  int
	}{
		{in(maxSpans), 1}, {in(5000), 1}, {hbasesource.AllOf{in(3), in(22)}, 2},
		{hbasesource.AnyOf(many), 0}, {hbasesource.AllOf(many), maxValueTests},
	} {
		if got := valueCondition(c.filter).tests; got != c.tests {
			t.Errorf("%.80v takes %d tests, want %d", c.filter, got, c.tests)
		}
	}
}
