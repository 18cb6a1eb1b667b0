package localhbase

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stubTools puts shell scripts first on PATH, for the tests that are about processes and folders.
func stubTools(t *testing.T, java, mvn string) {
	t.Helper()
	bin := t.TempDir()
	for name, script := range map[string]string{"java": java, "javac": "", "mvn": mvn} {
		if err := os.WriteFile(filepath.Join(bin, name), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "TMPDIR"} {
		t.Setenv(name, t.TempDir())
	}
}

func TestFailedFetchIsNotCached(t *testing.T) {
	stubTools(t, "", `mkdir jars; [ -z "$OFFLINE" ] || { echo no network; exit 1; }; touch jars/whole`)
	t.Setenv("OFFLINE", "1")
	if _, err := fetch(t.Context(), "1", false); err == nil || !strings.Contains(err.Error(), "no network") {
		t.Fatalf("got %v, want Maven's complaint", err)
	}
	for _, offline := range []string{"", "1"} { // the second time needs no Maven
		t.Setenv("OFFLINE", offline)
		if jars, err := fetch(t.Context(), "1", false); err != nil || !exists(filepath.Join(jars, "whole")) {
			t.Fatalf("OFFLINE=%s: got %q, %v, want a whole folder", offline, jars, err)
		}
	}
}

func TestFailedStartShowsTheLog(t *testing.T) {
	stubTools(t, "echo heap too small; exit 1", "mkdir jars")
	if _, err := Start(t.Context(), Options{}); err == nil || !strings.Contains(err.Error(), "heap too small") {
		t.Errorf("got %v, want the end of the log", err)
	}
	if left, _ := os.ReadDir(os.TempDir()); len(left) > 0 {
		t.Errorf("left %v behind", left)
	}
}

func TestKilledParentLeavesNothing(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		h, err := Start(t.Context(), Options{})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Println(filepath.SplitList(h.ClassPath)[0])
		t.Fatal(h.Wait(t.Context()))
	}
	stubTools(t, "echo $$ >conf/pid; echo "+readyLine+"; exec sleep 60", "mkdir jars")
	t.Setenv("BE_THE_PARENT", "1")
	parent := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	stdout, err := parent.StdoutPipe()
	if err != nil || parent.Start() != nil {
		t.Fatalf("cannot start %v", parent)
	}
	conf := firstLine(stdout)
	pid, err := os.ReadFile(filepath.Join(conf, "pid"))
	if err := errors.Join(err, parent.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait() // it was killed

	for deadline := time.Now().Add(30 * time.Second); exists(filepath.Dir(conf)); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s was left behind", conf)
		}
	}
	id, _ := strconv.Atoi(strings.TrimSpace(string(pid)))
	if err := syscall.Kill(id, 0); !errors.Is(err, syscall.ESRCH) {
		t.Errorf("process %d was left behind: %v", id, err)
	}
}

func firstLine(r io.Reader) string {
	lines := bufio.NewScanner(r)
	lines.Scan()
	return lines.Text()
}
