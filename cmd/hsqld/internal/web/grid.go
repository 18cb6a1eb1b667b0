package web

import (
	"context"
	"database/sql"
	"encoding/hex"
	"unicode/utf8"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/shell"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/transfer"
)

const (
	maxRows      = 1000
	maxCellBytes = 16 << 10
	maxGridBytes = 4 << 20
	cellOverhead = 32 // what even an empty cell costs in an answer
)

// cell is a value as the page shows it. A nil cell is NULL.
type cell struct {
	Text  string `json:"text"`
	Hex   string `json:"hex,omitempty"`   // the bytes, where Text only spells them
	Bytes int    `json:"bytes,omitempty"` // the whole length, where Text is only the start
}

type column struct {
	Name   string `json:"name"`
	Number bool   `json:"number"`
	Binary bool   `json:"binary"`
}

// grid is the start of a result.
type grid struct {
	Columns []column  `json:"columns"`
	Rows    [][]*cell `json:"rows"`
	More    bool      `json:"more"`
}

func cellOf(value []byte) *cell {
	if value == nil {
		return nil
	}
	var c cell
	if len(value) > maxCellBytes {
		end := maxCellBytes
		for end > maxCellBytes-utf8.UTFMax && !utf8.RuneStart(value[end]) {
			end--
		}
		c.Bytes, value = len(value), value[:end]
	}
	if c.Text = shell.PrintableLines(string(value)); c.Text != string(value) {
		c.Hex = hex.EncodeToString(value)
	}
	return &c
}

func columnOf(c transfer.Column) column {
	return column{Name: c.Name, Number: c.Kind == transfer.Number, Binary: c.Kind == transfer.Binary}
}

// readGrid reads up to limit rows, and fewer if they are large. It leaves the rest unread.
func readGrid(rows *sql.Rows, limit int) (*grid, error) {
	result, err := transfer.ResultOf(rows)
	if err != nil {
		return nil, err
	}
	g := &grid{Rows: [][]*cell{}}
	for _, c := range result.Columns {
		g.Columns = append(g.Columns, columnOf(c))
	}
	size := 0
	for row, err := range result.Rows {
		if err != nil {
			return nil, err
		}
		if g.More = len(g.Rows) == limit || size > maxGridBytes; g.More {
			break
		}
		cells := make([]*cell, len(row))
		for i, value := range row {
			cells[i] = cellOf(value)
			size += cellOverhead + min(len(value), maxCellBytes)
		}
		g.Rows = append(g.Rows, cells)
	}
	return g, nil
}

// querier is a pool or one connection.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// readTexts returns the whole of a small result, with NULL as "".
func readTexts(ctx context.Context, from querier, query string) (table [][]string, err error) {
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	result, err := transfer.ResultOf(rows)
	if err != nil {
		return nil, err
	}
	for row, err := range result.Rows {
		if err != nil {
			return nil, err
		}
		texts := make([]string, len(row))
		for i, value := range row {
			texts[i] = string(value)
		}
		table = append(table, texts)
	}
	return table, rows.Err()
}
