package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
)

type serveCommand struct {
	ZooKeeper   []string     `name:"zookeeper" required:"" placeholder:"HOST:PORT" help:"The cluster's ZooKeeper servers, as in hbase.zookeeper.quorum."`
	ZnodeParent string       `default:"/hbase" help:"HBase's path in ZooKeeper, as in zookeeper.znode.parent."`
	Schema      string       `placeholder:"FILE" type:"existingfile" help:"A SQL file of mappings, for a cluster that the gateway may not write to."`
	Gateway     gatewayFlags `embed:""`
}

func (*serveCommand) Help() string {
	return `Clients log in as root with the password in HSQLD_ROOT_PASSWORD. Without that variable, a password is generated and printed on the terminal.

Examples:

  hsqld serve --zookeeper 127.0.0.1:2181
  hsqld serve --zookeeper zk1:2181,zk2:2181 --listen 0.0.0.0:3306
  hsqld serve --config hsqld.toml`
}

func (c *serveCommand) Run(ctx context.Context) error {
	if strings.Join(c.ZooKeeper, "") == "" {
		return errors.New("--zookeeper is empty: give the HOST:PORT of the cluster's ZooKeeper")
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
	store := cluster.New(cluster.Config{ZooKeeper: c.ZooKeeper, ZnodeParent: c.ZnodeParent, Log: log})
	source := hbasesource.NewClient(store, hbasesource.Options{})
	defer source.Close()

	g := &gateway{flags: &c.Gateway, source: source, password: password, log: log}
	if g.options.Schema, err = readSchema(c.Schema); err != nil {
		return fmt.Errorf("--schema: %w", err)
	}
	return g.run(ctx, func(ctx context.Context) error {
		log.Info().Stringer("listen", g.mysql.Addr()).Stringer("http", g.http.Addr()).Str("version", version()).Msg("serving")
		if password.generated {
			g.printHowToConnect()
		}
		if _, err := source.Namespaces(ctx); err == nil {
			log.Info().Strs("zookeeper", c.ZooKeeper).Msg("reached HBase")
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
