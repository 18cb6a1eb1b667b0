package function

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression/function/json"
)

var jsonFunctions = map[string]definition{"json_object": {0, many, jsonObject}}

// jsonObject spells the keys first: the stock function gives a date a time of day.
func jsonObject(ctx *sql.Context, _ string, args []sql.Expression) (sql.Expression, error) {
	args = slices.Clone(args)
	for i := 0; i < len(args); i += 2 {
		args[i], _ = AsText(ctx, args[i])
	}
	return json.NewJSONObject(ctx, args...)
}
