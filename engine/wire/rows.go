package wire

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"

	sqlvalue "github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/internal/usage"
)

// rowEncoder writes the rows of one result. Strings, numbers and times in their usual Go
// types cost no allocation; other values go through their SQL type's own formatting.
type rowEncoder struct {
	ctx     *sql.Context
	columns []column
	binary  bool
	scratch []byte
	memory  usage.Hold // of the longest row so far
}

func (e *rowEncoder) appendRow(out []byte, row sql.Row) (_ []byte, err error) {
	// A binary row opens with a zero byte and a bitmap of its NULLs that skips two bits.
	const skippedBits = 2
	bitmap := len(out) + 1
	if e.binary {
		for range 1 + (len(e.columns)+skippedBits+7)/8 {
			out = append(out, 0)
		}
	}
	for i := range e.columns {
		switch c := &e.columns[i]; {
		case row[i] != nil && c.wireType != sqltypes.Null:
			if out, err = e.appendValue(out, c, row[i]); err != nil {
				return nil, fmt.Errorf("column %s: %w", c.name, err)
			}
			if len(out) > keptBytes { // one value may stand in any number of columns
				if err := e.memory.Set(max(e.memory.Bytes(), 2*len(out))); err != nil {
					return nil, err
				}
			}
		case e.binary:
			out[bitmap+(i+skippedBits)/8] |= 1 << ((i + skippedBits) % 8)
		default:
			out = append(out, nullMarker)
		}
	}
	return out, nil
}

func (e *rowEncoder) appendValue(out []byte, c *column, value any) ([]byte, error) {
	switch {
	case c.isString:
		return e.appendString(out, c, value)
	case c.integerBytes > 0 && c.wireType != sqltypes.Year:
		if n, negative, ok := asInteger(value); ok {
			return e.appendInteger(out, c, n, negative)
		}
	case sqltypes.IsFloat(c.wireType):
		return e.appendFloat(out, c, value)
	case c.wireType == sqltypes.Datetime || c.wireType == sqltypes.Timestamp || c.wireType == sqltypes.Date:
		if t, ok := value.(time.Time); ok && isPlainTime(c, t) {
			return e.appendTime(out, c, t), nil
		}
	}
	return e.appendFormatted(out, c, value)
}

func (e *rowEncoder) appendString(out []byte, c *column, value any) ([]byte, error) {
	var text []byte
	switch value := value.(type) {
	case string:
		if c.recode == nil {
			return appendSized(out, value), nil
		}
		text = []byte(value)
	case []byte:
		text = value
	case float64: // the engine's own formatting would drop the sign
		text = sqlvalue.AppendDouble(nil, value)
	case float32:
		text = sqlvalue.AppendSingle(nil, value)
	default:
		return e.appendFormatted(out, c, value)
	}
	if c.recode != nil {
		text = c.recode.EncodeReplaceUnknown(text)
	}
	return appendSized(out, text), nil
}

// asInteger returns a Go integer's bits, in two's complement if it is negative.
func asInteger(value any) (bits uint64, negative, ok bool) {
	switch n := value.(type) {
	case int64:
		return uint64(n), n < 0, true
	case int32:
		return uint64(n), n < 0, true
	case int16:
		return uint64(n), n < 0, true
	case int8:
		return uint64(n), n < 0, true
	case int:
		return uint64(n), n < 0, true
	case uint64:
		return n, false, true
	case uint32:
		return uint64(n), false, true
	case uint16:
		return uint64(n), false, true
	case uint8:
		return uint64(n), false, true
	}
	return 0, false, false
}

func (e *rowEncoder) appendInteger(out []byte, c *column, bits uint64, negative bool) ([]byte, error) {
	if e.binary {
		if !fits(c, bits, negative) {
			return nil, newError(1690, "The value of column '%s' is out of range for its type %s: CAST it to a wider one", c.name, c.sqlType)
		}
		return appendUint(out, bits, c.integerBytes), nil
	}
	start := len(out)
	if out = append(out, 0); negative {
		return closeShort(strconv.AppendInt(out, int64(bits), 10), start), nil
	}
	return closeShort(strconv.AppendUint(out, bits, 10), start), nil
}

func fits(c *column, bits uint64, negative bool) bool {
	width := 8 * c.integerBytes
	if !sqltypes.IsSigned(c.wireType) {
		return !negative && bits>>width == 0
	}
	if negative {
		bits = ^bits
	}
	return bits>>(width-1) == 0
}

// closeShort fills in the length byte at start, of a value known to be under 251 bytes.
func closeShort(out []byte, start int) []byte {
	out[start] = byte(len(out) - start - 1)
	return out
}

func (e *rowEncoder) appendFloat(out []byte, c *column, value any) ([]byte, error) {
	var f float64
	switch n := value.(type) {
	case float64:
		f = n
	case float32:
		f = float64(n)
	default:
		converted, _, err := types.Float64.Convert(e.ctx, value)
		if err != nil {
			return nil, err
		}
		f, _ = converted.(float64)
	}
	if f == 0 {
		f = 0 // some of the engine's nodes drop the sign of -0, and an answer must not depend on the plan
	}
	single := c.wireType == sqltypes.Float32
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return nil, newError(1690, "DOUBLE value is out of range in '%s'", c.name)
	case e.binary && single:
		return appendUint(out, uint64(math.Float32bits(float32(f))), 4), nil
	case e.binary:
		return appendUint(out, math.Float64bits(f), 8), nil
	case single:
		return closeShort(sqlvalue.AppendSingle(append(out, 0), float32(f)), len(out)), nil
	}
	return closeShort(sqlvalue.AppendDouble(append(out, 0), f), len(out)), nil
}

// appendFormatted sends the text that the column's type gives for value. Where the binary
// protocol has a form of its own for the type, the text is converted to that.
func (e *rowEncoder) appendFormatted(out []byte, c *column, value any) ([]byte, error) {
	if e.scratch == nil {
		e.scratch = make([]byte, 0, 128)
	}
	formatted, err := c.sqlType.SQL(e.ctx, e.scratch, value)
	if err != nil {
		return nil, err
	}
	text := formatted.Raw()
	if !e.binary {
		return appendSized(out, text), nil
	}
	switch {
	case c.integerBytes > 0 && sqltypes.IsSigned(c.wireType):
		n, err := strconv.ParseInt(string(text), 10, 64)
		return appendUint(out, uint64(n), c.integerBytes), err
	case c.integerBytes > 0:
		n, err := strconv.ParseUint(string(text), 10, 64)
		return appendUint(out, n, c.integerBytes), err
	case c.wireType == sqltypes.Time:
		return appendBinaryDuration(out, text), nil
	case c.wireType == sqltypes.Datetime || c.wireType == sqltypes.Timestamp || c.wireType == sqltypes.Date:
		return parseMoment(text).appendBinary(out), nil
	}
	return appendSized(out, text), nil
}
