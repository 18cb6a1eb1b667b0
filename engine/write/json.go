package write

import (
	"bytes"
	"encoding/json"
	"strconv"
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
)

// fitJSON stands in for the stock conversion, which rounds integers past 53 bits,
// stores a decimal as a string, and replaces bytes that are not UTF-8.
func fitJSON(ctx *sql.Context, v any, from sql.Type) (codec.Value, flaw) {
	document, ok := documentOf(ctx, v, from)
	stored, err := types.MarshallJsonValue(withExactNumbers(document))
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
	raw := bytesOf(ctx, v, from)
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err := decoder.Decode(&document)
	return document, err == nil && utf8.Valid(raw) && len(bytes.TrimLeft(raw[decoder.InputOffset():], " \t\r\n")) == 0
}

// withExactNumbers returns a copy, since other rows may share the document.
func withExactNumbers(v any) any {
	switch v := v.(type) {
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, member := range v {
			object[name] = withExactNumbers(member)
		}
		return object
	case []any:
		array := make([]any, len(v))
		for i, element := range v {
			array[i] = withExactNumbers(element)
		}
		return array
	case *apd.Decimal:
		return json.Number(v.Text('f'))
	case json.Number:
		if n, err := v.Int64(); err == nil {
			return n
		} else if n, err := strconv.ParseUint(v.String(), 10, 64); err == nil {
			return n
		}
		f, _ := v.Float64() // too large is infinite, which cannot be marshalled
		return f
	}
	return v
}
