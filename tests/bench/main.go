// Command bench asks hsqld and Apache Phoenix the same queries about the same rows in one HBase,
// fails unless their answers agree, and prints their times and bytes beside those of a bare scan.
//
// Tables are listed in contenders.go with the engines that read them, and queries in queries.go;
// those of TPC-H are in tpch.go.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/hsqld/hsqld/tests/localhbase"
)

var (
	rows           = flag.Int("rows", 2_000_000, "rows in each table")
	scale          = flag.Float64("scale", 0.1, "TPC-H's scale factor")
	suiteNames     = flag.String("suites", "", "comma-separated suites to run (default all): logs, cache, crowd, layouts, growth, words, tpch, page, odbc,\ninterfaces, loads, wide, sparse, long, families, unflushed, regions, groups")
	rounds         = flag.Int("rounds", 5, "timed rounds, after two that warm up")
	queryNames     = flag.String("queries", "", "comma-separated queries to run (default all)")
	contenderNames = flag.String("contenders", "", "comma-separated contenders to run (default all)")
	hsqld          = flag.String("hsqld", "bin/hsqld", "the gateway's binary")
	keep           = flag.Bool("keep", false, "afterwards leave HBase running until Ctrl-C, for runs with -reuse")
	secure         = flag.Bool("secure", false, "instead, compare gateways with and without Kerberos's signing and encryption")
	delay          = flag.Duration("delay", 0, "add this to every answer of the region server, as a network would")
	reuse          = flag.Bool("reuse", false, "use the HBase that HSQLD_TEST_ZOOKEEPER and HSQLD_TEST_CLASSPATH name")
)

func main() {
	flag.Parse()
	log.SetFlags(log.Ltime)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	if *rows < minRows || *scale < minScale || *rounds < 1 || flag.NArg() > 0 {
		return fmt.Errorf("give only flags, with -rows at least %d, -scale at least %v and -rounds at least 1", minRows, minScale)
	}
	if *secure && *keep || (*secure || *delay > 0) && *reuse {
		return errors.New("-secure and -delay need an HBase of their own, so they do not go with -reuse, nor -secure with -keep")
	}
	chosen, err := chooseSuites()
	if err != nil {
		return err
	}
	if *reuse {
		hbase, ok := localhbase.FromEnv()
		if !ok {
			return errors.New("-reuse needs the variables that a run with -keep prints")
		}
		return compete(ctx, hbase, chosen)
	}

	log.Print("Starting HBase.")
	options := localhbase.Options{Phoenix: true, Heap: "8g"}
	if *secure {
		secured, stopKDC, err := addKerberos(ctx, options)
		if err != nil {
			return err
		}
		defer stopKDC()
		options = secured
	}
	if *delay > 0 {
		delayed, relay, err := addDelay(options, *delay)
		if err != nil {
			return err
		}
		defer relay.Close()
		options = delayed
	}
	hbase, err := localhbase.Start(ctx, options)
	if err != nil {
		return err
	}
	defer hbase.Stop()
	err = compete(ctx, hbase.Cluster, chosen)
	if !*keep {
		return err
	}
	if err != nil {
		log.Print(err) // now, while the loaded tables can still be looked into
	}
	fmt.Printf("\nHBase runs until Ctrl-C. For runs with -reuse:\n\n%s", hbase.Exports())
	return errors.Join(err, hbase.Wait(ctx))
}

func compete(ctx context.Context, hbase localhbase.Cluster, suites []suite) error {
	b, err := openBench(ctx, hbase, *hsqld)
	if err != nil {
		return err
	}
	defer b.close()
	for _, s := range suites {
		if err := b.runSuite(ctx, s); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) runSuite(ctx context.Context, s suite) error {
	b.contenders = nil
	for _, c := range s.contenders {
		if err := b.enter(ctx, c); err != nil {
			return err
		}
	}
	if s.run != nil {
		return s.run(ctx, b, s)
	}
	var outcomes []outcome
	for _, q := range s.queries {
		log.Printf("Running %s.", q.name)
		o, err := b.measure(ctx, q, *rounds)
		if err != nil {
			return fmt.Errorf("query %s: %w", q.name, err)
		}
		outcomes = append(outcomes, o)
	}
	fmt.Printf("\n%s, %d rounds, %d cores (%s/%s), shared by HBase and its clients.\n",
		s.title, *rounds, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	return report(os.Stdout, b.contenders, outcomes)
}
