package chaos_test

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/tests/fixture"
)

// fault is one way to break things. inject returns only when it has seen the fault take effect,
// and may leave processes dead. stalled is the gateway that has a scan standing still.
type fault struct {
	name   string
	inject func(w *world, stalled *gateway)
}

var faults = []fault{
	{"region split", (*world).split},
	{"regions merged", (*world).merge},
	{"region moved", (*world).move},
	{"hbase:meta moved", (*world).moveMeta},
	{"region server killed", func(w *world, _ *gateway) { w.killServer(w.otherServer(w.metaServer())) }},
	{"region server paused past its session", func(w *world, _ *gateway) { w.pauseServer(w.otherServer(w.metaServer())) }},
	{"holder of hbase:meta killed", func(w *world, _ *gateway) { w.killServer(w.metaServer()) }},
	{"holder of hbase:meta paused past its session", func(w *world, _ *gateway) { w.pauseServer(w.metaServer()) }},
	{"master killed", (*world).killMaster},
	{"master paused", (*world).pauseMaster},
	{"ZooKeeper killed", (*world).killZooKeeper},
	{"ZooKeeper paused", (*world).pauseZooKeeper},
	{"gateway killed", (*world).killGateway},
	{"gateway paused", (*world).pauseGateway},
	{"scanner's lease ran out", (*world).outlastLease},
	{"connections cut in mid-response", (*world).cutConnections},
}

// ask puts one question to the cluster through new connections, and waits a second for the answer.
func ask[T any](w *world, question func(*cluster.Store, context.Context) (T, error)) (T, error) {
	store := cluster.New(cluster.Config{ZooKeeper: []string{w.cluster.ZooKeeper}})
	defer store.Close()
	ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
	defer cancel()
	return question(store, ctx)
}

// regions returns the table's regions, once all of them are open.
func (w *world) regions() (regions []hbasesource.Region) {
	w.await("all regions are open", func() bool {
		open, err := ask(w, func(store *cluster.Store, ctx context.Context) (_ map[string]hbasesource.Incarnation, err error) {
			if regions, err = store.Regions(ctx, w.table.Name); len(regions) == 0 {
				return nil, err
			}
			return store.Incarnations(ctx, w.table.Name, regions)
		})
		return err == nil && len(open) > 0 && !slices.ContainsFunc(regions, func(r hbasesource.Region) bool {
			return r.Server == "" || open[r.Name].Server != r.Server
		})
	})
	return regions
}

// Region servers go by their ports.
func (w *world) regionsOn(server int) []hbasesource.Region {
	return slices.DeleteFunc(w.regions(), func(r hbasesource.Region) bool { return fixture.Port(r.Server) != server })
}

func (w *world) metaServer() (server int) {
	w.await("hbase:meta has a server", func() bool {
		address, err := ask(w, (*cluster.Store).MetaServer)
		server = fixture.Port(address)
		return err == nil
	})
	return server
}

func (w *world) otherServer(server int) int {
	for port := range w.cluster.RegionServers {
		if port != server {
			return port
		}
	}
	panic("the cluster has one region server")
}

// spreadRegions sees to it that any server's loss matters.
func (w *world) spreadRegions() {
	for server := range w.cluster.RegionServers {
		w.await("each server has a region", func() bool {
			if len(w.regionsOn(server)) > 0 {
				return true
			}
			_ = w.table.MoveAway(w.anyRegion()) // the master may not know of the server yet
			return false
		})
	}
}

func (w *world) anyRegion() hbasesource.Region {
	regions := w.regions()
	return regions[w.random.IntN(len(regions))]
}

func (w *world) startsRegion(key string) bool {
	return slices.ContainsFunc(w.regions(), func(r hbasesource.Region) bool { return string(r.Keys.Start) == key })
}

// HBase refuses to split or merge a region that still has its parents' files, so these two try several.
func (w *world) split(*gateway) {
	w.await("a region has split", func() bool {
		key := fmt.Sprintf("%d-%02x", w.random.IntN(chains), w.random.IntN(256))
		return !w.startsRegion(key) && w.table.TrySplit(key) == nil && w.startsRegion(key)
	})
}

func (w *world) merge(*gateway) {
	w.await("two regions have merged", func() bool {
		key := string(w.anyRegion().Keys.Start)
		return key != "" && w.table.TryMerge(key) == nil && !w.startsRegion(key)
	})
}

func (w *world) move(*gateway) {
	region := w.anyRegion()
	w.await("a region has moved", func() bool {
		_ = w.table.MoveAway(region)
		return slices.ContainsFunc(w.regions(), func(r hbasesource.Region) bool { return r.Name == region.Name && r.Server != region.Server })
	})
}

func (w *world) moveMeta(*gateway) {
	before := w.metaServer()
	w.await("hbase:meta has moved", func() bool {
		_ = w.table.MoveMetaAway()
		return w.metaServer() != before
	})
}

func (w *world) awaitTakeover(server int) {
	w.await("the other server has taken over", func() bool { return w.metaServer() != server && len(w.regionsOn(server)) == 0 })
}

func (w *world) killServer(server int) {
	w.cluster.RegionServers[server].Kill()
	w.awaitTakeover(server)
}

// pauseServer wakes the server only when the clients have got on without it, as they must when a
// machine is lost. For a moment it then answers from regions that are no longer its own.
func (w *world) pauseServer(server int) {
	process := w.cluster.RegionServers[server]
	process.Pause()
	w.awaitTakeover(server)
	w.awaitProgress()
	process.Resume()
	time.Sleep(time.Second)
	process.Kill() // it aborts by itself, but takes its time
}

func (w *world) awaitSilentMaster() {
	w.await("the master does not answer", func() bool {
		_, err := ask(w, (*cluster.Store).Coprocessors)
		return err != nil
	})
}

func (w *world) killMaster(*gateway) {
	w.cluster.Master.Kill()
	w.awaitSilentMaster()
	w.awaitProgress()
}

func (w *world) pauseMaster(*gateway) {
	w.cluster.Master.Pause()
	defer w.cluster.Master.Resume()
	w.awaitSilentMaster()
}

// loseZooKeeper also cuts the gateways' connections, since only then do they need ZooKeeper.
func (w *world) loseZooKeeper() {
	for _, r := range w.relays {
		r.cuts.Store(4)
	}
	w.await("ZooKeeper does not answer", func() bool {
		_, err := ask(w, (*cluster.Store).MetaServer)
		return err != nil
	})
}

// A dead ZooKeeper ends no session, so HBase carries on, and the clients must too.
func (w *world) killZooKeeper(*gateway) {
	w.cluster.Quorum.Kill()
	w.loseZooKeeper()
	w.awaitProgress()
}

func (w *world) pauseZooKeeper(*gateway) {
	w.cluster.Quorum.Pause()
	defer w.cluster.Quorum.Resume()
	w.loseZooKeeper()
}

func (w *world) killGateway(g *gateway) {
	g.kill()
	w.await("the gateway does not answer", g.silent)
	w.awaitProgress()
}

func (w *world) pauseGateway(g *gateway) {
	g.Pause()
	defer g.Resume()
	w.await("the gateway does not answer", g.silent)
	time.Sleep(lease)
}

var leaseExpired = regexp.MustCompile(`Scanner (lease )?\S+ (lease )?expired`)

func (w *world) outlastLease(*gateway) {
	expired := func() int {
		var logs [][]byte
		for _, server := range w.cluster.RegionServers {
			logs = append(logs, server.Log())
		}
		return len(leaseExpired.FindAll(bytes.Join(logs, nil), -1))
	}
	before := expired()
	time.Sleep(lease)
	w.await("a lease has run out", func() bool { return expired() > before })
}

func (w *world) cutConnections(*gateway) {
	for range 8 {
		for _, r := range w.relays {
			r.cuts.Store(1)
		}
		w.await("the connections have been cut", func() bool {
			return !slices.ContainsFunc(w.relays, func(r *relay) bool { return r.cuts.Load() > 0 })
		})
	}
}
