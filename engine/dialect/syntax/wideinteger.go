package syntax

import (
	"strconv"
	"strings"

	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/function"
)

// bindWideInteger makes an integer beyond 64 bits a decimal without fraction digits. The binder gives it 30.
func bindWideInteger(n *ast.SQLVal) ast.Expr {
	if n == nil || n.Type != ast.IntVal {
		return n
	}
	_, notSigned := strconv.ParseInt(string(n.Val), 10, 64)
	_, notUnsigned := strconv.ParseUint(string(n.Val), 10, 64)
	digits := len(strings.TrimLeft(string(n.Val), "-0"))
	if notSigned == nil || notUnsigned == nil || digits > types.DecimalTypeMaxPrecision {
		return n
	}
	return bind(n, function.Cast("decimal", digits, 0), n)
}
