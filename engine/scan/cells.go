package scan

import (
	"bytes"
	"context"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"

	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

// Cells streams (row key, family, qualifier, timestamp, value) for every version of every cell in keys.
func Cells(ctx context.Context, client *hbasesource.Client, table hbasesource.TableName, keys span.Span) sql.RowIter {
	request := hbasesource.Scan{Table: table, Keys: span.Of(keys), AllCells: true, AllVersions: true}
	return newRowIter(ctx, hbasesource.Stream(ctx, client, request, nil,
		func(ctx context.Context, task hbasesource.Task, send func([]row) error) error {
			return client.Read(ctx, task, nil, func(block hbasesource.Block) error { return sendCells(block, send) })
		}))
}

func sendCells(block hbasesource.Block, send func([]row) error) error {
	var chunk []row
	for r := range block.Rows() {
		key := any(bytes.Clone(r.Key()))
		for cell := range r.Cells() {
			family := strings.ToValidUTF8(string(cell.Family()), "\uFFFD")
			chunk = append(chunk, row{values: sql.Row{key, family, bytes.Clone(cell.Qualifier()), cell.Timestamp(), bytes.Clone(cell.Value())}})
			if len(chunk) < vector.BatchRows {
				continue
			}
			if err := send(chunk); err != nil {
				return err
			}
			chunk = nil
		}
	}
	return send(chunk)
}
