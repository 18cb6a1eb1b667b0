package scan

import (
	"bytes"
	"fmt"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// identity returns bytes that two values of one expression share just if GROUP BY joins them.
func identity(ctx *sql.Context, t sql.Type, v any) ([]byte, error) {
	if text, ok := t.(sql.StringType); ok {
		s, err := types.ConvertToString(ctx, v, text, nil)
		if err != nil {
			return nil, err
		}
		var weights bytes.Buffer
		err = text.Collation().WriteWeightString(&weights, s)
		return weights.Bytes(), err
	}
	switch v := v.(type) {
	case *apd.Decimal:
		reduced, _ := new(apd.Decimal).Reduce(v)
		return []byte(reduced.Text('f')), nil
	case sql.JSONWrapper:
		return types.MarshallJson(ctx, v)
	case float64:
		return fmt.Append(nil, v+0), nil
	}
	return fmt.Append(nil, v), nil
}
