//go:build !windows

// Package errno names the socket errors that Windows numbers differently from package syscall.
package errno

import "syscall"

// What listening and dialling return.
const (
	AddressInUse = syscall.EADDRINUSE
	Refused      = syscall.ECONNREFUSED
)
