package value

import "testing"

// The texts are those of MySQL 9.6.
func TestFloatsPrintAsInMySQL(t *testing.T) {
	for value, want := range map[float64]string{
		1e6: "1000000", 1e14: "100000000000000", 1e15: "1e15", -1.5e300: "-1.5e300",
		1234567890123456: "1.234567890123456e15", 1234567890123456.8: "1234567890123456.8",
		1e-15: "0.000000000000001", 1e-16: "1e-16", 1.2345678901234568e-15: "0.0000000000000012345678901234568",
	} {
		if got := string(AppendDouble(nil, value)); got != want {
			t.Errorf("DOUBLE: got %s, want %s", got, want)
		}
	}
	for value, want := range map[float32]string{0.1: "0.1", 1234567: "1234570", 1e15: "1e15", 1e-10: "0.0000000001"} {
		if got := string(AppendSingle(nil, value)); got != want {
			t.Errorf("FLOAT: got %s, want %s", got, want)
		}
	}
}
