package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/transfer"
)

// importConnections is enough to keep parsing, sending and HBase's log busy at once.
const importConnections = 4

type importCommand struct {
	Table string   `arg:"" help:"The table, which is created if there is none."`
	Paths []string `arg:"" name:"path" help:"CSV, TSV or xlsx files, gzipped text, folders of part files, or - for standard input."`

	Files   bool     `help:"Load each file as one row: (name, body)."`
	Key     []string `placeholder:"COLUMN" help:"The primary key of a new table; by default a hidden one."`
	Replace bool     `xor:"existing" help:"Overwrite a row whose key exists."`
	Ignore  bool     `xor:"existing" help:"Keep a row whose key exists."`

	Spelling transfer.Spelling `embed:"" group:"Reading files"`
	Gateway  client.Flags      `embed:"" group:"Gateway"`
}

func (*importCommand) Help() string {
	return `Checks every row before it writes any. The password is read from HSQLD_PASSWORD.

Examples:

  hsqld import orders orders.csv --key id
  hsqld import test_table parts/ --columns HBASE_ROW_KEY,stats:count
  hsqld import files books/ --files`
}

func (c *importCommand) Run(ctx context.Context) error {
	conns := make([]*sql.Conn, importConnections)
	for i := range conns {
		conn, err := client.Connect(ctx, c.Gateway, os.Getenv(client.PasswordVariable))
		if err != nil {
			return err
		}
		defer conn.Close()
		conns[i] = conn.Conn
	}
	var bar progress
	job := transfer.Import{
		Table: c.Table, Paths: c.Paths, Files: c.Files, Key: c.Key, Existing: transfer.Refuse, Spelling: c.Spelling,
		Stdin: func() io.Reader { return interruptible(ctx, os.Stdin) },
		Note: func(text string) {
			bar.clear()
			fmt.Println(shell.PrintableLines(text))
		},
	}
	if c.Replace {
		job.Existing = transfer.Replace
	} else if c.Ignore {
		job.Existing = transfer.Ignore
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		job.Progress = bar.show
	}
	outcome, err := job.Run(ctx, conns)
	if bar.clear(); err != nil {
		return err
	}
	fmt.Printf("Rows written: %d\n", outcome.Written)
	if c.Ignore {
		fmt.Printf("Rows ignored: %d\n", outcome.Ignored)
	}
	return nil
}

// progress is a spinner while rows are checked, and a bar while they are written.
type progress struct {
	bar   *progressbar.ProgressBar
	total int64
}

func (p *progress) show(rows, total int64) {
	if p.bar == nil || total != p.total {
		p.clear()
		stage := "writing"
		if total < 0 {
			stage = "checking"
		}
		p.total, p.bar = total, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(stage),
			progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("rows"),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	_ = p.bar.Set64(rows) // a terminal that cannot be written to is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
