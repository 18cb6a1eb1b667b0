package discovery

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

const (
	searchTime = time.Second
	// searchesPerServer leaves most of a server's calls to other queries.
	searchesPerServer = 8
)

var oneSearch = quota{rows: 2000, bytes: 8 << 20}

// Find looks for up to a second for a cell that the sample behind known missed, and returns its column.
// A cell that known shows under another name is not found.
func Find(ctx context.Context, client *hbasesource.Client, source hbasesource.TableName,
	column hbasesource.Column, known mapping.Definition,
) (mapping.ColumnDefinition, bool, error) {
	table, err := mapping.Compile(source.Namespace, source.Name, mapping.Discovered, known)
	if err != nil || column.Family == "" || slices.ContainsFunc(table.Columns, func(c *mapping.Column) bool {
		return c.Role == mapping.CellValue && c.Cell == column
	}) {
		return mapping.ColumnDefinition{}, false, err
	}
	s := &search{client: client, column: column}
	if err := s.run(ctx, source); err != nil || len(s.values) == 0 {
		return mapping.ColumnDefinition{}, false, err
	}
	f := field{column: column}
	return f.define(freeName(f.String(), table), guessType(s.values)), true, nil
}

// freeName returns the column name that a sample would have given, unless the table has used it.
func freeName(wanted string, table *mapping.Table) string {
	rivals := []string{wanted}
	for _, c := range table.Columns {
		if c.Role == mapping.CellValue {
			rivals = append(rivals, field{column: c.Cell}.String())
		}
	}
	name := mapping.ColumnNames(rivals)[0]
	if table.Definition.Index(name) >= 0 {
		return mapping.ColumnNames([]string{wanted, wanted})[1]
	}
	return name
}

// search gathers values of one cell from all regions.
type search struct {
	client *hbasesource.Client
	column hbasesource.Column

	mu     sync.Mutex
	values []string
	bytes  int
}

func (s *search) run(ctx context.Context, source hbasesource.TableName) error {
	tasks, err := s.client.Tasks(ctx, hbasesource.Scan{
		Table: source, Keys: span.All(), Families: []string{s.column.Family}, Cells: []hbasesource.Column{s.column},
	})
	if err != nil {
		return err
	}
	byServer := map[string][]hbasesource.Task{}
	for _, task := range slices.Backward(tasks) {
		byServer[task.Region.Server] = append(byServer[task.Region.Server], task)
	}
	timed, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	servers, searching := errgroup.WithContext(timed)
	for _, tasks := range byServer {
		servers.Go(func() error { return s.searchServer(searching, tasks) })
	}
	err = servers.Wait()
	if errors.Is(err, errEnough) || errors.Is(err, hbasesource.ErrNoFamily) || timed.Err() != nil {
		return ctx.Err()
	}
	return err
}

// searchServer first glances at the last rows of regions, where a new column is likeliest and which
// a search of a large region would not reach in time.
func (s *search) searchServer(ctx context.Context, tasks []hbasesource.Task) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(searchesPerServer)
	for _, task := range evenly(tasks, regionsClosed) {
		group.Go(func() error { return s.glance(ctx, task) })
	}
	for _, task := range tasks {
		group.Go(func() error { return s.sift(ctx, task) })
	}
	return group.Wait()
}

func (s *search) glance(ctx context.Context, task hbasesource.Task) error {
	task.Scan.Reverse = true
	tail, err := readRun(ctx, s.client, task, oneProbe)
	if err != nil {
		return err
	}
	return s.keep(valuesOf(tail.rows, s.column))
}

// sift has the server look through a region. It answers as soon as it has one row.
func (s *search) sift(ctx context.Context, task hbasesource.Task) error {
	task.Scan.Filter, task.Scan.Expect = hbasesource.CellIn{Column: s.column, Values: span.All()}, 1
	return s.client.Read(ctx, task, nil, func(block hbasesource.Block) error {
		var values []string
		for r := range block.Rows() {
			for c := range r.Cells() {
				if string(c.Qualifier()) == s.column.Qualifier {
					values = append(values, string(c.Value()))
				}
			}
		}
		return s.keep(values)
	})
}

func (s *search) keep(values []string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		s.values, s.bytes = append(s.values, value), s.bytes+len(value)
	}
	if len(s.values) >= oneSearch.rows || s.bytes >= oneSearch.bytes {
		return errEnough
	}
	return nil
}

func valuesOf(rows []row, column hbasesource.Column) (values []string) {
	for _, r := range rows {
		for _, c := range r.cells {
			if c.column == column {
				values = append(values, c.value)
			}
		}
	}
	return values
}
