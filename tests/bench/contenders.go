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
	bareScan
)

// contender is a column of the report: one engine reading one table.
type contender struct {
	name   string
	kind   engineKind
	table  table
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
	b.phoenix.stop()
	b.client.Close()
}

// enter readies a contender's table and engine.
func (b *bench) enter(ctx context.Context, c contender) (err error) {
	if err := b.ensureLoaded(ctx, c.table); err != nil {
		return fmt.Errorf("loading %s: %w", c.table.hbaseName, err)
	}
	switch c.kind {
	case phoenixJDBC:
		c.engine = b.phoenix
	case bareScan:
		c.engine = bare{b.client}
	case hsqldServe:
		if b.gateway == nil {
			if b.gateway, err = startGateway(ctx, b.binary, b.cluster.ZooKeeper); err != nil {
				return err
			}
		}
		if err := b.gateway.mapTable(ctx, c.table); err != nil {
			return err
		}
		c.engine = b.gateway
	}
	b.contenders = append(b.contenders, c)
	return nil
}
