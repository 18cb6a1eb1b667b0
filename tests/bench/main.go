// Command bench asks hsqld and Apache Phoenix the same queries about the same rows in one HBase,
// fails unless their answers agree, and prints their times and bytes beside those of a bare scan.
//
// Tables are listed in contenders.go with the engines that read them, and queries in queries.go.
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
	"slices"
	"strings"
	"syscall"

	"github.com/hsqld/hsqld/tests/localhbase"
)

var (
	rows           = flag.Int("rows", 2_000_000, "rows in each table")
	rounds         = flag.Int("rounds", 5, "timed rounds, after two that warm up")
	queryNames     = flag.String("queries", "", "comma-separated queries to run (default all)")
	contenderNames = flag.String("contenders", "", "comma-separated contenders to run (default all)")
	hsqld          = flag.String("hsqld", "bin/hsqld", "the gateway's binary")
	keep           = flag.Bool("keep", false, "afterwards leave HBase running until Ctrl-C, for runs with -reuse")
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
	if *rows < minRows || *rounds < 1 || flag.NArg() > 0 {
		return fmt.Errorf("give only flags, with -rows at least %d and -rounds at least 1", minRows)
	}
	traffic := accessLog(*rows)
	qs, queriesErr := choose(queries(traffic), *queryNames, func(q query) string { return q.name })
	cs, contendersErr := choose(contenders(traffic), *contenderNames, func(c contender) string { return c.name })
	if err := errors.Join(queriesErr, contendersErr); err != nil {
		return err
	}
	if *reuse {
		hbase, ok := localhbase.FromEnv()
		if !ok {
			return errors.New("-reuse needs the variables that a run with -keep prints")
		}
		return compete(ctx, hbase, cs, qs)
	}

	log.Print("Starting HBase.")
	hbase, err := localhbase.Start(ctx, localhbase.Options{Phoenix: true, Heap: "8g"})
	if err != nil {
		return err
	}
	defer hbase.Stop()
	err = compete(ctx, hbase.Cluster, cs, qs)
	if !*keep {
		return err
	}
	if err != nil {
		log.Print(err) // now, while the loaded tables can still be looked into
	}
	fmt.Printf("\nHBase runs until Ctrl-C. For runs with -reuse:\n\n%s", hbase.Exports())
	return errors.Join(err, hbase.Wait(ctx))
}

// choose returns the items that a comma-separated list names, or all of them for an empty list.
func choose[T any](items []T, list string, nameOf func(T) string) ([]T, error) {
	if list == "" {
		return items, nil
	}
	var known []string
	for _, item := range items {
		known = append(known, nameOf(item))
	}
	names := strings.Split(list, ",")
	for _, name := range names {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("%q is not one of %s", name, strings.Join(known, ", "))
		}
	}
	return slices.DeleteFunc(items, func(item T) bool { return !slices.Contains(names, nameOf(item)) }), nil
}

func compete(ctx context.Context, hbase localhbase.Cluster, cs []contender, qs []query) error {
	b, err := openBench(ctx, hbase, *hsqld)
	if err != nil {
		return err
	}
	defer b.close()
	for _, c := range cs {
		if err := b.enter(ctx, c); err != nil {
			return err
		}
	}
	var outcomes []outcome
	for _, q := range qs {
		log.Printf("Running %s.", q.name)
		o, err := b.measure(ctx, q, *rounds)
		if err != nil {
			return fmt.Errorf("query %s: %w", q.name, err)
		}
		outcomes = append(outcomes, o)
	}
	fmt.Printf("\n%d rows, %d rounds, %d cores (%s/%s), shared by HBase and its clients.\n",
		*rows, *rounds, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	return report(os.Stdout, b.contenders, outcomes)
}
