// Command withhbase starts a local HBase, for the length of one command or until Ctrl-C.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/internal/sample"
	"github.com/hsqld/hsqld/tests/localhbase"
)

type flags struct {
	Port    int      `help:"ZooKeeper's port. By default a free one; 2181 if that is free and there is no command."`
	Heap    string   `help:"HBase's heap, as for java -Xmx." default:"3g"`
	Command []string `help:"After --, a command to run with HSQLD_TEST_ZOOKEEPER and HSQLD_TEST_CLASSPATH set." arg:"" optional:""`
}

func main() {
	var f flags
	cli := kong.Parse(&f, kong.Name("withhbase"),
		kong.Description("Start a throwaway HBase with Phoenix on loopback, for one command or until Ctrl-C."))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if len(f.Command) > 0 {
		cli.FatalIfErrorf(f.runCommand(ctx)) // exits with the command's own status
	} else {
		cli.FatalIfErrorf(f.serve(ctx))
	}
}

func (f flags) start(ctx context.Context) (*localhbase.HBase, error) {
	fmt.Fprintln(os.Stderr, "Starting HBase", localhbase.Version()+".")
	o := localhbase.ForTests()
	o.ZooKeeperPort, o.Heap = f.Port, f.Heap
	return localhbase.Start(ctx, o)
}

func (f flags) runCommand(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, f.Command[0], f.Command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 5 * time.Second

	if !localhbase.IsCurrent() {
		defer fmt.Fprintf(os.Stderr, "Left out the tests that need Phoenix or TLS, which HBase %s lacks.\n", localhbase.Version())
	}
	if _, ok := localhbase.FromEnv(); ok {
		return cmd.Run()
	}
	if err := localhbase.CheckTools(); err != nil && !localhbase.Required() {
		defer fmt.Fprintf(os.Stderr, "Left out every test on real HBase: %v\n", err)
		return cmd.Run()
	}
	hbase, err := f.start(ctx)
	if err != nil {
		return err
	}
	defer hbase.Stop()
	cmd.Env = append(os.Environ(), hbase.Environ()...)
	return errors.Join(cmd.Run(), hbase.Err())
}

func (f flags) serve(ctx context.Context) error {
	if f.Port == 0 {
		f.Port, _ = localhbase.FreePort(2181) // 0 again if it is busy
	}
	hbase, err := f.start(ctx)
	if err != nil {
		return err
	}
	defer hbase.Stop()
	store := cluster.New(cluster.Config{ZooKeeper: []string{hbase.ZooKeeper}})
	client := hbasesource.NewClient(store, hbasesource.Options{})
	if err := errors.Join(sample.Load(ctx, client), client.Close()); err != nil {
		return err
	}

	fmt.Printf("HBase is running, with the sample table access_logs. Ctrl-C stops it and removes its data.\n"+
		"In another terminal:\n\n"+
		"  bin/hsqld serve --zookeeper %s\n\nTo run tests on it:\n\n%s", hbase.ZooKeeper, hbase.Exports())
	return hbase.Wait(ctx)
}
