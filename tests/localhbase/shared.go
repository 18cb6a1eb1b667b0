package localhbase

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
)

// The variables through which withhbase hands its HBase to a command.
const (
	zooKeeperVariable = "HSQLD_TEST_ZOOKEEPER"
	classPathVariable = "HSQLD_TEST_CLASSPATH"
)

// Environ returns the NAME=value pairs from which FromEnv finds c.
func (c Cluster) Environ() []string {
	return []string{zooKeeperVariable + "=" + c.ZooKeeper, classPathVariable + "=" + c.ClassPath}
}

// Exports returns Environ as lines for a shell.
func (c Cluster) Exports() string {
	var lines strings.Builder
	for _, pair := range c.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		fmt.Fprintf(&lines, "  export %s='%s'\n", name, strings.ReplaceAll(value, "'", `'\''`))
	}
	return lines.String()
}

// FromEnv returns the HBase that this process was handed, if any.
func FromEnv() (Cluster, bool) {
	c := Cluster{ZooKeeper: os.Getenv(zooKeeperVariable), ClassPath: os.Getenv(classPathVariable)}
	return c, c.ZooKeeper != ""
}

// Required reports whether going without HBase is a failure, as it is in CI.
func Required() bool { return os.Getenv("CI") == "true" }

// Shared returns the HBase that `make test` started with ForTests. Without one it skips the test,
// or fails it if HBase is Required. Other packages' tests use it at the same time.
func Shared(t testing.TB) Cluster {
	t.Helper()
	c, ok := FromEnv()
	if ok {
		return c
	}
	why := cmp.Or(CheckTools(), errors.New(zooKeeperVariable+" is not set; `make test` starts HBase and sets it"))
	if Required() {
		t.Fatalf("this test needs HBase, and CI=true: %v", why)
	}
	t.Skipf("this test needs HBase: %v", why)
	return c
}

// ZooKeeper returns the HOST:PORT of the Shared HBase.
func ZooKeeper(t testing.TB) string {
	t.Helper()
	return Shared(t).ZooKeeper
}

// NeedCurrent skips a test of something that older versions of HBase cannot do, and says so.
func NeedCurrent(t testing.TB, what string) {
	t.Helper()
	if !IsCurrent() {
		t.Skipf("left out on HBase %s: %s needs 2.6", Version(), what)
	}
}
