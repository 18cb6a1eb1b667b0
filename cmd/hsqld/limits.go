package main

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"
	"time"

	"github.com/hsqld/hsqld/engine/wire"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/internal/usage"
)

// limitFlags bound what clients may take of the gateway.
type limitFlags struct {
	QueryMemory      *size         `placeholder:"SIZE" help:"The most memory for one query; by default half of --total-query-memory."`
	TotalQueryMemory *size         `placeholder:"SIZE" help:"The most memory for all running queries; by default half of the machine's or container's."`
	MaxConnections   int           `default:"1000" help:"The most clients at once; root may have one more."`
	LoginTimeout     time.Duration `default:"10s" help:"How long a client may take to log in."`
	IdleTimeout      time.Duration `default:"8h" help:"How long a connection may be idle; a session can change its wait_timeout."`
	StallTimeout     time.Duration `default:"1h" help:"How long a client may pause in reading a result."`
	ShutdownTimeout  time.Duration `default:"30s" help:"How long running statements may go on after SIGTERM."`
	SlowQuery        time.Duration `default:"10s" help:"Log the statements that take at least this long."`
}

// limits checks the flags, and tells the Go runtime how much memory the process should stay within.
func (f *limitFlags) limits(cacheBytes int64) (wire.Limits, error) {
	available := availableMemory()
	total := f.TotalQueryMemory.or(max(available/2, f.QueryMemory.or(0)))
	perQuery := f.QueryMemory.or(total / 2)
	switch {
	case min(total, perQuery) < 1<<20:
		return wire.Limits{}, errors.New("--query-memory and --total-query-memory must be at least 1MiB")
	case perQuery > total:
		return wire.Limits{}, errors.New("--query-memory must not be more than --total-query-memory")
	case f.MaxConnections < 1:
		return wire.Limits{}, errors.New("--max-connections must be at least 1")
	case min(f.LoginTimeout, f.IdleTimeout, f.StallTimeout) < time.Second || f.IdleTimeout > 365*24*time.Hour:
		return wire.Limits{}, errors.New("--login-timeout, --idle-timeout and --stall-timeout must be at least 1s, and --idle-timeout at most a year")
	}
	ballast = make([]byte, 32<<20)
	if os.Getenv("GOMEMLIMIT") == "" {
		const overhead = 128 << 20 // the engine, connections, and garbage
		debug.SetMemoryLimit(min(available/10*9, total+cacheBytes+overhead))
	}
	return wire.Limits{
		Connections: f.MaxConnections, LoginTimeout: f.LoginTimeout, IdleTimeout: f.IdleTimeout, StallTimeout: f.StallTimeout,
		Memory: usage.NewPool(total, perQuery),
	}, nil
}

// loadFlags bound what the gateway takes of the cluster.
type loadFlags struct {
	CallsPerServer int  `default:"16" help:"The most calls at once to one region server, for all queries together."`
	ScansPerQuery  int  `placeholder:"N" help:"The most regions that one query reads at once; by default one for each core, and at least 4."`
	BlockCacheScan size `default:"1GiB" placeholder:"SIZE" help:"A scan that reads more than this on a region server stays out of its block cache; by default 1GiB."`
}

func (f *loadFlags) apply(options *hbasesource.Options) error {
	if f.CallsPerServer < 1 {
		return errors.New("--calls-per-server must be at least 1")
	}
	if options.ScansPerQuery = f.ScansPerQuery; f.ScansPerQuery < 0 {
		return errors.New("--scans-per-query must be at least 1")
	}
	options.CallsPerServer, options.BlockCacheBytes = f.CallsPerServer, cmp.Or(int64(f.BlockCacheScan), 1) // 0 would mean the default
	return nil
}

// ballast is never touched. It spaces out the collections of a heap that is small but busy.
var ballast []byte //nolint:unused // see above
