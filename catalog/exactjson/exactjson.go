// Package exactjson reads JSON as go-mysql-server does, but keeps the integers that a float64 would round.
package exactjson

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql/types"
)

// Parse reports whether text is one valid document. Its numbers are float64, or int64 or uint64 from 2^53 on.
func Parse(text []byte) (document any, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil || !utf8.Valid(text) || len(bytes.TrimLeft(text[decoder.InputOffset():], " \t\r\n")) > 0 {
		return nil, false
	}
	ok = true
	document = Map(document, func(leaf any) any {
		spelled, isNumber := leaf.(json.Number)
		if !isNumber {
			return leaf
		}
		f, err := spelled.Float64()
		if ok = ok && err == nil; math.Abs(f) < 1<<53 {
			return f
		} else if n, err := spelled.Int64(); err == nil {
			return n
		} else if n, err := strconv.ParseUint(spelled.String(), 10, 64); err == nil {
			return n
		}
		return f
	})
	return document, ok
}

// Rescue returns the document of a valid text that the stock parser may round, and leaves it any other.
func Rescue[Text string | []byte](text Text) (_ types.JSONDocument, ok bool) {
	if !hasLongNumber(text) {
		return types.JSONDocument{}, false
	}
	document, ok := Parse([]byte(text))
	return types.JSONDocument{Val: document}, ok
}

func hasLongNumber[Text string | []byte](text Text) bool {
	const safeDigits = 15
	run := 0
	for i := 0; i < len(text) && run <= safeDigits; i++ {
		if run++; text[i]-'0' > 9 {
			run = 0
		}
	}
	return run > safeDigits
}

// Map returns a copy of a document with each value that is no array or object replaced.
func Map(document any, replace func(leaf any) any) any {
	switch document := document.(type) {
	case map[string]any:
		object := make(map[string]any, len(document))
		for name, member := range document {
			object[name] = Map(member, replace)
		}
		return object
	case []any:
		array := make([]any, len(document))
		for i, element := range document {
			array[i] = Map(element, replace)
		}
		return array
	}
	return replace(document)
}
