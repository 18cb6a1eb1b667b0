package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"time"

	"github.com/hsqld/hsqld/internal/sample"
)

// pageSuite times what the page asks for when a table is opened, which should take under 200 ms.
func pageSuite(traffic sample.Traffic) suite {
	return suite{
		name: "page", title: fmt.Sprintf("The page: a login and the first 100 of %d rows", traffic.Rows),
		contenders: []contender{{name: "page", kind: hsqldPage, table: plainTable("PLAIN", traffic, bytesRow, "encoding=bytes")}},
		queries:    []query{{name: "open-table", check: anyRowsOf(traffic, allColumns), runs: 20}},
	}
}

// page makes a browser's requests to a gateway.
type page struct{ *gateway }

func (p page) run(ctx context.Context, _ query, t table, each func(row []string)) (result, error) {
	jar, _ := cookiejar.New(nil) // it never fails
	browser := &http.Client{Jar: jar}
	var first struct{ Rows [][]struct{ Text string } }
	start := time.Now()
	if err := p.post(ctx, browser, "login", map[string]string{"user": "root", "password": p.password}, new(any)); err != nil {
		return result{}, err
	}
	if err := p.post(ctx, browser, "rows", map[string]string{"database": "default", "table": p.nameOf(t)}, &first); err != nil {
		return result{}, err
	}
	took := time.Since(start)
	for i := 0; each != nil && i < len(first.Rows); i++ {
		var row []string
		for _, cell := range first.Rows[i] {
			row = append(row, cell.Text)
		}
		each(row)
	}
	return result{time: took, rows: len(first.Rows)}, p.post(ctx, browser, "logout", nil, new(any))
}

func (p page) post(ctx context.Context, browser *http.Client, name string, fields map[string]string, answer any) error {
	body, _ := json.Marshal(fields) // strings always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://"+p.http+"/api/"+name, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := browser.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		reason, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s: %s: %s", name, response.Status, reason)
	}
	return json.NewDecoder(response.Body).Decode(answer)
}
