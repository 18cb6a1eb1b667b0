package main

import (
	"context"
	"fmt"
	"os"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
)

type inferCommand struct {
	Table   string       `arg:"" help:"The table, as name or database.name."`
	Gateway client.Flags `embed:""`
}

func (*inferCommand) Help() string {
	return `The statement comes from a sample of the table's rows. Check its names and types, then run it. The password is read from HSQLD_PASSWORD.

Examples:

  hsqld infer access_logs > access_logs.sql
  hsqld sql < access_logs.sql`
}

func (c *inferCommand) Run(ctx context.Context) error {
	conn, err := client.Connect(ctx, c.Gateway, os.Getenv(client.PasswordVariable))
	if err != nil {
		return err
	}
	defer conn.Close()
	var statement string
	if err := conn.QueryRowContext(ctx, "CALL hsqld_infer(?)", c.Table).Scan(&statement); err != nil {
		return client.Explain(err)
	}
	_, err = fmt.Println(statement)
	return err
}
