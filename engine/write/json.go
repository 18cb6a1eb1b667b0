package write

import (
	"encoding/json"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/exactjson"
)

// fitJSON stands in for the stock conversion, which rounds integers past 53 bits,
// stores a decimal as a string, and replaces bytes that are not UTF-8.
func fitJSON(ctx *sql.Context, v any, from sql.Type) (codec.Value, flaw) {
	document, ok := documentOf(ctx, v, from)
	stored, err := types.MarshallJsonValue(exactjson.Map(document, decimalAsNumber))
	if !ok || err != nil {
		return null, invalidJSON
	}
	return codec.Value{Bytes: stored}, 0
}

func documentOf(ctx *sql.Context, v any, from sql.Type) (document any, ok bool) {
	switch v := v.(type) {
	case bool:
		return v, true
	case sql.JSONWrapper:
		document, err := v.ToInterface(ctx)
		return document, err == nil
	}
	return exactjson.Parse(bytesOf(ctx, v, from))
}

func decimalAsNumber(v any) any {
	if d, ok := v.(*apd.Decimal); ok {
		return json.Number(d.Text('f'))
	}
	return v
}
