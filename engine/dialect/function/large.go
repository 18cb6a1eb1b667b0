package function

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/dolthub/go-mysql-server/sql"
	stock "github.com/dolthub/go-mysql-server/sql/expression/function"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/internal/usage"
)

var errTooDeep = value.Errorf(3157, "22032", "The JSON document exceeds the maximum depth of %d.", budget.MaxJSONDepth)

// charge counts a large result against the statement's memory for as long as it is in use.
func charge(ctx *sql.Context, result any) error {
	switch v := result.(type) {
	case string:
		if len(v) >= usage.LargeValue {
			return usage.Track(usage.From(ctx), unsafe.StringData(v), len(v)) //nolint:gosec // only its identity is used
		}
	case []byte:
		if len(v) >= usage.LargeValue {
			return usage.Track(usage.From(ctx), &v[0], len(v))
		}
	}
	return nil
}

// chargeDocument counts a large document by a copy of its top, which is dropped with the result
// even if the original is part of a variable.
func chargeDocument(ctx *sql.Context, document any, size int) (any, error) {
	switch top := document.(type) {
	case []any:
		document = slices.Clone(top)
	case map[string]any:
		document = maps.Clone(top)
	case string:
		document = strings.Clone(top)
	default:
		return types.JSONDocument{Val: document}, nil
	}
	return types.JSONDocument{Val: document}, usage.Track(usage.From(ctx), (*byte)(reflect.ValueOf(document).UnsafePointer()), size)
}

// afford checks that the statement has room for memory that is needed only for a moment.
func afford(ctx *sql.Context, bytes int) error {
	if bytes < usage.LargeValue {
		return nil
	}
	hold := usage.From(ctx).Hold()
	defer hold.Release()
	return hold.Set(bytes)
}

func (f *frame) affords(bytes int) bool {
	err := afford(f.ctx, bytes)
	f.fail(err)
	return err == nil
}

// enlarging are the stock functions whose result can be much larger than any one argument.
var enlarging = []string{
	"quote", "to_base64", "export_set", "make_set", "uncompress", "json_quote",
	"json_array", "json_object",
}

// parsingJSON are those that read text as JSON.
var parsingJSON = []string{
	"json_pretty", "json_set", "json_insert", "json_replace", "json_remove", "json_array_append", "json_array_insert",
	"json_merge", "json_merge_preserve", "json_merge_patch", "json_extract", "json_value", "json_keys", "json_search",
	"json_contains", "json_contains_path", "json_overlaps", "json_depth", "json_length", "json_type", "json_valid", "st_geomfromgeojson",
}

// boundEnlarging puts both kinds under max_allowed_packet, and under the bounds on memory.
func boundEnlarging() {
	for _, fn := range stock.BuiltIns {
		name := fn.FunctionName()
		parses := slices.Contains(parsingJSON, name)
		if !parses && !slices.Contains(enlarging, name) {
			continue
		}
		inner, ok := definitions[name]
		if !ok {
			inner = definition{0, many, func(ctx *sql.Context, _ string, args []sql.Expression) (sql.Expression, error) {
				return fn.NewInstance(ctx, args)
			}}
		}
		definitions[name] = definition{inner.least, inner.most, func(ctx *sql.Context, name string, args []sql.Expression) (sql.Expression, error) {
			if parses {
				args = documentsOf(ctx, name, args)
			}
			call, err := inner.build(ctx, name, args)
			if err != nil {
				return nil, err
			}
			return &bounded{call}, nil
		}}
	}
}

// bounded is a stock function that gives NULL in place of too large a value.
type bounded struct{ sql.Expression }

func (b *bounded) IsNullable(*sql.Context) bool { return true }

func (b *bounded) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	return sql.GetCoercibility(ctx, b.Expression)
}

func (b *bounded) WithChildren(ctx *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	call, err := b.Expression.WithChildren(ctx, args...)
	return &bounded{call}, err
}

func (b *bounded) Eval(ctx *sql.Context, row sql.Row) (any, error) {
	result, err := b.Expression.Eval(ctx, row)
	if err != nil {
		return nil, err
	}
	var size, depth int
	document, isJSON := result.(types.JSONDocument)
	if isJSON {
		size, depth = budget.Document(document.Val)
	} else {
		size = budget.Value(result)
	}
	switch {
	case depth > budget.MaxJSONDepth:
		return nil, errTooDeep
	case size > maxText:
		warnTooLarge(ctx, b.String())
		return nil, nil
	case isJSON && size >= usage.LargeValue:
		return chargeDocument(ctx, document.Val, size)
	}
	return result, charge(ctx, result)
}

func warnTooLarge(ctx *sql.Context, call string) {
	value.Warn(ctx, "Result of %.64s was larger than max_allowed_packet (%d) - truncated", call, maxText)
}
