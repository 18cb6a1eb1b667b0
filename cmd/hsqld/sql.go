package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
)

type sqlCommand struct {
	Statements *string      `arg:"" optional:"" help:"Statements separated by semicolons; by default, standard input."`
	Gateway    client.Flags `embed:""`
}

func (*sqlCommand) Help() string {
	return `The password is read from HSQLD_PASSWORD. The first statement that fails ends the run, with status 1.

Examples:

  hsqld sql "SHOW TABLES"
  hsqld sql --port 3307 "SELECT * FROM access_logs LIMIT 20"
  hsqld sql --database shop < report.sql`
}

func (c *sqlCommand) Run(ctx context.Context) error {
	conn, err := client.Connect(ctx, c.Gateway, os.Getenv(client.PasswordVariable))
	if err != nil {
		return err
	}
	defer conn.Close()
	var script io.Reader
	if c.Statements != nil {
		script = strings.NewReader(*c.Statements)
	} else {
		script = interruptible(ctx, os.Stdin)
	}
	err = shell.Run(ctx, conn.Conn, script, os.Stdout, os.Stderr)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return client.Explain(err)
}

// interruptible lets Ctrl-C end a wait for input.
func interruptible(ctx context.Context, input io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, input)
		writer.CloseWithError(err)
	}()
	return reader
}
