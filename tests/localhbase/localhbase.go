// Package localhbase runs a real, standalone HBase for tests, the benchmark and trying hsqld out.
//
// It needs a JDK, Maven and a Unix shell. The HBase listens only on loopback, and neither it nor
// its data outlives the process that started it, however that process ends.
package localhbase

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const (
	defaultVersion = "2.6.4-hadoop3"
	defaultHeap    = "2g"
	// The master logs this once hbase:meta is served and tables can be created.
	readyLine = "Master has completed initialization"
)

// Options describes an HBase. The zero value is a stock HBase on free ports.
type Options struct {
	Version       string            // of the Maven artifact org.apache.hbase:hbase-server
	Phoenix       bool              // install Apache Phoenix, which needs HBase 2.6
	ZooKeeperPort int               // 0 takes a free one
	Heap          string            // as for java -Xmx
	JVMFlags      []string          // further flags for java
	Site          map[string]string // further settings for hbase-site.xml
	CoreSite      map[string]string // settings for Hadoop's core-site.xml
}

// With returns o with further settings for hbase-site.xml.
func (o Options) With(settings map[string]string) Options {
	site := map[string]string{}
	maps.Copy(site, o.Site)
	maps.Copy(site, settings)
	o.Site = site
	return o
}

// Version returns the version that Options have by default: the variable HBASE_VERSION, or else the newest tested.
func Version() string { return cmp.Or(os.Getenv("HBASE_VERSION"), defaultVersion) }

// IsCurrent reports whether Version is of the 2.6 line, which has TLS and takes the tests' Phoenix.
func IsCurrent() bool { return strings.HasPrefix(Version(), "2.6.") }

// Cluster is the way to a running HBase.
type Cluster struct {
	ZooKeeper string // HOST:PORT
	ClassPath string // for Java clients: the folder with hbase-site.xml, then the jars
}

// Site returns the path of the cluster's hbase-site.xml.
func (c Cluster) Site() string {
	return filepath.Join(filepath.SplitList(c.ClassPath)[0], "hbase-site.xml")
}

// Java returns a command that runs a single-file Java program. The program finds the cluster
// through HBaseConfiguration.create(), or at the JDBC URL "jdbc:phoenix".
func (c Cluster) Java(ctx context.Context, file string, args ...string) *exec.Cmd {
	flags := slices.Concat(javaFlags(), []string{"-cp", c.ClassPath, file}, args)
	return exec.CommandContext(ctx, "java", flags...)
}

// HBase is a cluster that this process started.
type HBase struct {
	Cluster
	*process
}

// Start fetches HBase if it is not cached, starts it and waits until it serves.
// ctx bounds only the start; the caller must Stop it.
func Start(ctx context.Context, o Options) (*HBase, error) {
	if err := CheckTools(); err != nil {
		return nil, err
	}
	jars, err := fetch(ctx, cmp.Or(o.Version, Version()), o.Phoenix)
	if err != nil {
		return nil, err
	}
	if o.ZooKeeperPort, err = FreePort(o.ZooKeeperPort); err != nil {
		return nil, fmt.Errorf("choose another port for ZooKeeper: %w", err)
	}
	scratch, err := os.MkdirTemp("", "hsqld-hbase-")
	if err != nil {
		return nil, err
	}
	h, err := launch(ctx, o, scratch, jars)
	if err != nil {
		os.RemoveAll(scratch)
		return nil, err
	}
	return h, nil
}

func launch(ctx context.Context, o Options, scratch, jars string) (*HBase, error) {
	conf, err := writeConf(o, scratch)
	if err != nil {
		return nil, err
	}
	h := &HBase{Cluster: Cluster{
		ZooKeeper: Loopback(o.ZooKeeperPort),
		ClassPath: conf + string(os.PathListSeparator) + filepath.Join(jars, "*"),
	}}
	h.process, err = startProcess(ctx, "HBase", scratch, readyLine, slices.Concat(
		[]string{"java", "-Xmx" + cmp.Or(o.Heap, defaultHeap), "-Djava.io.tmpdir=" + scratch},
		javaFlags(), o.JVMFlags,
		[]string{"-cp", h.ClassPath, "org.apache.hadoop.hbase.master.HMaster", "start"},
	))
	return h, err
}

// FreePort returns port if it is free on loopback, or any free port if port is 0.
func FreePort(port int) (int, error) {
	l, err := net.Listen("tcp", Loopback(port))
	if err != nil {
		return 0, err
	}
	defer l.Close()
	return l.Addr().(*net.TCPAddr).Port, nil
}

// Loopback returns the address of a port on this machine.
func Loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
