package main

import (
	"fmt"
	"math"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/dustin/go-humanize"
)

const defaultCacheBytes = 512 << 20

// size is a flag's number of bytes, such as 512MB or 2GiB.
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := humanize.ParseBytes(string(text))
	if err != nil || bytes > math.MaxInt64 {
		return fmt.Errorf("%q is no size; write one such as 512MB or 2GiB", text)
	}
	*s = size(bytes)
	return nil
}

// or returns the size if the flag was given, and else the default.
func (s *size) or(fallback int64) int64 {
	if s == nil {
		return fallback
	}
	return int64(*s)
}

// availableMemory returns the container's limit, or else the machine's memory.
func availableMemory() int64 {
	bytes, err := memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)()
	if err != nil {
		return 8 * defaultCacheBytes
	}
	return int64(min(bytes, math.MaxInt64))
}
