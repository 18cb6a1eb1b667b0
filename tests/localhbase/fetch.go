package localhbase

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed pom.xml
var pom []byte

// CheckTools says what this machine lacks to run HBase, or returns nil.
func CheckTools() error {
	var missing []string
	for _, tool := range []string{"java", "javac", "mvn"} {
		if _, err := exec.LookPath(tool); err != nil {
			missing = append(missing, tool)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("a local HBase needs JDK 17 and Maven, and PATH has no %s "+
			"(on Debian: apt-get install default-jdk-headless maven)", strings.Join(missing, " or "))
	}
	return nil
}

// fetch returns a cached folder of HBase's jars. The folder gets its name only when it is whole,
// so an interrupted fetch is never used and two at once do no harm.
func fetch(ctx context.Context, version string, phoenix bool) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	cache = filepath.Join(cache, "hsqld")
	name := "hbase-" + version
	args := []string{"--batch-mode", "--quiet", "-Dlocalhbase.version=" + version}
	if phoenix {
		name += "-phoenix"
		args = append(args, "-Pphoenix")
	}
	jars := filepath.Join(cache, fmt.Sprintf("%s-%.4x", name, sha256.Sum256(pom)))
	if exists(jars) {
		return jars, nil
	}

	fmt.Fprintf(os.Stderr, "Fetching %s with Maven into %s (once).\n", name, cache)
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return "", err
	}
	work, err := os.MkdirTemp(cache, "fetching-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(work)
	if err := os.WriteFile(filepath.Join(work, "pom.xml"), pom, 0o644); err != nil {
		return "", err
	}
	mvn := exec.CommandContext(ctx, "mvn", append(args,
		"dependency:copy-dependencies", "-DincludeScope=runtime", "-DoutputDirectory=jars")...)
	mvn.Dir = work
	if out, err := mvn.CombinedOutput(); err != nil {
		return "", fmt.Errorf("fetching %s with Maven: %w\n%s", name, err, out)
	}
	if err := os.Rename(filepath.Join(work, "jars"), jars); err != nil && !exists(jars) {
		return "", err
	}
	return jars, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
