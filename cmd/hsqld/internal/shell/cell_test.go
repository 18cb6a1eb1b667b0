package shell

import "testing"

func TestCellText(t *testing.T) {
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, "NULL"},
		{1e6, "1000000"},
		{float32(0.1), "0.1"},
		{[]byte("Zoë 日本"), "Zoë 日本"},
		{[]byte("\x1b[2J\r\a"), `\x1B[2J\x0D\x07`},
		{[]byte("\u009b\u202e"), `\xC2\x9B\xE2\x80\xAE`},
		{[]byte("\x00\n\xff"), `\x00\x0A\xFF`},
		{[]byte("two\nlines"), "two\nlines"},
	} {
		if got := cellText(c.value); got != c.want {
			t.Errorf("%q: got %q, want %q", c.value, got, c.want)
		}
	}
}
