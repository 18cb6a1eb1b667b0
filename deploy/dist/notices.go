package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	pageLibraries = "cmd/hsqld/internal/web/static/vendor"
	preface       = "The hsqld binary includes the following software. The source of a Go module, unmodified,\n" +
		"is given by `go mod download NAME@VERSION`.\n"
)

var legalFile = regexp.MustCompile(`(?i)(^|[.-])(licen[cs]e|copying|copyright|notice|patents)`)

// notices returns the licences of all that is linked into the platform's binary.
func (p platform) notices() ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, err := p.goCommand("list", tags, "-deps", "-f", format, program)
	if err != nil {
		return nil, err
	}
	goRoot, err := p.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	files := map[string][]string{"Go": legalFiles(goRoot), "The page's libraries": legalFiles(pageLibraries)}
	for line := range strings.Lines(packages) {
		if fields := strings.Split(strings.TrimSpace(line), "\t"); len(fields) == 3 {
			// A package that a module took from elsewhere has a licence of its own, in or above its folder.
			for module, folder := fields[0], fields[2]; len(folder) >= len(fields[1]); folder = filepath.Dir(folder) {
				files[module] = append(files[module], legalFiles(folder)...)
			}
		}
	}
	notices := bytes.NewBufferString(preface)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if len(files[name]) == 0 {
			return nil, fmt.Errorf("%s has no licence file, so it cannot be shipped", name)
		}
		for _, path := range slices.Compact(slices.Sorted(slices.Values(files[name]))) {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(notices, "\n======== %s: %s ========\n\n%s", name, filepath.Base(path), text)
		}
	}
	return notices.Bytes(), nil
}

func legalFiles(folder string) (paths []string) {
	entries, _ := os.ReadDir(folder) // the caller reports an empty answer
	for _, entry := range entries {
		if !entry.IsDir() && legalFile.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}
