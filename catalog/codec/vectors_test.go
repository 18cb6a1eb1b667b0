package codec

import (
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"
	"testing"
)

var vectorTypes = map[string]Type{
	"int8": tinyint, "TINYINT": tinyint,
	"int16": {Kind: Int, Size: 2}, "short": {Kind: Int, Size: 2}, "SMALLINT": {Kind: Int, Size: 2},
	"int32": integer32, "int": integer32, "INTEGER": integer32, "INT": integer32, "null": integer32,
	"int64": bigint, "long": bigint, "BIGINT": bigint, "LONG": bigint,
	"float32": {Kind: Float, Size: 4}, "float": {Kind: Float, Size: 4}, "FLOAT": {Kind: Float, Size: 4},
	"float64": double, "double": double, "DOUBLE": double,
	"boolean": boolean, "BOOLEAN": boolean,
	"bigdecimal": {Kind: Decimal}, "DECIMAL": {Kind: Decimal}, "numeric": {Kind: Decimal},
	"DATE": datetime(3), "TIME": datetime(3), "TIMESTAMP": datetime(6),
	"string": varchar, "VARCHAR": varchar, "text": varchar, "CHAR(4)": charOf(4),
	"BINARY(3)": binaryOf(3), "VARBINARY": varbinary, "blobvar": varbinary, "blobcopy": varbinary,
}

// vector is a line of testdata/vectors.tsv, which HBase's and Phoenix's own encoders wrote.
type vector struct {
	spec    Spec
	value   Value
	refused bool // no SQL type holds the value
	respelt bool // Append writes another form of the value
}

func parseVector(encoding, name, order, value string) vector {
	name, isUnsigned := strings.CutPrefix(name, "UNSIGNED_")
	v := vector{spec: Spec{Type: vectorTypes[name], Encoding: Encoding(encoding), Descending: order == "desc"}}
	typ := &v.spec.Type
	switch {
	case name == "blobcopy":
		v.spec.Format = FormatCopy
	case isUnsigned && typ.Kind == Int:
		typ.Kind = Uint
	case isUnsigned:
		v.spec.Format = FormatUnsigned
	}
	switch {
	case name == "null" || v.spec.Encoding == Phoenix && value == "":
		v.value.Null = true
	case typ.Kind == Int:
		v.value = IntValue(must(strconv.ParseInt(value, 10, 64)))
	case typ.Kind == Uint:
		v.value.Word = must(strconv.ParseUint(value, 10, 64))
	case typ.Kind == Bool:
		v.value = IntValue(map[string]int64{"true": 1}[value])
	case typ.Kind == Float:
		n := must(strconv.ParseFloat(value, 8*typ.Size))
		v.value, v.refused, v.respelt = FloatValue(n), math.IsNaN(n) || math.IsInf(n, 0), value == "-0.0"
	case typ.Kind == Decimal:
		v.parseDecimal(value)
	case typ.Kind == Datetime:
		v.value, v.respelt = at(value), name == "TIMESTAMP" && !strings.HasSuffix(value, "000")
	case typ.Kind == Binary:
		v.value = text(unhex(value))
	default:
		v.value = text(value)
	}
	return v
}

// parseDecimal gives the vector the narrowest type that has the scale it is written with.
func (v *vector) parseDecimal(value string) {
	mantissa, exponent, _ := strings.Cut(value, "E")
	_, fraction, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent)
	scale := max(0, len(fraction)-power)
	n, finite := new(big.Rat).SetString(value)
	if finite {
		n.Mul(n, new(big.Rat).SetInt(bigPowerOfTen(scale)))
		v.spec.Type = decimal(max(scale, len(strings.TrimPrefix(n.Num().String(), "-"))), scale)
	}
	if v.refused = !finite || v.spec.Type.Precision > maxDecimalDigits; v.refused {
		v.spec.Type = decimal(65, 30)
		return
	}
	v.value = v.spec.Type.DecimalValue(n.Num())
	v.respelt = v.spec.Encoding == Bytes && power > 0 // a negative scale
}

func TestVectors(t *testing.T) {
	lines := strings.Split(strings.TrimSuffix(string(must(os.ReadFile("testdata/vectors.tsv"))), "\n"), "\n")[1:]
	if len(lines) < 400 {
		t.Fatalf("only %d vectors", len(lines))
	}
	for _, line := range lines {
		f := strings.Split(line, "\t")
		v, raw := parseVector(f[0], f[1], f[2], f[3]), []byte(unhex(f[4]))
		c := must(New(v.spec))
		got, err := c.Decode(raw, new([]byte))
		if v.refused != (err != nil) || err == nil && compare(v.spec.Type, got, v.value) != 0 {
			t.Errorf("%s: read %v, %v; want %v", line, got, err, v.value)
		}
		if written, err := c.Append(nil, v.value); !v.refused && (err != nil || (string(written) != string(raw)) != v.respelt) {
			t.Errorf("%s: wrote %X, %v", line, written, err)
		}
		if !v.refused && !got.Null && !c.Cover(v.spec.Type.Only(got).Values).Contains(raw) {
			t.Errorf("%s: not in the cover of its value", line)
		}
		// As a key's first part, a value too large to decode must still be stepped over.
		if k, err := keyOf("", 0, v.spec, as(varchar, Bytes)); err == nil && v.spec.Encoding == Ordered {
			parts := make([][]byte, 2)
			if err := k.Split(concat(raw, []byte("rest")), parts); err != nil || string(parts[1]) != "rest" {
				t.Errorf("%s: split into %X, %v", line, parts, err)
			}
		}
	}
}
