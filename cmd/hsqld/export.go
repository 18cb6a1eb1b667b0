package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/transfer"
)

type exportCommand struct {
	Query  string          `arg:"" help:"The query whose result is written."`
	Output string          `short:"o" required:"" placeholder:"FILE" help:"The file to write, or - for standard output."`
	Format transfer.Format `enum:",csv,tsv,jsonl,xlsx" default:"" placeholder:"csv|tsv|jsonl|xlsx" help:"By default the file's ending, and csv for standard output."`
	Raw    bool            `help:"Put no apostrophe before text that a spreadsheet would run as a formula."`
	Chart  bool            `help:"Add a column chart of a result of two columns, a label and a number (xlsx)."`
	Title  string          `placeholder:"TEXT" help:"The chart's title."`

	Gateway client.Flags `embed:"" group:"Gateway"`
}

func (*exportCommand) Help() string {
	return `The file is written whole or not at all. The password is read from HSQLD_PASSWORD.

Examples:

  hsqld export "SELECT * FROM access_logs" -o logs.csv
  hsqld export "SELECT * FROM access_logs" -o - --format jsonl
  hsqld export "SELECT page, COUNT(*) FROM visits GROUP BY page" -o pages.xlsx --chart`
}

func (c *exportCommand) Run(ctx context.Context) error {
	options, err := c.options()
	if err != nil {
		return err
	}
	conn, err := client.Connect(ctx, c.Gateway, os.Getenv(client.PasswordVariable))
	if err != nil {
		return err
	}
	defer conn.Close()
	var rows int64
	fill := func(w io.Writer) (err error) {
		rows, err = transfer.Export(ctx, conn.Conn, c.Query, w, options)
		return err
	}
	if c.Output == "-" {
		err = fill(os.Stdout)
	} else if err = transfer.WriteFile(c.Output, fill); err == nil {
		fmt.Fprintf(os.Stderr, "Rows written: %d\n", rows)
	}
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	} else if err != nil {
		return client.Explain(err)
	}
	// The shell prints the warnings that a statement leaves, and this one leaves the query's.
	return shell.Run(ctx, conn.Conn, strings.NewReader("SHOW WARNINGS"), io.Discard, os.Stderr)
}

func (c *exportCommand) options() (transfer.ExportOptions, error) {
	options := transfer.ExportOptions{Format: cmp.Or(c.Format, transfer.FormatOf(c.Output)), Raw: c.Raw, Chart: c.Chart, Title: c.Title}
	if c.Output == "-" {
		options.Format = cmp.Or(c.Format, transfer.CSV)
	}
	switch workbook := options.Format == transfer.XLSX; {
	case options.Format == "":
		return options, fmt.Errorf("%s does not end in .csv, .tsv, .jsonl or .xlsx: rename it, or give --format", c.Output)
	case c.Chart && !workbook:
		return options, errors.New("--chart needs a workbook: name a file that ends in .xlsx")
	case c.Title != "" && !c.Chart:
		return options, errors.New("--title names a chart: add --chart")
	case workbook && c.Output == "-" && term.IsTerminal(int(os.Stdout.Fd())):
		return options, errors.New("a workbook cannot be shown on a terminal: give -o FILE")
	}
	return options, nil
}
