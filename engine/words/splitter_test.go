package words

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSplitterAgreesWithFieldsFunc(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	// Some of these share their first or last byte.
	characters := rapid.StringOf(rapid.SampledFrom([]rune("ab ,\néè©、。😀\uFFFD")))
	rapid.Check(t, func(t *rapid.T) {
		text, delimiters := characters.Draw(t, "text"), characters.Draw(t, "delimiters")
		var got []string
		for word := range NewSplitter(delimiters).All([]byte(text)) {
			got = append(got, string(word))
		}
		want := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(delimiters, r) })
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestSplittingDoesNotAllocate(t *testing.T) {
	splitter, text, count := NewSplitter(DefaultDelimiters+"、"), []byte("a b\tc、d\xe3 "), 0
	allocations := testing.AllocsPerRun(1, func() {
		count = 0
		for range splitter.All(text) {
			count++
		}
	})
	if allocations != 0 || count != 4 {
		t.Errorf("got %d words in %v allocations, want 4 in none", count, allocations)
	}
}
