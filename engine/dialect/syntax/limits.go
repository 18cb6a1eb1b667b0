package syntax

import "github.com/hsqld/hsqld/engine/dialect/value"

// The parser and the analyzer recurse over a statement, and Go cannot recover from a stack
// overflow. maxTokens keeps the parser safe, and maxDepth keeps the analyzer safe and quick.
const (
	maxTokens = 200_000
	maxDepth  = 10_000
	// A level of AND or OR costs 1 of maxDepth. Any other level is slower to analyze.
	levelCost = 5

	// These are as in MySQL.
	maxTables     = 61 // in one FROM clause
	maxColumns    = 4096
	maxSubqueries = 63 // within one another

	// MaxExpansions bounds the uses of views, and those of WITH queries, with the uses inside them.
	MaxExpansions = 256
)

// ErrTooComplex refuses a statement that is past one of the limits.
var ErrTooComplex = value.Errorf(1436, "HY000",
	"the statement is too complex: the limits are %d terms in a chain of AND or OR, %d in any other chain, "+
		"%d names and operators, %d tables in a join, %d columns, %d levels of subqueries, and %d uses of views or of WITH queries; "+
		"use IN (...) for long lists, or split the statement",
	maxDepth, maxDepth/levelCost, maxTokens, maxTables, maxColumns, maxSubqueries, MaxExpansions)

// mayNest reports whether a token can make the tree deeper. Lists are flat and the parser
// limits parentheses, so rows of values cost nothing.
func mayNest(previous, t token) bool {
	if t.kind == text || t.kind == number {
		return previous.kind == text
	}
	return !t.is(",") && !t.is("(") && !t.is(")") && !previous.is(",") && !previous.is("(")
}
