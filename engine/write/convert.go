package write

import (
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/hbasesource/span"
	"github.com/hsqld/hsqld/internal/usage"
)

// flaw is MySQL's error code for what is wrong with a value, or 0.
type flaw int

const (
	isNull      flaw = 1048
	outOfRange  flaw = 1264
	truncated   flaw = 1265
	badTime     flaw = 1292
	noDefault   flaw = 1364
	badValue    flaw = 1366
	tooLong     flaw = 1406
	invalidJSON flaw = 3140
)

var null = codec.Value{Null: true}

// converter turns SQL values into a column's, as MySQL does in strict mode.
type converter struct {
	zone   *time.Location
	ignore bool  // a flaw is a warning, and the nearest value is stored
	row    int64 // for messages
}

// convert returns the value to store. Its bytes may be those of v.
func (c *converter) convert(ctx *sql.Context, column *mapping.Column, v any, from sql.Type) (codec.Value, error) {
	if v == nil {
		if column.Nullable && (column.Role != mapping.KeyPart || !column.InvalidNull) {
			return null, nil
		}
		return c.tolerate(ctx, column, Zero(column), isNull, "")
	}
	if column.Type.Type() == sqltypes.TypeJSON {
		if err := budget.Parse(usage.From(ctx), v); err != nil {
			return null, err
		}
	}
	nearest, problem := c.nearest(ctx, column, v, from)
	if problem == 0 {
		return nearest, nil
	}
	return c.tolerate(ctx, column, nearest, problem, text(ctx, v, from))
}

// tolerate returns nearest under IGNORE, unless MySQL would store a value that HBase's encodings lack.
func (c *converter) tolerate(ctx *sql.Context, column *mapping.Column, nearest codec.Value, problem flaw, given string) (codec.Value, error) {
	err := c.describe(column, problem, given)
	if !c.ignore || problem == invalidJSON || nearest.Null && !column.Nullable {
		return null, err
	}
	if problem == tooLong {
		err = c.describe(column, truncated, given)
	}
	warn(ctx, err)
	return nearest, nil
}

func (c *converter) describe(column *mapping.Column, problem flaw, given string) *mysql.SQLError {
	atRow := func(state, what string) *mysql.SQLError {
		return mysql.NewSQLError(int(problem), state, "%s for column '%s' at row %d", what, column.Name, c.row)
	}
	if given = given[:min(len(given), 128)]; !utf8.ValidString(given) {
		given = span.Escape([]byte(given))
	}
	switch problem {
	case isNull:
		return mysql.NewSQLError(int(problem), "23000", "Column '%s' cannot be null", column.Name)
	case noDefault:
		return mysql.NewSQLError(int(problem), "", "Field '%s' doesn't have a default value", column.Name)
	case outOfRange:
		return atRow("22003", "Out of range value")
	case truncated:
		return atRow("01000", "Data truncated")
	case tooLong:
		return atRow("22001", "Data too long")
	case invalidJSON:
		return atRow("22032", "Invalid JSON text")
	case badTime:
		return atRow("22007", "Incorrect "+kindNames[column.Codec.Type().Kind]+" value: '"+given+"'")
	}
	return atRow("", "Incorrect "+kindNames[column.Codec.Type().Kind]+" value: '"+given+"'")
}

var kindNames = map[codec.Kind]string{
	codec.Int: "integer", codec.Uint: "integer", codec.Bool: "integer", codec.Float: "double", codec.Decimal: "decimal",
	codec.Date: "date", codec.Datetime: "datetime", codec.Time: "time", codec.Text: "string", codec.Binary: "string",
}

// Zero returns MySQL's implicit default for a column, or NULL for the zero date, which cannot be stored.
func Zero(column *mapping.Column) codec.Value {
	switch t := column.Type.(type) {
	case sql.EnumType:
		return codec.Value{Bytes: []byte(t.Values()[0])}
	case types.JsonType:
		return codec.Value{Bytes: []byte("null")}
	}
	switch stored := column.Codec.Type(); stored.Kind {
	case codec.Date, codec.Datetime:
		return null
	case codec.Text, codec.Binary, codec.Uint:
		return codec.Value{}
	case codec.Float:
		return codec.FloatValue(0)
	case codec.Decimal:
		return decimalValue(stored, new(apd.Decimal))
	}
	return codec.IntValue(0)
}

// Convert returns a value as a column stores it.
func Convert(ctx *sql.Context, column *mapping.Column, zone *time.Location, v any, from sql.Type) (codec.Value, error) {
	return (&converter{zone: zone, row: 1}).convert(ctx, column, v, from)
}

func (c *converter) nearest(ctx *sql.Context, column *mapping.Column, v any, from sql.Type) (codec.Value, flaw) {
	switch column.Type.Type() {
	case sqltypes.Enum, sqltypes.Set:
		if _, isNumber := from.(sql.NumberType); !isNumber {
			v = text(ctx, v, from)
		}
		return c.stock(ctx, column, v, truncated)
	case sqltypes.TypeJSON:
		return fitJSON(ctx, v, from)
	case sqltypes.Year:
		return c.stock(ctx, column, v, outOfRange)
	case sqltypes.Bit:
		return c.stock(ctx, column, v, tooLong)
	}
	switch stored := column.Codec.Type(); stored.Kind {
	case codec.Text, codec.Binary:
		return fitString(stored, types.IsTextBlob(column.Type), bytesOf(ctx, v, from))
	case codec.Date, codec.Datetime:
		return c.fitDate(ctx, column, v, from)
	case codec.Time:
		return fitTime(text(ctx, v, from), value.Fraction(column.Type))
	default:
		number, problem := numberOf(ctx, stored, v, from)
		fitted, inRange := fitNumber(stored, number)
		if !inRange {
			problem = outOfRange
		}
		return fitted, problem
	}
}

// stock leaves a conversion to go-mysql-server.
func (c *converter) stock(ctx *sql.Context, column *mapping.Column, v any, problem flaw) (codec.Value, flaw) {
	converted, inRange, err := column.Type.Convert(ctx, v)
	if err == nil && inRange == sql.InRange && converted != any(uint16(0)) { // no member of an ENUM has that number
		if stored, err := column.Unbox(ctx, converted, c.zone); err == nil {
			return stored, 0
		}
	}
	if types.IsEnum(column.Type) {
		return null, problem
	}
	return Zero(column), problem
}

func text(ctx *sql.Context, v any, from sql.Type) string {
	s, _ := value.String(ctx, v, from) // the engine can print any value that it has typed
	return s
}

func bytesOf(ctx *sql.Context, v any, from sql.Type) []byte {
	if raw, ok := v.([]byte); ok {
		return raw
	}
	return []byte(text(ctx, v, from))
}

func fitString(t codec.Type, limitIsBytes bool, raw []byte) (codec.Value, flaw) {
	if t.Kind == codec.Binary {
		if len(raw) > t.Length {
			return codec.Value{Bytes: raw[:t.Length]}, tooLong
		}
		if t.Fixed {
			raw = append(raw[:len(raw):len(raw)], make([]byte, t.Length-len(raw))...)
		}
		return codec.Value{Bytes: raw}, 0
	}
	var problem flaw
	if len(raw) > t.Length || !utf8.Valid(raw) {
		end := 0
		for count := 0; end < len(raw); count++ {
			r, size := utf8.DecodeRune(raw[end:])
			if r == utf8.RuneError && size == 1 {
				problem = badValue
				break
			}
			if count == t.Length || limitIsBytes && end+size > t.Length {
				if strings.Trim(string(raw[end:]), " ") != "" {
					problem = tooLong
				}
				break
			}
			end += size
		}
		raw = raw[:end]
	}
	for t.Fixed && len(raw) > 0 && raw[len(raw)-1] == ' ' {
		raw = raw[:len(raw)-1]
	}
	return codec.Value{Bytes: raw}, problem
}
