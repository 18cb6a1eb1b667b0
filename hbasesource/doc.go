// Package hbasesource reads and writes HBase tables as bytes. It knows no SQL.
//
// A Store makes single attempts at a real cluster (package cluster) or at tables in memory (package
// memory). A Client sits above either and owns the rest: it caches regions, cuts scans along them,
// bounds the parallel work, joins rows that arrive in pieces and tries again after a fault.
//
// A read yields each row once and in order, whatever happens to the regions meanwhile, or it fails.
// A write is sent again only if the store has said that it was not applied.
package hbasesource
