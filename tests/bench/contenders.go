package main

import (
	"context"
	"fmt"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/internal/sample"
	"github.com/hsqld/hsqld/tests/localhbase"
)

type engineKind int

const (
	phoenixJDBC engineKind = iota
	hsqldServe
	hsqldPage
	bareScan
)

// contender is a column of the report: one engine reading one table.
type contender struct {
	name       string
	kind       engineKind
	table      table
	protection string // if set, a gateway of its own uses Kerberos at this level
	// wrap, if set, makes the engine, given the gateway.
	wrap   func(*bench, *gateway) engine
	engine engine // set by enter
}

// contenders lists who takes part. The first is the yardstick for answers and times.
func contenders(traffic sample.Traffic) []contender {
	plain := plainTable("PLAIN", traffic, bytesRow, "encoding=bytes")
	mutable := phoenixTable("PHOENIX", traffic, splitOn(traffic))
	immutable := phoenixTable("IMMUTABLE", traffic,
		"IMMUTABLE_ROWS=true, IMMUTABLE_STORAGE_SCHEME=SINGLE_CELL_ARRAY_WITH_OFFSETS "+splitOn(traffic))
	return []contender{
		{name: "phoenix", kind: phoenixJDBC, table: mutable},
		{name: "phoenix-immutable", kind: phoenixJDBC, table: immutable},
		{name: "hsqld", kind: hsqldServe, table: plain},
		{name: "bare", kind: bareScan, table: plain},
	}
}

// bench holds the engines of one run.
type bench struct {
	cluster    localhbase.Cluster
	binary     string
	client     *hbasesource.Client
	phoenix    *phoenix
	gateway    *gateway // nil unless a contender needs it
	secured    []*gateway
	contenders []contender
}

func openBench(ctx context.Context, hbase localhbase.Cluster, binary string) (*bench, error) {
	phoenix, err := startPhoenix(ctx, hbase)
	if err != nil {
		return nil, err
	}
	client := hbasesource.NewClient(cluster.New(cluster.Config{ZooKeeper: []string{hbase.ZooKeeper}}), hbasesource.Options{})
	return &bench{cluster: hbase, binary: binary, client: client, phoenix: phoenix}, nil
}

func (b *bench) close() {
	if b.gateway != nil {
		b.gateway.stop()
	}
	for _, g := range b.secured {
		g.stop()
	}
	b.phoenix.stop()
	b.client.Close()
}

// enter readies a contender's table and engine.
func (b *bench) enter(ctx context.Context, c contender) error {
	if err := b.ensureLoaded(ctx, c.table); err != nil {
		return fmt.Errorf("loading %s: %w", c.table.hbaseName, err)
	}
	switch c.kind {
	case phoenixJDBC:
		c.engine = b.phoenix
	case bareScan:
		c.engine = bare{b.client}
	case hsqldServe, hsqldPage:
		g, err := b.gatewayFor(ctx, c)
		if err == nil {
			err = g.mapTable(ctx, c.table)
		}
		if err != nil {
			return err
		}
		if c.engine = g; c.kind == hsqldPage {
			c.engine = page{g}
		} else if c.wrap != nil {
			c.engine = c.wrap(b, g)
		}
	}
	b.contenders = append(b.contenders, c)
	return nil
}

func (b *bench) gatewayFor(ctx context.Context, c contender) (g *gateway, err error) {
	if c.protection != "" {
		if g, err = startGateway(ctx, b.binary, b.cluster.ZooKeeper, "--hbase-protection", c.protection); err == nil {
			b.secured = append(b.secured, g)
		}
		return g, err
	}
	if b.gateway == nil {
		b.gateway, err = startGateway(ctx, b.binary, b.cluster.ZooKeeper)
	}
	return b.gateway, err
}
