// Package faults fails each call that a statement makes to the store, one after another, and
// checks that the client gets the right result or a clear error and that nothing is left behind.
package faults
