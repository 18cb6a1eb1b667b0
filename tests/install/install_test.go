// Package install installs hsqld in the ways that docs/install.md gives, away from the checkout,
// and asks it a question about a real HBase table.
package install

import (
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestFromArchive(t *testing.T) {
	site, folder := longTest(t), t.TempDir()
	run(t, "../..", "make", "dist", "VERSION=v0.0.1", "DIST="+folder, "PLATFORMS="+runtime.GOOS+"/"+runtime.GOARCH)
	name := fmt.Sprintf("hsqld-v0.0.1-%s-%s", runtime.GOOS, runtime.GOARCH)
	archive := name + ".tar.gz"
	holds(t, read(t, folder, "SHA256SUMS"), fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(read(t, folder, archive))), archive))
	run(t, folder, "tar", "-xzf", archive)

	home := filepath.Join(folder, name)
	binary := filepath.Join(home, "hsqld")
	holds(t, run(t, home, binary, "--version"), "hsqld v0.0.1")
	built, err := buildinfo.ReadFile(binary)
	if err != nil {
		t.Fatal(err)
	}
	holds(t, built.String(), "CGO_ENABLED=0")
	licences := read(t, home, "THIRD-PARTY-LICENSES.txt")
	holds(t, licences, "Chart.js Contributors")
	for _, module := range built.Deps {
		holds(t, licences, module.Path+"@"+module.Version+":")
	}
	countPages(t, site, binary, "--config", filepath.Join(home, "hsqld.toml"))
}

// TestFromClone sees only what has been committed.
func TestFromClone(t *testing.T) {
	site, folder := longTest(t), t.TempDir()
	checkout := strings.TrimSpace(run(t, ".", "git", "rev-parse", "--show-toplevel"))
	run(t, folder, "git", "clone", "file://"+checkout, ".")
	run(t, folder, "make", "build")
	countPages(t, site, filepath.Join(folder, "bin", "hsqld"))
}

func longTest(t *testing.T) *fixture.Site {
	if os.Getenv("HSQLD_TEST_LONG") != "1" {
		t.Skip("compiles everything anew; runs with HSQLD_TEST_LONG=1")
	}
	return fixture.HBase(t)
}

func countPages(t *testing.T, site *fixture.Site, binary string, flags ...string) {
	table := site.Create(t, "visits", []string{"d"}, []string{"r1"})
	for i, page := range []string{"/cart", "/", "/"} {
		table.Put(fmt.Sprint("r", i), "d:page", page)
	}
	server := gateway.Launch(t, binary, append([]string{"serve", "--zookeeper", site.ZooKeeper}, flags...)...)
	t.Setenv("HSQLD_PASSWORD", gateway.Password)
	t.Setenv("HSQLD_PORT", server.Await(`"listen":"[^"]+:(\d+)"`))
	query := "SELECT `d:page`, COUNT(*) FROM " + table.Name.Name + " GROUP BY 1 ORDER BY 2 DESC"
	holds(t, run(t, t.TempDir(), binary, "export", query, "-o", "-", "--format", "jsonl"),
		`{"d:page":"/","COUNT(*)":2}`+"\n"+`{"d:page":"/cart","COUNT(*)":1}`)
	holds(t, run(t, t.TempDir(), "curl", "--silent", "--noproxy", "*", "http://"+server.Await(`"http":"([^"]+)"`)), `<form id="login"`)
}

func run(t *testing.T, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func read(t *testing.T, folder, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func holds(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q not found in:\n%.1000s", part, text)
	}
}
