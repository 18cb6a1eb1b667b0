package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"slices"
	"testing"

	"github.com/tsuna/gohbase/pb"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/localhbase"
)

func TestReplicasOfMetaArePassedOver(t *testing.T) {
	location := func(replica int32, host string) []byte {
		region := &pb.RegionInfo{RegionId: new(uint64(1)), ReplicaId: &replica, TableName: &pb.TableName{Namespace: []byte("hbase"), Qualifier: []byte("meta")}}
		return nested(1, nested(1, pb.MustMarshal(region)), nested(2, pb.MustMarshal(&pb.ServerName{HostName: &host})))
	}
	if got := primaryMeta(slices.Concat(location(1, "replica"), location(0, "primary"))); got.GetHostName() != "primary" {
		t.Errorf("got %v", got)
	}
	if got := primaryMeta(location(1, "replica")); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestOneLiveRegistryIsEnough(t *testing.T) {
	store := New(Config{ZooKeeper: []string{localhbase.ZooKeeper(t)}})
	defer store.Close()
	master, err := store.Master(t.Context())
	if err == nil {
		err = listTables(t, Config{Bootstrap: []string{silentServer(t).Addr().String(), master}})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestNamespacesOutliveTheMaster(t *testing.T) {
	store := New(Config{ZooKeeper: []string{localhbase.ZooKeeper(t)}})
	client := hbasesource.NewClient(store, hbasesource.Options{})
	defer client.Close()
	vacant := "vacant_" + rand.Text()
	if err := client.CreateNamespace(t.Context(), vacant); err != nil {
		t.Fatal(err)
	}
	store.located.Store(masterZnode, silentServer(t).Addr().String())
	names, err := client.Namespaces(t.Context())
	if err = errors.Join(err, client.DropNamespace(t.Context(), vacant)); err != nil || !slices.Contains(names, vacant) || !slices.Contains(names, "default") {
		t.Errorf("got %q, %v", names, err)
	}
}

func TestAServersNameDoesNotResolve(t *testing.T) {
	dial := func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.DNSError{Err: "no such host"}
	}
	wantFinal(t, listTables(t, Config{ZooKeeper: []string{localhbase.ZooKeeper(t)}, Dial: dial}), "does not resolve", "/etc/hosts")
}
