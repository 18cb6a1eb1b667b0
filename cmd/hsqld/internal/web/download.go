package web

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/xuri/excelize/v2"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/transfer"
)

type downloadRequest struct {
	selection
	Job  string
	What string // "rows" or "counts" as CSV, or "workbook"
}

// download streams a file. One that fails part-way is broken off, so that it is never taken for
// whole; the browser then gets the cause from progress.
func (s *session) download(ctx context.Context, w http.ResponseWriter, request downloadRequest) error {
	file := &attachment{response: w}
	err := s.withJob(ctx, request.Job, func(conn *sql.Conn) error { return request.write(ctx, conn, file) })
	if err != nil && file.begun {
		s.brokenOff.Store(&failure{request.Job, explain(err)})
		panic(http.ErrAbortHandler)
	}
	return err
}

func (d downloadRequest) write(ctx context.Context, conn *sql.Conn, w io.Writer) error {
	from, err := d.from(ctx, conn)
	if err != nil {
		return err
	}
	csv := transfer.ExportOptions{Format: transfer.CSV}
	switch d.What {
	case "rows":
		_, err = transfer.Export(ctx, conn, "SELECT * "+from, w, csv)
	case "counts":
		_, err = transfer.Export(ctx, conn, countQuery(d.Count, "", from), w, csv)
	case "workbook":
		err = d.writeWorkbook(ctx, conn, from, w)
	default:
		err = errors.New("the downloads are rows, counts and workbook")
	}
	return err
}

func (d downloadRequest) writeWorkbook(ctx context.Context, conn *sql.Conn, from string, w io.Writer) error {
	var charts []transfer.Sheet
	if d.Count != "" {
		f, err := count(ctx, conn, d.selection, from)
		if err != nil {
			return err
		} else if f.Rows >= excelize.TotalRows {
			return fmt.Errorf("these %d rows are more than the %d that Excel holds: keep fewer, or download CSV", f.Rows, excelize.TotalRows-1)
		}
		charts = append(charts, transfer.Sheet{Name: "Frequency", Open: f.result, Chart: true, Title: f.Title})
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	rows, err := conn.QueryContext(ctx, "SELECT * "+from)
	if err != nil {
		return err
	}
	defer rows.Close()
	records := transfer.Sheet{Name: "Records", Open: func() (transfer.Result, error) { return transfer.ResultOf(rows) }}
	if _, err := transfer.WriteWorkbook(w, append([]transfer.Sheet{records}, charts...)...); err != nil {
		cancel() // or Close would read the rest
		return err
	}
	return rows.Err()
}

// attachment sends its headers with the first bytes, so that an early error can still be an answer.
type attachment struct {
	response http.ResponseWriter
	begun    bool
}

func (a *attachment) Write(p []byte) (int, error) {
	if !a.begun {
		a.begun = true
		a.response.Header().Set("Content-Type", "application/octet-stream")
		a.response.Header().Set("Content-Disposition", "attachment")
	}
	return a.response.Write(p)
}
