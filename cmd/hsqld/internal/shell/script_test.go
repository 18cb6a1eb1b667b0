package shell

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestReadStatement(t *testing.T) {
	for script, want := range map[string][]Statement{
		" ;; -- nothing\n/* here */":      nil,
		"select 1; Insert 2":              {{"select 1", "SELECT"}, {"Insert 2", "INSERT"}},
		`a ';\';', ";", 'x'';';b`:         {{`a ';\';', ";", 'x'';'`, "A"}, {"b", "B"}},
		"a `;\\`;b":                       {{"a `;\\`", "A"}, {"b", "B"}},
		"# it's;\n/*/;*/ a -- ;\n, 1--1;": {{"a -- ;\n, 1--1", "A"}},
		"/*!40101 SET a=1 */;":            {{"/*!40101 SET a=1 */", ""}},
		"a; /* open; b":                   {{"a", "A"}, {"/* open; b", ""}},
	} {
		input := bufio.NewReader(strings.NewReader(script))
		var got []Statement
		next, err := readStatement(input)
		for ; err == nil; next, err = readStatement(input) {
			got = append(got, next)
		}
		if !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", script, got, err, want)
		}
	}
}
