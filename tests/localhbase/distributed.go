package localhbase

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// SessionTimeout is how long a server of a Distributed cluster may be silent before it is given up.
const SessionTimeout = 5 * time.Second

// Distributed is a cluster of separate processes: ZooKeeper, a master and two region servers.
type Distributed struct {
	Cluster
	Quorum, Master *Restartable
	RegionServers  map[int]*Restartable // by port
	Scratch        string               // a folder that ends with the cluster

	janitor *process // removes Scratch
}

// NewDistributed prepares a cluster, which Heal starts. The caller must Stop it.
// Of the options, it takes Version, Heap (of each server), JVMFlags and Site.
func NewDistributed(ctx context.Context, o Options) (*Distributed, error) {
	if err := CheckTools(); err != nil {
		return nil, err
	}
	jars, err := fetch(ctx, cmp.Or(o.Version, Version()), ForTests().Phoenix) // the jars that the other tests need
	if err != nil {
		return nil, err
	}
	ports, err := freePorts(4)
	if err != nil {
		return nil, err
	}
	d := &Distributed{RegionServers: map[int]*Restartable{}}
	if d.Scratch, err = os.MkdirTemp("", "hsqld-cluster-"); err != nil {
		return nil, err
	}
	if d.janitor, err = launchProcess("janitor", d.Scratch, []string{"sleep", "2147483647"}); err != nil {
		os.RemoveAll(d.Scratch)
		return nil, err
	}
	o.ZooKeeperPort, o.Site = ports[0], distributedSite(ports[1], o.Site)
	conf, err := writeConf(o, d.Scratch)
	if err = errors.Join(err, d.writeExtraConf(conf, o.ZooKeeperPort)); err != nil {
		d.Stop()
		return nil, err
	}
	d.ZooKeeper, d.ClassPath = Loopback(o.ZooKeeperPort), conf+string(os.PathListSeparator)+filepath.Join(jars, "*")
	d.Quorum = d.jvm(o, "zookeeper", "binding to port", "org.apache.zookeeper.server.ZooKeeperServerMain", filepath.Join(conf, "zoo.cfg"))
	d.Master = d.jvm(o, "master", readyLine, "org.apache.hadoop.hbase.master.HMaster", "start")
	for _, port := range ports[2:] {
		d.RegionServers[port] = d.jvm(o, fmt.Sprint("regionserver-", port), "Serving as",
			"org.apache.hadoop.hbase.regionserver.HRegionServer", fmt.Sprint("-Dhbase.regionserver.port=", port), "start")
	}
	return d, nil
}

func freePorts(n int) (ports []int, _ error) {
	for len(ports) < n {
		port, err := FreePort(0)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	return ports, nil
}

func distributedSite(masterPort int, further map[string]string) map[string]string {
	site := ForTests().Site
	maps.Copy(site, map[string]string{
		"hbase.cluster.distributed": "true",
		"hbase.master.port":         strconv.Itoa(masterPort),
		"zookeeper.session.timeout": strconv.Itoa(int(SessionTimeout.Milliseconds())),
		"hbase.balancer.period":     "86400000",

		"hbase.master.wait.on.regionservers.mintostart": "1",
		"hbase.master.wait.on.regionservers.maxtostart": "2",
		"hbase.master.wait.on.regionservers.timeout":    "500",
		"hbase.master.wait.on.regionservers.interval":   "100",
		"hbase.regionserver.msginterval":                "500",
		"hbase.client.pause":                            "20",
		"hbase.client.retries.number":                   "40",

		// Else a master that is caught in a call to a paused server recovers nothing for a minute.
		"hbase.rpc.timeout":                        "10000",
		"hbase.client.meta.scanner.timeout.period": "10000",

		// A region can be split or merged again only once these have tidied up after the last time.
		"hbase.hfile.compaction.discharger.interval": "500",
		"hbase.catalogjanitor.interval":              "1000",
	})
	maps.Copy(site, further)
	return site
}

func (d *Distributed) writeExtraConf(conf string, port int) error {
	zoo := fmt.Sprintf("tickTime=500\ndataDir=%s\nclientPort=%d\nclientPortAddress=127.0.0.1\n"+
		"admin.enableServer=false\nforceSync=no\nmaxClientCnxns=0\n", filepath.Join(d.Scratch, "zookeeper"), port)
	logging := log4j
	for _, class := range []string{
		"zookeeper.server.NIOServerCnxnFactory", "hadoop.hbase.regionserver.HRegionServer", "hadoop.hbase.regionserver.RSRpcServices",
	} {
		logging += "log4j.logger.org.apache." + class + "=INFO\n"
	}
	return errors.Join(
		os.WriteFile(filepath.Join(conf, "zoo.cfg"), []byte(zoo), 0o644),
		os.WriteFile(filepath.Join(conf, "log4j.properties"), []byte(logging), 0o644))
}

func (d *Distributed) jvm(o Options, name, ready string, main ...string) *Restartable {
	return &Restartable{
		Name: name, ReadyLine: ready,
		Command: slices.Concat(
			[]string{"java", "-Xmx" + cmp.Or(o.Heap, "600m"), "-Djava.io.tmpdir=" + d.Scratch, "-XX:-UsePerfData"},
			ForTests().JVMFlags, javaFlags(), o.JVMFlags, []string{"-cp", d.ClassPath}, main),
	}
}

// Processes lists the cluster's processes, ZooKeeper first.
func (d *Distributed) Processes() []*Restartable {
	all := []*Restartable{d.Quorum, d.Master}
	for _, port := range slices.Sorted(maps.Keys(d.RegionServers)) {
		all = append(all, d.RegionServers[port])
	}
	return all
}

// Heal starts the processes that are not running, and waits until all serve.
func (d *Distributed) Heal(ctx context.Context) error { return Revive(ctx, d.Processes()...) }

// Stop ends the cluster and removes its data.
func (d *Distributed) Stop() {
	for _, p := range d.Processes() {
		if p != nil {
			p.Kill()
		}
	}
	d.janitor.Stop()
}
