package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/hsqld/hsqld/hbasesource"
)

// bare fetches the cells that a query needs and only counts their rows: no SQL, no decoded values
// and no MySQL wire. It is the floor for a gateway that reads the same way.
type bare struct{ client *hbasesource.Client }

var errEnough = errors.New("enough rows")

func (b bare) run(ctx context.Context, q query, t table, _ func([]string)) (result, error) {
	scan := q.bare
	scan.Table, scan.Families = inDefaultNamespace(t.hbaseName), []string{family}
	var rows atomic.Int64
	count := func(block hbasesource.Block) error {
		if n := rows.Add(int64(block.Len())); scan.Expect > 0 && n >= int64(scan.Expect) {
			return errEnough
		}
		return nil
	}

	start := time.Now()
	var err error
	if scan.Expect > 0 {
		err = b.client.ReadAll(ctx, scan, nil, count)
	} else {
		err = b.client.Each(ctx, scan, nil, func(ctx context.Context, task hbasesource.Task) error {
			return b.client.Read(ctx, task, nil, count)
		})
	}
	r := result{time: time.Since(start), rows: int(rows.Load())}
	switch {
	case err != nil && !errors.Is(err, errEnough):
		return r, err
	case r.rows == 0:
		return r, errors.New("the scan found no rows")
	default:
		return r, nil
	}
}
