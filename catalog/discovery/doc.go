// Package discovery works out what an HBase table holds from a sample of its rows.
//
// The same data in the same regions gives the same sample, and the work has a fixed bound. A type
// is chosen only if every sampled value decodes as it and no two values become one. Keeping a
// result from one query to the next is left to package catalog.
package discovery
