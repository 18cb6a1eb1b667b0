package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/hbasesource/site"
)

type serveCommand struct {
	Cluster  clusterFlags `embed:""`
	Schema   string       `placeholder:"FILE" type:"existingfile" help:"A SQL file of mappings, for a cluster that the gateway may not write to."`
	ReadOnly bool         `help:"Refuse every write and all DDL, root's too."`
	Gateway  gatewayFlags `embed:""`
	Load     loadFlags    `embed:"" group:"Limits"`
}

func (*serveCommand) Help() string {
	return `Clients log in as root with the password in HSQLD_ROOT_PASSWORD. Without that variable, a password is generated and printed on the terminal.

Examples:

  hsqld serve --zookeeper 127.0.0.1:2181
  hsqld serve --zookeeper zk1:2181,zk2:2181 --listen 0.0.0.0:3306
  hsqld serve --hbase-site /etc/hbase/conf/hbase-site.xml --keytab hsqld.keytab
  hsqld serve --config hsqld.toml`
}

func (c *serveCommand) Run(ctx context.Context) error {
	config, err := site.Flags(c.Cluster).Config()
	if err != nil {
		return err
	}
	password, err := chooseRootPassword()
	if err != nil {
		return err
	}
	// Output that is not a terminal is most likely a log.
	if password.generated && !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("there is no terminal on which to print a generated password: set " + rootPasswordVariable)
	}
	log := c.Gateway.logger()
	config.Log = log
	options := hbasesource.Options{Log: log}
	if err := c.Load.apply(&options); err != nil {
		return err
	}
	source := hbasesource.NewClient(cluster.New(config), options)
	defer source.Close()

	g := &gateway{flags: &c.Gateway, source: source, password: password, log: log}
	g.options.ReadOnly = c.ReadOnly
	if g.options.Schema, err = readSchema(c.Schema); err != nil {
		return fmt.Errorf("--schema: %w", err)
	}
	return g.run(ctx, func(ctx context.Context) error {
		log.Info().Stringer("listen", g.mysql.Addr()).Stringer("http", g.http.Addr()).Str("version", version()).Msg("serving")
		if password.generated {
			g.printHowToConnect()
			fmt.Println("The page is at", g.pageURL)
		}
		if _, err := source.Namespaces(ctx); err == nil {
			log.Info().Strs("through", append(config.ZooKeeper, config.Bootstrap...)).Msg("reached HBase")
		} else if ctx.Err() == nil {
			log.Warn().Err(err).Msg("cannot reach HBase; queries will fail until it is back")
		}
		return nil
	})
}

func readSchema(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	saved, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), saved)
	return string(text), err
}
