package function

import (
	"math/bits"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// bitCount counts in all the bytes of a binary string, and in anything else as an integer.
func bitCount(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
	arg := args[0]
	if kindOf(ctx, arg) != value.Binary {
		arg = Convert(ctx, arg, types.Uint64)
	}
	return newCall(ctx, name+"(...)", types.Int64, func(f *frame) any {
		if f.kind(0) != value.Binary {
			return int64(bits.OnesCount64(f.bits(0)))
		}
		count := 0
		for _, b := range []byte(f.text(0)) {
			count += bits.OnesCount8(b)
		}
		return int64(count)
	}, arg).fold(ctx), nil
}
