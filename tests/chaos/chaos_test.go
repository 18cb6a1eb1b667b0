// Package chaos_test breaks a cluster of separate processes, and the gateways on it, in every way it
// knows, while clients write and read a linked list through SQL. A query must give the right rows.
// The only errors allowed are a write that HBase did not confirm, and the loss of a killed gateway.
package chaos_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/olekukonko/tablewriter"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/localhbase"
)

const (
	lease    = 3 * time.Second
	patience = time.Minute // for anything that must come about
)

// world is the cluster, the gateways and the clients of one run.
type world struct {
	t        *testing.T
	random   *rand.Rand // of the faults
	cluster  *localhbase.Distributed
	relays   []*relay
	gateways []*gateway
	table    *fixture.Table
	clients  *clients
}

func TestChaos(t *testing.T) {
	if os.Getenv("HSQLD_CHAOS_DURATION") == "" {
		t.Skip("this test needs the machine to itself: `make chaos` runs it, and so does `make test` at its end")
	}
	duration, err := time.ParseDuration(os.Getenv("HSQLD_CHAOS_DURATION"))
	if err != nil {
		t.Fatalf("DURATION must be like 2m or 1h: %v", err)
	}
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("HSQLD_CHAOS_SEED"), "1"), 10, 64)
	if err != nil {
		t.Fatalf("SEED must be a whole number: %v", err)
	}
	chosen := slices.DeleteFunc(slices.Clone(faults), func(f fault) bool {
		match, _ := regexp.MatchString(os.Getenv("HSQLD_CHAOS_FAULTS"), f.name)
		return !match
	})
	if len(chosen) == 0 {
		t.Fatal("FAULTS must be a regular expression that matches a fault's name, such as killed|split")
	}
	w := newWorld(t, seed)
	score := scores{}
	defer func() { w.report(seed, score) }()

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	w.clients.start(ctx, &running)

	// Every fault comes once before any comes twice, and at least once however short the run.
	var deck []fault
	for start := time.Now(); !t.Failed() && (time.Since(start) < duration || len(score) < len(chosen)); deck = deck[1:] {
		if len(deck) == 0 {
			deck = slices.Clone(chosen)
			w.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		}
		w.endure(deck[0], score)
	}
	stop()
	running.Wait()
	w.clients.checkAtRest(w.table)
}

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	w.cluster = fixture.Distributed(t, localhbase.Options{Site: map[string]string{
		"hbase.regionserver.ipc.address":      behindRelay,
		"hbase.client.scanner.timeout.period": fmt.Sprint(lease.Milliseconds()),
		"hbase.server.thread.wakefrequency":   "250",
	}})
	for port := range w.cluster.RegionServers {
		w.relays = append(w.relays, startRelay(t, port))
	}
	binary := buildGateway(t)
	w.must(w.cluster.Heal(t.Context()))
	for i := range 2 {
		w.gateways = append(w.gateways, startGateway(t, fmt.Sprint("gateway-", i), binary, w.cluster.ZooKeeper))
	}
	t.Cleanup(w.keepLogs)
	w.table = fixture.HBaseAt(t, w.cluster.ZooKeeper).Table(t, hbasesource.TableName{Namespace: hbasesource.DefaultNamespace, Name: "list"})
	w.clients = newClients(t, seed, w.gateways)
	return w
}

// endure injects a fault under a scan whose client has stopped reading, besides the usual load.
// It has been survived once that scan has ended and every client has had a right answer again.
func (w *world) endure(f fault, score scores) {
	start := time.Now()
	w.spreadRegions()
	stalled := w.gateways[w.random.IntN(len(w.gateways))]
	resume, scanned := w.clients.stallScan(stalled)
	defer func() { resume(); <-scanned }()
	f.inject(w, stalled)
	score[f.name] = tally{score[f.name].injected + 1, score[f.name].survived}
	resume()
	w.must(w.cluster.Heal(w.t.Context()))
	for _, g := range w.gateways {
		g.revive(w.t)
	}
	<-scanned
	w.awaitProgress()
	if !w.t.Failed() {
		score[f.name] = tally{score[f.name].injected, score[f.name].survived + 1}
	}
	w.t.Logf("%-45s %4.1f s", f.name, time.Since(start).Seconds())
}

func (w *world) awaitProgress() {
	w.t.Helper()
	w.await("every client has had another answer", w.clients.progress())
}

func (w *world) await(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if w.t.Failed() {
			w.t.FailNow()
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("after %v it is still not so that %s", patience, what)
		}
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// keepLogs saves the servers' logs if the run has failed.
func (w *world) keepLogs() {
	if !w.t.Failed() {
		return
	}
	folder, err := os.MkdirTemp("", "hsqld-chaos-logs-")
	w.must(err)
	servers := w.cluster.Processes()
	for _, g := range w.gateways {
		servers = append(servers, g.Restartable)
	}
	for _, server := range servers {
		w.must(os.WriteFile(filepath.Join(folder, server.Name+".log"), server.Log(), 0o644))
	}
	w.t.Logf("the servers' logs are in %s", folder)
}

type tally struct{ injected, survived int }

// scores is by the name of a fault.
type scores map[string]tally

func (w *world) report(seed uint64, score scores) {
	table := tablewriter.NewWriter(os.Stdout)
	table.Header("Fault", "Injected", "Survived")
	var total tally
	for _, f := range faults {
		one := score[f.name]
		total = tally{total.injected + one.injected, total.survived + one.survived}
		w.must(table.Append(f.name, one.injected, one.survived))
	}
	table.Footer("all", total.injected, total.survived)
	w.must(table.Render())
	fmt.Printf("Seed %d.\n%s", seed, w.clients.summary())
}
