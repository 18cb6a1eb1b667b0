// Package dialect closes the gaps between go-mysql-server and MySQL, so that a statement gives
// MySQL's values and types or a clear error. It knows nothing of HBase or of the network.
//
// Package syntax adapts statements before they are bound, package function holds operators and
// scalar functions, and package value the conversions under both. This package holds aggregates
// and analyzer rules, and puts all of it into an engine.
//
// What still differs from MySQL: regular expressions are RE2's, without back-references or
// look-around; dates with a zero month or day are NULL; div_precision_increment is always 4, and
// names of months and days are English; docs/sql.md has what is refused, and
// tests/differential lists each known case.
package dialect
