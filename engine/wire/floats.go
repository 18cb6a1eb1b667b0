package wire

import (
	"bytes"
	"math"
	"strconv"
)

// AppendDouble prints f as MySQL prints a DOUBLE: the shortest digits that read back the
// same, with an exponent only below 1e-15, or from 1e15 up if there is no fraction.
func AppendDouble(out []byte, f float64) []byte {
	size := math.Abs(f)
	if size == 0 || size >= 1e-15 && (size < 1e15 || f != math.Trunc(f)) {
		return strconv.AppendFloat(out, f, 'f', -1, 64)
	}
	// These exponents have two digits or more, so only the plus sign differs from Go's form.
	start := len(out)
	out = strconv.AppendFloat(out, f, 'e', -1, 64)
	if plus := bytes.IndexByte(out[start:], '+'); plus >= 0 {
		out = append(out[:start+plus], out[start+plus+1:]...)
	}
	return out
}

// appendSingle prints f as MySQL prints a FLOAT, to six significant digits.
func appendSingle(out []byte, f float32) []byte {
	var digits [16]byte
	rounded, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], float64(f), 'e', 5, 64)), 64)
	return AppendDouble(out, rounded)
}
