// Package stock holds the ways of go-mysql-server that several packages must follow.
package stock

import (
	"io"
	"slices"

	"github.com/dolthub/go-mysql-server/sql/analyzer"
)

// IsEnd is true only of io.EOF itself: an error that wraps it is a cut connection.
func IsEnd(err error) bool { return err == io.EOF } //nolint:errorlint // see above

// RuleIndex returns the place of the engine's rule of this name, or -1. Their ids are not exported.
func RuleIndex(rules []analyzer.Rule, name string) int {
	return slices.IndexFunc(rules, func(rule analyzer.Rule) bool { return rule.Id >= 0 && rule.Id.String() == name })
}
