// Package value converts between numbers, text and times as MySQL does. It works on the values
// and types of go-mysql-server, and never changes a value that it is given.
package value

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/mysql"
	"github.com/dolthub/vitess/go/sqltypes"
)

// Kind is a family of types that convert and compare alike.
type Kind int

// The kinds. Numbers are in the order in which they absorb one another.
const (
	Null Kind = iota
	Signed
	Unsigned
	Fixed // DECIMAL
	Double
	Date
	Datetime
	Time
	Text
	Binary
	Other // JSON, geometry, tuples, ENUM and SET, which keep go-mysql-server's rules
)

// KindOf returns the kind of a type.
func KindOf(t sql.Type) Kind {
	if t == nil || types.IsTuple(t) {
		return Other
	}
	switch id := t.Type(); {
	case id == sqltypes.Null:
		return Null
	case sqltypes.IsSigned(id):
		return Signed
	case sqltypes.IsUnsigned(id), id == sqltypes.Bit, id == sqltypes.Year:
		return Unsigned
	case id == sqltypes.Decimal:
		return Fixed
	case sqltypes.IsFloat(id):
		return Double
	case id == sqltypes.Date:
		return Date
	case id == sqltypes.Datetime, id == sqltypes.Timestamp:
		return Datetime
	case id == sqltypes.Time:
		return Time
	case id == sqltypes.Char, id == sqltypes.VarChar, id == sqltypes.Text:
		return Text
	case id == sqltypes.Binary, id == sqltypes.VarBinary, id == sqltypes.Blob:
		return Binary
	}
	return Other
}

// Integer reports whether the kind is Signed or Unsigned.
func (k Kind) Integer() bool { return k == Signed || k == Unsigned }

// Exact reports whether the kind is an integer or a decimal.
func (k Kind) Exact() bool { return k.Integer() || k == Fixed }

// Numeric reports whether the kind is a number.
func (k Kind) Numeric() bool { return k.Exact() || k == Double }

// Dated reports whether the kind is Date or Datetime.
func (k Kind) Dated() bool { return k == Date || k == Datetime }

// Temporal reports whether the kind is Date, Datetime or Time.
func (k Kind) Temporal() bool { return k.Dated() || k == Time }

// Stringy reports whether the kind is Text or Binary.
func (k Kind) Stringy() bool { return k == Text || k == Binary }

// Digits returns the precision and scale that an exact or temporal type has as a decimal.
func Digits(t sql.Type) (precision, scale int) {
	switch t.Type() {
	case sqltypes.Decimal:
		decimal := t.(sql.DecimalType)
		return int(decimal.Precision()), int(decimal.Scale())
	case sqltypes.Date:
		return 8, 0
	case sqltypes.Datetime, sqltypes.Timestamp:
		return 14 + Fraction(t), Fraction(t)
	case sqltypes.Time:
		return 7 + Fraction(t), Fraction(t)
	case sqltypes.Int8, sqltypes.Uint8:
		return 3, 0
	case sqltypes.Int16, sqltypes.Uint16:
		return 5, 0
	case sqltypes.Int24, sqltypes.Uint24:
		return 8, 0
	case sqltypes.Int32, sqltypes.Uint32:
		return 10, 0
	case sqltypes.Int64:
		return 19, 0
	}
	return 20, 0
}

// DecimalType returns DECIMAL(precision, scale), cut to MySQL's limits.
func DecimalType(precision, scale int) sql.Type {
	scale = min(max(scale, 0), types.DecimalTypeMaxScale)
	precision = min(max(precision, scale, 1), types.DecimalTypeMaxPrecision)
	return types.MustCreateDecimalType(uint8(precision), uint8(scale))
}

// Errorf returns an error that reaches the client with one of MySQL's codes.
func Errorf(code int, state, format string, args ...any) error {
	return mysql.NewSQLError(code, state, "%s", fmt.Sprintf(format, args...))
}

// OutOfRange returns the error for an expression whose value does not fit its type.
func OutOfRange(typeName, expression string) error {
	return Errorf(1690, "22003", "%s value is out of range in '%s'", typeName, expression)
}

// Unsupported returns the error for something that MySQL does and hsqld does not.
func Unsupported(what, cure string) error {
	return Errorf(mysql.ERNotSupportedYet, "42000", "%s is not supported; %s", what, cure)
}
