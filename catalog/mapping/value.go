package mapping

import (
	"context"
	"fmt"
	"math/big"
	"reflect"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/exactjson"
)

// Boxer returns the function that turns the column's decoded values, other than NULL, into the SQL
// engine's. The results share no memory with the input. Only TIMESTAMP depends on the zone.
func (c *Column) Boxer(zone *time.Location) func(codec.Value) any {
	switch c.Type.Type() {
	case sqltypes.Int8:
		return func(v codec.Value) any { return int8(v.Int()) }
	case sqltypes.Int16, sqltypes.Year:
		return func(v codec.Value) any { return int16(v.Int()) }
	case sqltypes.Int24, sqltypes.Int32:
		return func(v codec.Value) any { return int32(v.Int()) }
	case sqltypes.Int64:
		return func(v codec.Value) any { return v.Int() }
	case sqltypes.Uint8:
		return func(v codec.Value) any { return uint8(v.Word) }
	case sqltypes.Uint16:
		return func(v codec.Value) any { return uint16(v.Word) }
	case sqltypes.Uint24, sqltypes.Uint32:
		return func(v codec.Value) any { return uint32(v.Word) }
	case sqltypes.Uint64, sqltypes.Bit:
		return func(v codec.Value) any { return v.Word }
	case sqltypes.Float32:
		return func(v codec.Value) any { return float32(v.Float()) }
	case sqltypes.Float64:
		return func(v codec.Value) any { return v.Float() }
	case sqltypes.Decimal:
		stored := c.Codec.Type()
		return func(v codec.Value) any { return boxDecimal(stored, v) }
	case sqltypes.Time:
		return func(v codec.Value) any { return types.Timespan(v.Int()) }
	case sqltypes.Date, sqltypes.Datetime:
		return func(v codec.Value) any { return time.UnixMicro(v.Int()).UTC() }
	case sqltypes.Timestamp:
		// The engine holds every time as a wall clock reading that is labelled UTC.
		return func(v codec.Value) any {
			instant := time.UnixMicro(v.Int())
			_, offset := instant.In(zone).Zone()
			return instant.UTC().Add(time.Duration(offset) * time.Second)
		}
	case sqltypes.Binary, sqltypes.VarBinary, sqltypes.Blob:
		return func(v codec.Value) any { return append([]byte{}, v.Bytes...) }
	case sqltypes.Enum, sqltypes.Set, sqltypes.TypeJSON:
		isJSON := types.IsJSON(c.Type)
		return func(v codec.Value) any {
			if isJSON {
				if document, ok := exactjson.Rescue(v.Bytes); ok {
					return document
				}
			}
			boxed, _, _ := c.Type.Convert(context.Background(), string(v.Bytes)) // memberTest passed it
			return boxed
		}
	}
	return func(v codec.Value) any { return string(v.Bytes) }
}

func boxDecimal(t codec.Type, v codec.Value) *apd.Decimal {
	if t.IsWord() {
		return apd.New(v.Int(), -int32(t.Scale))
	}
	return ScaledDecimal(t.Unscaled(new(big.Int), v), t.Scale)
}

// ScaledDecimal returns unscaled / 10^scale.
func ScaledDecimal(unscaled *big.Int, scale int) *apd.Decimal {
	var coefficient apd.BigInt
	return apd.NewWithBigInt(coefficient.SetMathBigInt(unscaled), -int32(scale))
}

// Unbox undoes Boxer for a value that the column's Type.Convert has returned.
func (c *Column) Unbox(ctx context.Context, boxed any, zone *time.Location) (codec.Value, error) {
	switch v := boxed.(type) {
	case nil:
		return codec.Value{Null: true}, nil
	case string:
		return codec.Value{Bytes: []byte(v)}, nil
	case []byte:
		return codec.Value{Bytes: v}, nil
	case time.Time:
		if c.Type.Type() == sqltypes.Timestamp {
			v = time.Date(v.Year(), v.Month(), v.Day(), v.Hour(), v.Minute(), v.Second(), v.Nanosecond(), zone)
		}
		return codec.IntValue(v.UnixMicro()), nil
	case *apd.Decimal:
		return unboxDecimal(c.Codec.Type(), v)
	case sql.JSONWrapper:
		text, err := types.MarshallJson(ctx, v)
		return codec.Value{Bytes: text}, err
	}
	switch number := reflect.ValueOf(boxed); {
	case number.CanInt():
		return codec.IntValue(number.Int()), nil
	case number.CanFloat():
		return codec.FloatValue(number.Float()), nil
	case number.CanUint():
		return c.unboxUnsigned(number.Uint())
	}
	return codec.Value{}, fmt.Errorf("column %s cannot hold a value of Go type %T", c.Name, boxed)
}

func (c *Column) unboxUnsigned(n uint64) (codec.Value, error) {
	switch t := c.Type.(type) {
	case sql.EnumType:
		name, _ := t.At(int(n))
		return codec.Value{Bytes: []byte(name)}, nil
	case sql.SetType:
		names, err := t.BitsToString(n)
		return codec.Value{Bytes: []byte(names)}, err
	}
	return codec.Value{Word: n}, nil
}

func unboxDecimal(t codec.Type, d *apd.Decimal) (codec.Value, error) {
	var scaled apd.Decimal
	if _, err := apd.BaseContext.WithPrecision(uint32(t.Precision)).Quantize(&scaled, d, -int32(t.Scale)); err != nil {
		return codec.Value{}, fmt.Errorf("%s is out of range for DECIMAL(%d,%d)", d.Text('f'), t.Precision, t.Scale)
	}
	unscaled := scaled.Coeff.MathBigInt()
	if scaled.Negative {
		unscaled.Neg(unscaled)
	}
	return t.DecimalValue(unscaled), nil
}
