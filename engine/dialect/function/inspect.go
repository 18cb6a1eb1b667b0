package function

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Operator returns the symbol of a binary operator of this package, and otherwise "".
func Operator(e sql.Expression) string {
	if c, ok := e.(*Call); ok && len(c.args) == 2 {
		if symbol := strings.TrimSuffix(strings.TrimPrefix(c.pattern, "($ "), " $)"); Arithmetic(symbol) != nil {
			return symbol
		}
	}
	return ""
}

// Unaligned takes off a cast that a comparison with a value of the cast's type would make anyway.
func Unaligned(e sql.Expression) sql.Expression {
	c, ok := e.(*Call)
	if !ok || !strings.HasPrefix(c.pattern, "cast($ as ") {
		return e
	}
	from, to := value.KindOf(c.types[0]), value.KindOf(c.typ)
	_, fromScale := value.Digits(c.types[0])
	precision, scale := value.Digits(c.typ)
	if from.Exact() && to == value.Fixed && precision == types.DecimalTypeMaxPrecision && scale >= fromScale ||
		from.Integer() && c.typ == types.Float64 || from.Stringy() && c.pattern == "cast($ as binary)" {
		return c.args[0]
	}
	return e
}
