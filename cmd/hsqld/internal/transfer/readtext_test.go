package transfer

import (
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesEndAlikeWhenTheyComeByteByByte(t *testing.T) {
	want := []string{"ab\r\n", "c\r", "\r", "def\n", "\n", "g\r"}
	r := newTextReader(iotest.OneByteReader(strings.NewReader(strings.Join(want, ""))), ',', true)
	var got []string
	for line, err := r.nextLine(); err == nil; line, err = r.nextLine() {
		got = append(got, string(line))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
