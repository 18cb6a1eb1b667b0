package mapping

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/planbuilder"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
	"github.com/dolthub/vitess/go/vt/proto/query"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/timetype"
)

// ByCodePoint is the collation that agrees with HBase's byte order.
const ByCodePoint = sql.Collation_utf8mb4_0900_bin

// Describe returns the Type and Collation of a ColumnDefinition for t.
func Describe(t sql.Type) (name, collation string) {
	collated, ok := t.(sql.TypeWithCollation)
	if !ok || collated.Collation() == sql.Collation_binary {
		return t.String(), ""
	}
	if id := collated.Collation(); id != ByCodePoint && id != sql.Collation_Unspecified {
		collation = id.Name()
	}
	return collated.StringWithTableCollation(collated.Collation()), collation
}

func (d ColumnDefinition) sqlType() (sql.Type, error) {
	if t, ok := timetype.Parse(d.Type); ok {
		return t, nil
	}
	t, err := planbuilder.ParseColumnTypeString(context.Background(), d.Type)
	if err != nil {
		return nil, fmt.Errorf("type %s: %w", d.Type, err)
	}
	collated, ok := t.(sql.TypeWithCollation)
	if !ok || collated.Collation() == sql.Collation_binary {
		return t, nil
	}
	collation := ByCodePoint
	if d.Collation != "" {
		if collation, err = sql.ParseCollation("", d.Collation, false); err != nil {
			return nil, err
		}
	}
	return collated.WithNewCollation(collation)
}

var fixedTypes = map[query.Type]codec.Type{
	sqltypes.Int8:    {Kind: codec.Int, Size: 1},
	sqltypes.Int16:   {Kind: codec.Int, Size: 2},
	sqltypes.Int24:   {Kind: codec.Int, Size: 3},
	sqltypes.Int32:   {Kind: codec.Int, Size: 4},
	sqltypes.Int64:   {Kind: codec.Int, Size: 8},
	sqltypes.Uint8:   {Kind: codec.Uint, Size: 1},
	sqltypes.Uint16:  {Kind: codec.Uint, Size: 2},
	sqltypes.Uint24:  {Kind: codec.Uint, Size: 3},
	sqltypes.Uint32:  {Kind: codec.Uint, Size: 4},
	sqltypes.Uint64:  {Kind: codec.Uint, Size: 8},
	sqltypes.Float32: {Kind: codec.Float, Size: 4},
	sqltypes.Float64: {Kind: codec.Float, Size: 8},
	sqltypes.Year:    {Kind: codec.Int, Size: 2},
	sqltypes.Bit:     {Kind: codec.Uint, Size: 8},
	sqltypes.Date:    {Kind: codec.Date},
	sqltypes.Enum:    {Kind: codec.Text},
	sqltypes.Set:     {Kind: codec.Text},

	sqltypes.TypeJSON: {Kind: codec.Text},
}

// storedType returns the form in which values of t are stored and computed on.
func storedType(t sql.Type) (codec.Type, error) {
	if number, ok := t.(sql.NumberType); ok && t.Type() == sqltypes.Int8 && number.DisplayWidth() == 1 {
		return codec.Type{Kind: codec.Bool, Size: 1}, nil
	}
	if stored, ok := fixedTypes[t.Type()]; ok {
		return stored, nil
	}
	switch t := t.(type) {
	case sql.DecimalType:
		return codec.Type{Kind: codec.Decimal, Precision: int(t.Precision()), Scale: int(t.Scale())}, nil
	case timetype.Type:
		return codec.Type{Kind: codec.Time, Scale: t.Precision()}, nil
	case sql.DatetimeType:
		return codec.Type{Kind: codec.Datetime, Scale: t.Precision()}, nil
	case sql.StringType:
		stored := codec.Type{Kind: codec.Text, Length: int(t.MaxCharacterLength())}
		stored.Fixed = t.Type() == sqltypes.Char || t.Type() == sqltypes.Binary
		if types.IsTextBlob(t) {
			stored.Length = int(t.MaxByteLength())
		}
		if t.Collation() == sql.Collation_binary {
			stored.Kind = codec.Binary
		}
		return stored, nil
	}
	return codec.Type{}, fmt.Errorf("type %s is not supported; map the cell as VARBINARY or LONGBLOB", t)
}

// comparesAsStored reports whether SQL compares values of t just as their stored form compares.
func comparesAsStored(t sql.Type) bool {
	switch t.Type() {
	case sqltypes.Enum, sqltypes.Set, sqltypes.TypeJSON, sqltypes.Year, sqltypes.Bit:
		return false
	}
	text, ok := t.(sql.StringType)
	return !ok || text.Collation() == ByCodePoint || text.Collation() == sql.Collation_binary
}

// memberTest returns a test for the types that hold fewer values than their stored form, else nil.
func memberTest(t sql.Type) func(codec.Value) error {
	holds := func(wider string, test func(codec.Value) bool) func(codec.Value) error {
		refusal := fmt.Errorf("the value is no %s that this column allows; give the column a wider type, such as %s", t.Type(), wider)
		return func(v codec.Value) error {
			if v.Null || test(v) {
				return nil
			}
			return refusal
		}
	}
	switch t := t.(type) {
	case types.JsonType:
		return holds("LONGTEXT", func(v codec.Value) bool { return json.Valid(v.Bytes) })
	case sql.EnumType:
		return holds("TEXT", func(v codec.Value) bool {
			name, ok := t.At(t.IndexOf(string(v.Bytes)))
			return ok && strings.EqualFold(name, string(v.Bytes))
		})
	case sql.SetType:
		return holds("TEXT", func(v codec.Value) bool {
			_, _, err := t.Convert(context.Background(), string(v.Bytes))
			return err == nil
		})
	case types.BitType:
		return holds("BIT(64)", func(v codec.Value) bool { return v.Word>>t.NumberOfBits() == 0 })
	}
	switch t.Type() {
	case sqltypes.Year:
		return holds("SMALLINT", func(v codec.Value) bool { return v.Int() == 0 || v.Int() >= 1901 && v.Int() <= 2155 })
	case sqltypes.Timestamp:
		return holds("DATETIME", func(v codec.Value) bool { return v.Int() >= 1e6 && v.Int() < (math.MaxInt32+1)*1e6 })
	}
	return nil
}
