package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/internal/sample"
)

const (
	crowdSize      = 32
	crowdTime      = 20 * time.Second
	pointsPerChart = 9
)

// crowdSuite has many clients at once each ask a dashboard's aggregate, then some point queries, and so on.
func crowdSuite(traffic sample.Traffic) suite {
	all := contenders(traffic)
	return suite{
		name: "crowd", contenders: []contender{all[0], all[2]},
		queries: only(queries(traffic), "count", "group-6", "group-1k", "filter-group", "key-group", "top-10", "point"),
		run:     runCrowd,
	}
}

func runCrowd(ctx context.Context, b *bench, s suite) error {
	charts, point := s.queries[:len(s.queries)-1], s.queries[len(s.queries)-1]
	var lines [][]string
	for _, c := range b.contenders {
		var times []time.Duration
		took, err := timed(func() (err error) {
			if c.kind == phoenixJDBC {
				times, err = b.phoenix.crowd(c.table, charts, point)
			} else {
				times, err = b.gateway.crowd(ctx, c.table, charts, point)
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
		slices.Sort(times)
		lines = append(lines, []string{c.name, figure(float64(len(times)) / took.Seconds()), milliseconds(times[len(times)/2]), milliseconds(times[len(times)*99/100])})
	}
	fmt.Printf("\n%d clients for %v, %d point queries to each aggregate, default settings, from an empty cache:\n\n", crowdSize, crowdTime, pointsPerChart)
	return markdown(os.Stdout, []string{"", "Queries a second", "p50", "p99"}, lines)
}

func (p *phoenix) crowd(t table, charts []query, point query) (times []time.Duration, err error) {
	request := asText("crowd", crowdSize, crowdTime.Milliseconds(), pointsPerChart, point.on(t.hbaseName), point.args[0], point.args[1])
	for _, q := range charts {
		request = append(request, q.on(t.hbaseName))
	}
	p.send(request...)
	_, err = p.reply(func(row []string) {
		took, _ := time.ParseDuration(strings.Join(row, "") + "ns")
		times = append(times, took)
	})
	return times, err
}

func (g *gateway) crowd(ctx context.Context, t table, charts []query, point query) (times []time.Duration, _ error) {
	var clients errgroup.Group
	var mu sync.Mutex
	end := time.Now().Add(crowdTime)
	for i := range crowdSize {
		clients.Go(func() error {
			conn, err := g.db.Conn(ctx)
			if err != nil {
				return err
			}
			defer conn.Close()
			client := &gateway{conn: conn, prepared: map[string]*sql.Stmt{}}
			if err := client.exec(ctx, "SET hsqld_cache = ON"); err != nil {
				return err
			}
			for asked := 0; time.Now().Before(end) || asked%(pointsPerChart+1) != 0; asked++ {
				q := point
				if asked%(pointsPerChart+1) == 0 {
					q = charts[(i+asked/(pointsPerChart+1))%len(charts)]
				}
				r, err := client.run(ctx, q, t, nil)
				if err != nil {
					return err
				}
				mu.Lock()
				times = append(times, r.time)
				mu.Unlock()
			}
			return nil
		})
	}
	err := clients.Wait()
	return times, err
}
