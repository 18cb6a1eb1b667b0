// Package dialect closes the gaps between go-mysql-server and MySQL, so that a statement gives
// MySQL's values and types or a clear error. It knows nothing of HBase or of the network.
//
// Package syntax adapts statements before they are bound, package function holds operators and
// scalar functions, and package value the conversions under both. This package holds aggregates
// and analyzer rules, and puts all of it into an engine.
package dialect
