package codec

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/hsqld/hsqld/hbasesource/span"
)

var sampleTypes = []Type{
	tinyint, {Kind: Int, Size: 2}, {Kind: Int, Size: 3}, integer32, bigint,
	{Kind: Uint, Size: 1}, {Kind: Uint, Size: 3}, {Kind: Uint, Size: 8}, boolean, {Kind: Float, Size: 4}, double,
	decimal(3, 3), decimal(5, 0), decimal(18, 3), decimal(19, 0), decimal(65, 30),
	date, datetime(0), datetime(3), datetime(4), datetime(6), {Kind: Time}, {Kind: Time, Scale: 6},
	varchar, {Kind: Text, Length: 3}, charOf(1), charOf(3), varbinary, {Kind: Binary, Length: 3}, binaryOf(2),
}

var sampleFormats = []string{
	"", FormatSeconds, FormatMillis, FormatMicros, FormatReverseMillis, FormatUnsigned, FormatBase64, FormatCopy,
	"%Y%m%d", "%Y-%m", "%d/%b/%y:%r", "%Y-%m-%dT%T.%fZ", "%H%i",
}

// specsByType holds, for each sample type, every spec that New accepts.
var specsByType = func() (all [][]Spec) {
	for _, t := range sampleTypes {
		var specs []Spec
		for _, encoding := range []Encoding{Bytes, AsText, Phoenix, Ordered} {
			for _, format := range sampleFormats {
				spec := as(t, encoding).with(format)
				if _, err := New(spec); err != nil {
					continue
				}
				if specs = append(specs, spec, spec.desc()); encoding == AsText {
					specs = append(specs, spec.canonical())
				}
			}
		}
		all = append(all, specs)
	}
	return all
}()

var allSpecs = slices.Concat(specsByType...)

// pick chooses evenly, where rapid.SampledFrom would favour the first few.
func pick[T any](t *rapid.T, from ...T) T {
	mixed := (rapid.Uint64().Draw(t, "choice") + 1) * 0x9E3779B97F4A7C15
	return from[(mixed>>32)%uint64(len(from))]
}

// drawSpec favours strings, whose prefixes and terminators are where the traps lie.
func drawSpec(t *rapid.T) Spec {
	const stringTypes = 7
	return pick(t, pick(t, pick(t, specsByType, specsByType[len(specsByType)-stringTypes:])...)...)
}

func drawKey(t *rapid.T) *Key {
	for {
		specs := make([]Spec, pick(t, 1, 2, 2, 3))
		only := pick[Encoding](t, "", "", Phoenix)
		for i := range specs {
			specs[i] = drawSpec(t)
			if only != "" {
				specs[i].Encoding, specs[i].Format = only, ""
			}
		}
		separator, salt := pick(t, "", "", "", ":", "\x00", "\xff", "a", "aba"), pick(t, 0, 0, 3, 256)
		if k, err := keyOf(separator, salt, specs...); err == nil {
			t.Logf("parts %+v, separator %q, salt %d", specs, separator, salt)
			return k
		}
	}
}

// drawValue returns a value of typ, often one of a few, so that draws meet.
func drawValue(t *rapid.T, typ Type) Value {
	switch typ.Kind {
	case Text, Binary:
		return drawString(t, typ)
	case Float:
		n := pick(t, 0, 1.5, 0.1, 1e10, math.SmallestNonzeroFloat32, math.MaxFloat32, rapid.Float64Range(0, 1e38).Draw(t, "float"))
		if typ.Size == 4 {
			n = float64(float32(n))
		}
		return FloatValue(pick(t, n, -n))
	case Decimal:
		n := bigOf(pick(t, "0", "1", "100", "101", strings.Repeat("9", 65), rapid.StringMatching("[0159]{1,45}").Draw(t, "digits")))
		n.Mul(n, bigPowerOfTen(pick(t, 0, 0, 1, typ.Scale))).Rem(n, bigPowerOfTen(typ.Precision))
		return typ.DecimalValue(pick(t, n, new(big.Int).Neg(n)))
	}
	words := typ.words()
	zero := min(max(signBit, words.Low), words.High)
	word := pick(t, words.Low, words.High, zero, zero-1, zero+1, zero+255, words.Low+5, rapid.Uint64Range(words.Low, words.High).Draw(t, "word"))
	v := Value{Word: min(max(word, words.Low), words.High)}
	if !typ.isTemporal() {
		return v
	}
	unit := max(typ.step(), pick[int64](t, 1, 1000, second, 60*second, day))
	micros := pick(t, v.Int(), v.Int()%(40*day), pick[int64](t, 1, 2, 31, 50)*unit) / unit * unit
	return IntValue(min(micros, Value{Word: words.High}.Int()/unit*unit))
}

func drawString(t *rapid.T, typ Type) Value {
	letters := []string{"a", "a", "b", "\x00", "\x01", " ", ":", "é"}
	if typ.Kind == Binary {
		letters = []string{"a", "b", "\x00", "\x00", "\x01", "\xfe", "\xff"}
	}
	var raw []byte
	for n := range pick(t, 0, 1, 1, 2, 2, 3, 9) {
		if typ.Length == 0 || n < typ.Length {
			raw = append(raw, pick(t, letters...)...)
		}
	}
	return Value{Bytes: typ.stored(Value{Bytes: raw})}
}

// drawBound returns a byte string near v's sort key, which need not be a value's.
func drawBound(t *rapid.T, typ Type, v Value) []byte {
	key := typ.SortKey(v)
	switch pick(t, 0, 0, 0, 1, 1, 2, 3, 4, 5) {
	case 1:
		return span.After(key)
	case 2:
		return span.PrefixEnd(key)
	case 3:
		return key[:max(0, len(key)-1)]
	case 4:
		return concat(key, drawString(t, varbinary).Bytes)
	case 5:
		return nil
	}
	return key
}

// drawDomain returns points or ranges at and near the given values.
func drawDomain(t *rapid.T, typ Type, near []Value, onlyPoints bool) Domain {
	value := func() Value {
		if v := pick(t, append(near[:len(near):len(near)], Value{Null: true})...); !v.Null {
			return v
		}
		return drawValue(t, typ)
	}
	var spans []span.Span
	onlyPoints = onlyPoints || pick(t, true, false, false)
	for range pick(t, 0, 1, 1, 1, 2, 3) {
		if onlyPoints {
			spans = append(spans, span.Point(typ.SortKey(value())))
		} else {
			spans = append(spans, span.Span{Start: drawBound(t, typ, value()), Stop: drawBound(t, typ, value())})
		}
	}
	return Domain{span.Of(spans...), pick(t, true, false)}
}

// drawVariant edits raw a little, which often gives another form of the same value or a near one.
func drawVariant(t *rapid.T, raw []byte) []byte {
	i := pick(t, 0, len(raw), max(0, len(raw)-1), rapid.IntRange(0, len(raw)).Draw(t, "position"))
	out := slices.Clone(raw)
	switch edit := pick(t, "insert", "insert", "delete", "flip"); {
	case edit == "insert" || i == len(raw):
		out = slices.Insert(out, i, []byte(pick(t, "0", "00", "+", "-", " ", "\xdf", "\xcf", ".0", "=", "\x00", "\xff"))...)
	case edit == "delete":
		out = slices.Delete(out, i, i+1)
	default:
		out[i] ^= pick[byte](t, 1, 0x20, 0x80, 0xFF)
	}
	return out
}
