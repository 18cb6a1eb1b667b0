package wire

import (
	"math"
	"slices"
	"strconv"

	"github.com/dolthub/vitess/go/vt/sqlparser"
)

// The protocol's type codes whose values are not sized strings, or need their own literal.
const (
	typeDecimal    = 0
	typeTiny       = 1
	typeShort      = 2
	typeLong       = 3
	typeFloat      = 4
	typeDouble     = 5
	typeNull       = 6
	typeTimestamp  = 7
	typeLongLong   = 8
	typeInt24      = 9
	typeDate       = 10
	typeTime       = 11
	typeDatetime   = 12
	typeYear       = 13
	typeNewDecimal = 246
	typeTinyBlob   = 249
	typeBlob       = 252

	unsignedParameter = 0x80
)

var parameterBytes = map[byte]int{typeTiny: 1, typeShort: 2, typeYear: 2, typeLong: 4, typeInt24: 4, typeLongLong: 8}

// readParameters turns the values of COM_STMT_EXECUTE into literals, named as the parser
// names placeholders.
func (c *conn) readParameters(statement *preparedStatement, body *decoder) (map[string]sqlparser.Expr, error) {
	count := statement.parameters
	if count == 0 || statement.longDataErr != nil {
		return nil, statement.longDataErr
	}
	nulls := body.bytes(uint64(count+7) / 8)
	if body.uint(1) == 1 {
		statement.types = slices.Clone(body.bytes(uint64(2 * count)))
	}
	if body.short || len(statement.types) == 0 {
		return nil, errMalformed
	}
	bindings := make(map[string]sqlparser.Expr, count)
	for i := range count {
		var value sqlparser.Expr
		var err error
		code, flags := statement.types[2*i], statement.types[2*i+1]
		if data, ok := statement.longData[i]; ok {
			value, err = c.stringLiteral(code, data)
		} else if code == typeNull || nulls[i/8]&(1<<(i%8)) != 0 {
			value = &sqlparser.NullVal{}
		} else {
			value, err = c.readLiteral(body, code, flags&unsignedParameter != 0)
		}
		if err != nil {
			return nil, err
		}
		bindings["v"+strconv.Itoa(i+1)] = value
	}
	if body.short {
		return nil, errMalformed
	}
	return bindings, nil
}

func (c *conn) readLiteral(body *decoder, code byte, unsigned bool) (sqlparser.Expr, error) {
	if size, ok := parameterBytes[code]; ok {
		bits, spare := body.uint(size), 64-8*size
		if unsigned {
			return sqlparser.NewIntVal(strconv.AppendUint(nil, bits, 10)), nil
		}
		return sqlparser.NewIntVal(strconv.AppendInt(nil, int64(bits<<spare)>>spare, 10)), nil
	}
	switch code {
	case typeFloat:
		return floatLiteral(float64(math.Float32frombits(uint32(body.uint(4)))))
	case typeDouble:
		return floatLiteral(math.Float64frombits(body.uint(8)))
	case typeDate, typeDatetime, typeTimestamp:
		return sqlparser.NewStrVal(momentText(body.sized(), code != typeDate)), nil
	case typeTime:
		return sqlparser.NewStrVal(durationText(body.sized())), nil
	case typeDecimal, typeNewDecimal:
		return sqlparser.NewFloatVal(slices.Clone(body.sized())), nil
	}
	return c.stringLiteral(code, slices.Clone(body.sized()))
}

// floatLiteral has an exponent, without which the engine would read a DECIMAL.
func floatLiteral(f float64) (sqlparser.Expr, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return nil, newError(1690, "DOUBLE value is out of range: a parameter is %v", f)
	}
	return sqlparser.NewFloatVal(strconv.AppendFloat(nil, f, 'e', -1, 64)), nil
}

func (c *conn) stringLiteral(code byte, data []byte) (sqlparser.Expr, error) {
	if code < typeTinyBlob || code > typeBlob {
		if err := c.checkCharset(string(data)); err != nil {
			return nil, err
		}
	}
	return sqlparser.NewStrVal(data), nil
}
