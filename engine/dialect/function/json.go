package function

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function/json"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/exactjson"
	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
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

// NullIfEmpty makes the JSON_ARRAYAGG of no rows NULL.
func NullIfEmpty(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	return newCall(ctx, "$", types.JSON, func(f *frame) any {
		v := f.value(0)
		if document, ok := v.(types.JSONDocument); ok {
			if elements, ok := document.Val.([]any); ok && len(elements) == 0 {
				return nil
			}
		}
		return v
	}, args...), nil
}

func castToJSON(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	if !kindOf(ctx, args[0]).Stringy() { // JSON_TYPE looks into such a cast
		return expression.NewConvert(args[0], expression.ConvertToJSON), nil
	}
	return &bounded{expression.NewConvert(exactDocument(ctx, budget.Parsing(ctx, args[0])), expression.ConvertToJSON)}, nil
}

// documentsOf readies the arguments of a stock function that reads text as JSON.
func documentsOf(ctx *sql.Context, name string, args []sql.Expression) []sql.Expression {
	args = slices.Clone(args)
	for i := range args {
		switch args[i] = budget.Parsing(ctx, args[i]); {
		case name == "json_contains" || name == "json_overlaps":
			args[i] = floatDocument(ctx, args[i])
		case name == "json_valid" || name == "st_geomfromgeojson":
		case i == 0 || strings.HasPrefix(name, "json_merge"):
			args[i] = exactDocument(ctx, args[i])
		}
	}
	return args
}

// exactDocument parses the text whose integers the stock functions would round, and leaves them any other.
func exactDocument(ctx *sql.Context, e sql.Expression) sql.Expression {
	if !kindOf(ctx, e).Stringy() {
		return e
	}
	return newCall(ctx, "$", e.Type(ctx), func(f *frame) any {
		v := f.value(0)
		text, _ := v.(string)
		if document, ok := exactjson.Rescue(text); ok {
			return document
		}
		return v
	}, e)
}

// floatDocument is for the stock functions that know no other numbers.
func floatDocument(ctx *sql.Context, e sql.Expression) sql.Expression {
	if !types.IsJSON(e.Type(ctx)) {
		return e
	}
	return newCall(ctx, "$", types.JSON, func(f *frame) any {
		v := f.value(0)
		document, ok := v.(types.JSONDocument)
		if !ok {
			return v
		}
		return types.JSONDocument{Val: exactjson.Map(document.Val, func(leaf any) any {
			switch leaf.(type) {
			case int64, uint64:
				return value.Float(leaf)
			}
			return leaf
		})}
	}, e)
}

// Arrow returns the operator -> or ->>, or nil.
func Arrow(symbol string) Builder {
	if symbol != "->" && symbol != "->>" {
		return nil
	}
	return func(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
		found, err := Named("json_extract")(ctx, args...)
		if err != nil || symbol == "->" {
			return found, err
		}
		return json.NewJSONUnquote(ctx, found), nil
	}
}

// DateAsText spells a DATE, to which a document would give a time of day.
func DateAsText(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	if kindOf(ctx, args[0]) == value.Date {
		return AsText(ctx, args...)
	}
	return args[0], nil
}
