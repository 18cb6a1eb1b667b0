// Package load tests the gateway as a real process: under hundreds of connections, under input that
// is too large or too deep, and through its probes, its log and its shutdown. `make load` runs the
// load for as long as asked.
package load
