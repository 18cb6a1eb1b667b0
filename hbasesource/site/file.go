package site

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/text/encoding/ianaindex"
)

const (
	maxFileBytes = 8 << 20
	maxIncludes  = 64
	maxVariables = 20 // in one value, as in Hadoop
)

// properties are the settings of a Hadoop configuration file. The last value wins, unless an earlier one is final.
type properties struct {
	values map[string]string
	final  map[string]bool
	files  int
}

// element is a configuration, a property, an XInclude or its fallback.
type element struct {
	XMLName   xml.Name
	Name      string    `xml:"name"`
	Value     string    `xml:"value"`
	Final     string    `xml:"final"`
	NameAttr  string    `xml:"name,attr"`
	ValueAttr string    `xml:"value,attr"`
	Href      string    `xml:"href,attr"`
	Children  []element `xml:",any"`
}

func (p *properties) read(path string) error {
	if p.files++; p.files > maxIncludes {
		return fmt.Errorf("it includes itself, or more than %d files", maxIncludes)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := xml.NewDecoder(io.LimitReader(file, maxFileBytes))
	decoder.CharsetReader = decodeCharset
	var root element
	if err := decoder.Decode(&root); err != nil {
		return fmt.Errorf("%s is not well-formed XML of up to 8 MiB: %w", path, err)
	}
	if p.files == 1 && root.XMLName.Local != "configuration" {
		return fmt.Errorf("%s has no <configuration>", path)
	}
	return p.add(root, filepath.Dir(path))
}

func decodeCharset(name string, input io.Reader) (io.Reader, error) {
	charset, _ := ianaindex.IANA.Encoding(name) // nil says it all
	if charset == nil {
		return nil, errors.New("save it as UTF-8")
	}
	return charset.NewDecoder().Reader(input), nil
}

func (p *properties) add(e element, folder string) error {
	switch e.XMLName.Local {
	case "property":
		if name := strings.TrimSpace(cmp.Or(e.Name, e.NameAttr)); !p.final[name] {
			p.values[name], p.final[name] = strings.TrimSpace(cmp.Or(e.Value, e.ValueAttr)), e.Final == "true"
		}
		return nil
	case "include":
		path := strings.TrimPrefix(e.Href, "file://")
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder, path)
		}
		if err := p.read(path); len(e.Children) == 0 || !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, child := range e.Children {
		if err := p.add(child, folder); err != nil {
			return err
		}
	}
	return nil
}

var variable = regexp.MustCompile(`\$\{([^${}\s]+)\}`)

// get returns the first of some settings that has a value, with its ${other.setting} and ${env.NAME} filled in.
func (p *properties) get(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, p.values[name])
	}
	for range maxVariables {
		match := variable.FindStringSubmatch(value)
		if match == nil {
			break
		}
		filling := p.values[match[1]]
		if reference, ok := strings.CutPrefix(match[1], "env."); ok {
			name, fallback, _ := strings.Cut(reference, ":-")
			filling = cmp.Or(os.Getenv(name), fallback)
		}
		value = strings.Replace(value, match[0], cmp.Or(filling, match[0]), 1)
	}
	return value
}
