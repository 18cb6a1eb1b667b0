package errno

import "syscall"

// Winsock's WSAEADDRINUSE and WSAECONNREFUSED.
const (
	AddressInUse = syscall.Errno(10048)
	Refused      = syscall.Errno(10061)
)
