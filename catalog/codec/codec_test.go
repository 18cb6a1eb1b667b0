package codec

import (
	"math"
	"slices"
	"testing"

	"github.com/hsqld/hsqld/hbasesource/span"
)

func TestSpellings(t *testing.T) {
	wideType := decimal(30, 2)
	for _, c := range []struct {
		spec  Spec
		want  Value
		cells []string // Append writes the first
	}{
		{as(integer32, AsText), IntValue(13), []string{"13", "013", "+13", "+00000000000000000013"}},
		{as(bigint, AsText), IntValue(math.MinInt64), []string{"-9223372036854775808"}},
		{as(Type{Kind: Uint, Size: 8}, AsText), Value{Word: math.MaxUint64}, []string{"18446744073709551615"}},
		{as(Type{Kind: Int, Size: 3}, Bytes), IntValue(-2), []string{unhex("FFFFFFFE")}},
		{as(double, AsText), FloatValue(1e10), []string{"1.0E10", "1e+10", "10000000000", "10000000000."}},
		{as(double, AsText).canonical(), FloatValue(-1.5e-4), []string{"-1.5E-4"}},
		{as(double, AsText), FloatValue(100), []string{"100.0", "100"}},
		{as(decimal(5, 2), AsText), IntValue(-50), []string{"-0.50", "-.5", "-0.5000", "-5E-1"}},
		{as(decimal(5, 2), AsText), IntValue(0), []string{"0.00", "-0", "0e99999999999999999999"}},
		{as(wideType, AsText), wideType.DecimalValue(bigOf("-100000000000000000000000")), []string{"-1000000000000000000000.00", "-1e21"}},
		{as(decimal(5, 2), Bytes), IntValue(100), []string{unhex("00000002 64"), unhex("00000001 0A"), unhex("00000003 03E8")}},
		{as(boolean, AsText), IntValue(1), []string{"true", "TRUE", "True", "1"}},
		{as(boolean, AsText), IntValue(0), []string{"false", "FALSE", "0"}},
		{as(boolean, Bytes), IntValue(1), []string{"\xff", "\x01"}},
		{as(date, AsText), at("2024-02-29"), []string{"2024-02-29"}},
		{as(date, Bytes).with("%Y%m%d"), at("0001-01-01"), []string{"00010101"}},
		{as(datetime(3), AsText), at("2024-01-01 00:00:00"), []string{"2024-01-01 00:00:00", "2024-01-01 00:00:00.0"}},
		{as(datetime(3), AsText), at("1969-12-31 23:59:59.25"), []string{"1969-12-31 23:59:59.25", "1969-12-31 23:59:59.250000000"}},
		{as(datetime(3), AsText).with("%Y-%m-%dT%T.%fZ"), at("2024-03-11 00:30:00.12"), []string{"2024-03-11T00:30:00.120Z"}},
		{as(datetime(0), AsText).with("%d/%b/%y %r %%"), at("1999-12-31 00:05:06"), []string{"31/Dec/99 12:05:06 AM %"}},
		{as(datetime(0), AsText).with("%d/%b/%y %r %%"), at("2069-01-02 13:05:06"), []string{"02/Jan/69 01:05:06 PM %"}},
		{as(Type{Kind: Time, Scale: 1}, AsText), IntValue(-longestDay + second/2), []string{"-838:59:58.5"}},
		{as(datetime(0), Bytes), at("2024-03-11 00:30:00"), []string{unhex("0000018E2AEA9340")}},
		{as(datetime(0), AsText).with(FormatSeconds), at("2024-03-11 00:30:00"), []string{"1710117000"}},
		{as(datetime(6), AsText).with(FormatMicros), IntValue(-1), []string{"-1"}},
		{as(datetime(3), Bytes).with(FormatReverseMillis), IntValue(1000), []string{unhex("7FFFFFFFFFFFFFFE")}},
		{as(charOf(3), Bytes), text("é"), []string{"é", "é  ", "é     "}},
		{as(binaryOf(3), Bytes), text("a\x00\x00"), []string{"a\x00\x00", "a"}},
		{as(varbinary, AsText).with(FormatBase64), text("\x01\x02"), []string{"AQI", "AQI="}},
		{as(varchar, Bytes), text(""), []string{""}},
	} {
		codec := must(New(c.spec))
		if got, err := codec.Append(nil, c.want); err != nil || string(got) != c.cells[0] {
			t.Errorf("%+v: wrote %q, %v; want %q", c.spec, got, err, c.cells[0])
		}
		for _, cell := range c.cells {
			if got, err := codec.Decode([]byte(cell), new([]byte)); err != nil || compare(c.spec.Type, got, c.want) != 0 {
				t.Errorf("%+v: read %q as %v, %v; want %v", c.spec, cell, got, err, c.want)
			}
		}
	}
}

func TestBadCellsNameTheirCure(t *testing.T) {
	for _, c := range []struct {
		spec  Spec
		words string
		cells []string
	}{
		{as(bigint, Bytes), "BIGINT needs 8 bytes, found 5; if the cell holds digits, add encoding=text", []string{"12345"}},
		{as(bigint, Bytes), "needs 8 bytes", []string{"", "123456789"}},
		{as(Type{Kind: Int, Size: 3}, Bytes), "out of range for MEDIUMINT", []string{unhex("00800000")}},
		{as(Type{Kind: Uint, Size: 1}, Phoenix), "ends at 127", []string{"\x80"}},
		{as(tinyint, AsText), "out of range", []string{"128", "-129", "18446744073709551617", "99999999999999999999"}},
		{as(bigint, AsText), "not an integer", []string{"", "-", "7.9", " 7", "1e3", "000000000000000000001"}},
		{as(bigint, AsText).canonical(), "not spelled", []string{"007", "+7", "-0"}},
		{as(decimal(5, 2), AsText).canonical(), "not spelled", []string{"1.5", "01.50", "-0.00", ".50"}},
		{as(double, AsText).canonical(), "not spelled", []string{"1.50", "1", "-0.0"}},
		{as(double, AsText), "not a number", []string{"", ".", "NaN", "Infinity", "0x1p2", "1_0", "1e"}},
		{as(double, AsText), "out of range", []string{"1e999", "1e-999"}},
		{as(decimal(5, 2), AsText), "greater scale", []string{"1.005", "1e-99999999999999999999"}},
		{as(decimal(5, 2), AsText), "out of range", []string{"1000", "1e99999999999999999999"}},
		{as(decimal(5, 2), Bytes), "encoding=text", []string{"", "1.5", "123.45"}},
		{as(boolean, AsText), "not true", []string{"", "yes", "2", "falſe"}},
		{as(datetime(0), Bytes), "DATETIME(3)", []string{unhex("0000000000000001")}},
		{as(datetime(3), AsText), "DATETIME(6)", []string{"2024-01-01 00:00:00.0001"}},
		{as(datetime(6), AsText), "more than six", []string{"2024-01-01 00:00:00.0000001"}},
		{as(date, Bytes), "not midnight UTC, so it is no DATE; declare the column DATETIME(3)", []string{unhex("00000000000003E8")}},
		{as(date, Bytes), "0001 to 9999", []string{unhex("7FFFFFFFFFFFFFFF"), unhex("0000E677D21FDC00")}},
		{as(date, AsText), "0001 to 9999", []string{"0000-01-01"}},
		{as(date, AsText), "format=", []string{"2023-02-29", "2024-13-01", "2024-1-1", "2024-01-00", "2024/01/01"}},
		{as(datetime(0), AsText), "format=", []string{"2024-01-01", "2024-01-01 24:00:00", "2024-01-01 00:00:60", "2024-01-01 00:00:00."}},
		{as(Type{Kind: Time}, AsText), "838:59:59", []string{"839:00:00"}},
		{as(Type{Kind: Text, Length: 2}, Bytes), "too long for VARCHAR(2)", []string{"aéb"}},
		{as(varchar, Bytes), "VARBINARY", []string{"\xff", "\xed\xa0\x80"}},
		{as(varbinary, AsText).with(FormatBase64), "not Base64", []string{"A", "AQJ", "AQ\nI"}},
		{as(bigint, Ordered), "order=", []string{unhex("D37FFFFFFFFFFFFFFE")}},
	} {
		for _, cell := range c.cells {
			_, err := must(New(c.spec)).Decode([]byte(cell), new([]byte))
			wantError(t, cell, err, c.words)
		}
	}
}

func TestAppendRefusesLoss(t *testing.T) {
	for _, c := range []struct {
		spec  Spec
		value Value
		words string
	}{
		{as(tinyint, Bytes), IntValue(128), "out of range"},
		{as(tinyint, Bytes), Value{Null: true}, "NULL"},
		{as(Type{Kind: Float, Size: 4}, Bytes), FloatValue(0.1), "DOUBLE"},
		{as(double, Bytes), FloatValue(math.Inf(1)), "infinities"},
		{as(double, Phoenix).with(FormatUnsigned), FloatValue(-1), "negative"},
		{as(decimal(3, 0), AsText), IntValue(1000), "out of range"},
		{as(decimal(40, 0), Ordered), decimal(40, 0).DecimalValue(bigOf("12345678901234567890123456789012")), "31 significant"},
		{as(datetime(6), Bytes), IntValue(1), "format=micros"},
		{as(datetime(0), Bytes).with(FormatReverseMillis), IntValue(-second), "before 1970"},
		{as(date, AsText).with("%y%m%d"), at("1969-01-01"), "without loss"},
		{as(varchar, Phoenix), text(""), "NULL"},
		{as(varchar, Ordered), text("a\x00"), "zero byte"},
		{as(charOf(2), Phoenix), text("éé"), "VARCHAR"},
	} {
		_, err := must(New(c.spec)).Append(nil, c.value)
		wantError(t, c.spec, err, c.words)
	}
}

func TestNewRefusesNonsense(t *testing.T) {
	for spec, words := range map[Spec]string{
		as(bigint, "avro"):                       "unknown encoding",
		as(Type{Kind: Int, Size: 5}, Bytes):      "cannot be stored",
		as(decimal(66, 0), Bytes):                "cannot be stored",
		as(bigint, Bytes).with(FormatSeconds):    "does not apply to BIGINT",
		as(varbinary, Ordered).with("raw"):       "format=copy",
		as(date, Bytes).with("nanos"):            "use seconds",
		as(date, Phoenix).with("%Y"):             "encoding=text",
		as(date, AsText).with("%Y%c"):            "no fixed width",
		as(date, AsText).with("%Y%"):             "unknown code",
		as(date, AsText).with("%Y%d"):            "none left out",
		as(date, AsText).with("%Y%m%m"):          "once",
		as(datetime(0), AsText).with("%Y%m%d%h"): "%p",
		as(Type{Kind: Uint, Size: 4}, Ordered):   "signed type",
	} {
		_, err := New(spec)
		wantError(t, spec, err, words)
	}
}

func TestCover(t *testing.T) {
	for _, c := range []struct {
		spec   Spec
		domain Domain
		want   string
	}{
		{as(tinyint, Bytes), closed(tinyint, IntValue(-2), IntValue(3)), `["\x00", "\x03\x00") ["\xFE", "\xFF\x00")`},
		{as(tinyint, Bytes), tinyint.Only(IntValue(300)), "none"},
		{as(Type{Kind: Float, Size: 4}, Bytes), double.Only(FloatValue(0)), `"\x00\x00\x00\x00" "\x80\x00\x00\x00"`},
		{as(bigint, AsText), bigint.Only(IntValue(13)), "all"},
		{as(bigint, AsText).canonical(), bigint.Only(IntValue(13)), `"13"`},
		{as(bigint, AsText).canonical(), closed(bigint, IntValue(1), IntValue(3)), "all"},
		{as(date, AsText), date.Only(at("2024-01-01")), "all"},
		{as(charOf(3), Bytes), varchar.Only(text("a")), `"a" ["a ", "a !")`},
		{as(varchar, Phoenix), Domain{Values: span.Below([]byte("b"))}, `["\x00", "b")`},
	} {
		if got := must(New(c.spec)).Cover(c.domain.Values).String(); got != c.want {
			t.Errorf("%+v: got %s, want %s", c.spec, got, c.want)
		}
	}
}

// sampleCell returns a cell of some value that c can write.
func sampleCell(c *Codec) []byte {
	candidates := []Value{at("2024-03-01"), IntValue(3600 * second), IntValue(-123), IntValue(1), {Word: 7}}
	switch typ := c.Type(); {
	case typ.Kind == Float:
		candidates = []Value{FloatValue(1.5)}
	case typ.Kind == Decimal:
		candidates = []Value{typ.DecimalValue(bigOf("-123"))}
	case !typ.IsWord():
		candidates = []Value{text("ab"), text("a")}
	}
	for _, v := range candidates {
		if cell, err := c.Append(nil, v); err == nil {
			return cell
		}
	}
	return nil
}

func TestDecodeDoesNotAllocate(t *testing.T) {
	arena := make([]byte, 0, 1024)
	for _, spec := range allSpecs {
		c := must(New(spec))
		cell := sampleCell(c)
		if allocs := testing.AllocsPerRun(3, func() {
			arena = arena[:0]
			if v, err := c.Decode(cell, &arena); err != nil || v.Null {
				t.Fatalf("%+v: %q read as %v, %v", spec, cell, v, err)
			}
		}); allocs > 0 {
			t.Errorf("%+v: %v allocations", spec, allocs)
		}
		if bad := slices.Repeat([]byte{0xF7}, 5); testing.AllocsPerRun(3, func() { arena = arena[:0]; _, _ = c.Decode(bad, &arena) }) > 1 {
			t.Errorf("%+v: failing allocates more than once", spec)
		}
	}
}

func FuzzDecode(f *testing.F) {
	var codecs []*Codec
	for i, spec := range allSpecs {
		if codecs = append(codecs, must(New(spec))); i%5 == 0 {
			f.Add(uint16(i), sampleCell(codecs[i]))
		}
	}
	f.Fuzz(func(t *testing.T, which uint16, cell []byte) {
		c := codecs[int(which)%len(codecs)]
		v, err := c.Decode(cell, new([]byte))
		if err == nil && !v.Null && !c.Cover(c.Type().Only(v).Values).Contains(cell) {
			t.Errorf("%+v: %q is not in the cover of its value %v", c.spec, cell, v)
		}
	})
}
