// Package localhbase runs a real, standalone HBase for tests, the benchmark and trying hsqld out.
//
// It needs a JDK, Maven and a Unix shell. The HBase listens only on loopback, and neither it nor
// its data outlives the process that started it, however that process ends.
package localhbase

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"
)

const (
	defaultVersion = "2.6.4-hadoop3"
	defaultHeap    = "2g"
	startTimeout   = 3 * time.Minute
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
}

// Cluster is the way to a running HBase.
type Cluster struct {
	ZooKeeper string // HOST:PORT
	ClassPath string // for Java clients: the folder with hbase-site.xml, then the jars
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
	lifeline io.Closer
	log      *os.File // stays readable after the scratch folder has gone
	done     chan struct{}
}

// keeper runs the JVM until its own standard input closes, which the kernel sees to even if this
// process is killed. The data is thrown away, so there is no point in an orderly shutdown.
const keeper = `
scratch=$1; shift
exec 3<&0
"$@" & jvm=$!
{ read -r _ <&3; kill -9 $jvm; } & watcher=$!
wait $jvm
kill $watcher 2>/dev/null
rm -rf "$scratch"
`

// Start fetches HBase if it is not cached, starts it and waits until it serves.
// ctx bounds only the start; the caller must Stop it.
func Start(ctx context.Context, o Options) (*HBase, error) {
	if err := CheckTools(); err != nil {
		return nil, err
	}
	jars, err := fetch(ctx, cmp.Or(o.Version, defaultVersion), o.Phoenix)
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
	h, err := launch(o, scratch, jars)
	if err != nil {
		os.RemoveAll(scratch)
		return nil, fmt.Errorf("starting HBase: %w", err)
	}
	if err := h.waitUntilServing(ctx); err != nil {
		h.Stop()
		return nil, err
	}
	return h, nil
}

func launch(o Options, scratch, jars string) (*HBase, error) {
	conf, err := writeConf(o, scratch)
	if err != nil {
		return nil, err
	}
	h := &HBase{done: make(chan struct{})}
	h.ZooKeeper = Loopback(o.ZooKeeperPort)
	h.ClassPath = conf + string(os.PathListSeparator) + filepath.Join(jars, "*")
	if h.log, err = os.Create(filepath.Join(scratch, "hbase.log")); err != nil {
		return nil, err
	}
	cmd := exec.Command("sh", slices.Concat(
		[]string{"-c", keeper, "hbase-keeper", scratch, "java"},
		[]string{"-Xmx" + cmp.Or(o.Heap, defaultHeap), "-Djava.io.tmpdir=" + scratch},
		javaFlags(), o.JVMFlags,
		[]string{"-cp", h.ClassPath, "org.apache.hadoop.hbase.master.HMaster", "start"},
	)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = scratch, h.log, h.log
	// In a group of its own, the keeper survives a Ctrl-C and can clean up after it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if h.lifeline, err = cmd.StdinPipe(); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		h.log.Close()
		return nil, err
	}
	go func() {
		defer close(h.done)
		_ = cmd.Wait() // the log says why it ended
	}()
	return h, nil
}

func (h *HBase) waitUntilServing(ctx context.Context) error {
	timeout := time.After(startTimeout)
	for !bytes.Contains(h.readLog(), []byte(readyLine)) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-h.done:
			return h.Err()
		case <-timeout:
			return fmt.Errorf("HBase did not start within %v; its log ends:\n%s", startTimeout, h.logTail())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return nil
}

// Wait returns nil when ctx ends, or an error if HBase ends first.
func (h *HBase) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
	case <-h.done:
	}
	return h.Err()
}

// Err returns nil while HBase runs. If it has ended before Stop, the error says why.
func (h *HBase) Err() error {
	select {
	case <-h.done:
		return fmt.Errorf("HBase ended unexpectedly; its log ends:\n%s", h.logTail())
	default:
		return nil
	}
}

// Stop ends HBase and removes its data. It may be called more than once.
func (h *HBase) Stop() {
	h.lifeline.Close()
	<-h.done
	h.log.Close()
}

func (h *HBase) readLog() []byte {
	log, _ := io.ReadAll(io.NewSectionReader(h.log, 0, 1<<62)) // as much as there is will do
	return log
}

func (h *HBase) logTail() []byte {
	log := h.readLog()
	return log[max(0, len(log)-4096):]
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
