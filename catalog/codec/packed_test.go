package codec

import (
	"strings"
	"testing"
)

const packedExample = "78 6162 63 0000 0001 FFFD 0003 00000004 00000004 03"

func TestUnpack(t *testing.T) {
	const missing = "missing"
	long := strings.Repeat("a", 70000)
	for cell, want := range map[string][]string{
		unhex(packedExample): {"x", "ab", missing, "c", missing},
		unhex("78 6162 00FF 63 0000 0001 FFFD 0005 00000006 00000004 02"):              {"x", "ab", missing, "c"},
		unhex("78 63 0000 0001 0001 00000002 00000003 03"):                             {"x", "", "c"},
		"x" + long + unhex("00000000 00000001 FFFEEE8F FFFEEE8F 00011171 FFFFFFFC 03"): {"x", long, missing, missing, missing},
		"x" + long + unhex("0000 0001 00011171 00000002 03"):                           {"x", long},
	} {
		packed := []byte(cell)
		for slot, value := range want {
			raw, found, err := Unpack(packed, slot)
			if err != nil || found != (value != missing) || found && string(raw) != value {
				t.Errorf("slot %d of %.20q: got %.20q, %v, %v", slot, cell, raw, found, err)
			}
		}
		if testing.AllocsPerRun(3, func() { _, _, _ = Unpack(packed, 1) }) > 0 {
			t.Error("Unpack allocates")
		}
	}
	for _, cell := range []string{"", "78 0000 00000001 00000001 01", "78 0000 00000001 00000009 03", "78 0005 00000001 00000001 03"} {
		_, _, err := Unpack([]byte(unhex(cell)), 0)
		wantError(t, cell, err, "not a packed")
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add([]byte(unhex(packedExample)), 1)
	f.Fuzz(func(t *testing.T, cell []byte, slot int) {
		if raw, found, err := Unpack(cell, slot); found && (err != nil || !strings.Contains(string(cell), string(raw))) {
			t.Errorf("got %q, %v", raw, err)
		}
	})
}
