// Command hsqld is a SQL gateway for Apache HBase. This package owns the subcommands, their
// configuration and the wiring; the work is done by the packages that it joins.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
)

const description = `A SQL gateway for Apache HBase: any MySQL client queries a cluster's tables.

Examples:

  hsqld demo
  hsqld serve --zookeeper 127.0.0.1:2181
  hsqld sql "SELECT * FROM access_logs LIMIT 20"`

// release is set with -ldflags "-X main.release=..."; without it, the module's version is used.
var release string

type commandLine struct {
	Config  configFile       `placeholder:"FILE" help:"A TOML file whose keys are flag names. A flag beats its variable, which beats the file."`
	Version kong.VersionFlag `env:"-" help:"Print the version."`

	Serve  serveCommand  `cmd:"" help:"Run the gateway beside an HBase cluster."`
	Doctor doctorCommand `cmd:"" help:"Check each step on the way to an HBase cluster, and explain what fails."`
	Demo   demoCommand   `cmd:"" help:"Serve sample tables from memory, with no HBase."`
	SQL    sqlCommand    `cmd:"" name:"sql" help:"Run statements on a gateway and print the results."`
	Import importCommand `cmd:"" help:"Load CSV, TSV or xlsx files, or a folder of files, into a table."`
	Export exportCommand `cmd:"" help:"Write a query's result as CSV, TSV, JSON Lines or xlsx."`
	Infer  inferCommand  `cmd:"" help:"Print a CREATE TABLE that maps an HBase table, to edit and run."`

	Completion completionCommand `cmd:"" help:"Print the script that completes commands and flags in a shell."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	parser := kong.Must(&commandLine{},
		kong.Name("hsqld"),
		kong.Description(description),
		kong.DefaultEnvars("HSQLD"),
		kong.Vars{"version": "hsqld " + version(), "listen": defaultListen, "http": defaultHTTP},
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	kongplete.Complete(parser) // exits if a shell is asking for completions
	args := os.Args[1:]
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		exit(2, fmt.Errorf("%w (see hsqld --help)", err))
	}
	if err := command.Run(); err != nil {
		exit(1, err)
	}
}

func exit(status int, err error) {
	// An error from the gateway can quote a cell.
	fmt.Fprintln(os.Stderr, "hsqld:", shell.PrintableLines(err.Error()))
	os.Exit(status)
}

func version() string {
	var module string
	if build, ok := debug.ReadBuildInfo(); ok {
		module = build.Main.Version
	}
	return cmp.Or(release, module, "(devel)")
}
