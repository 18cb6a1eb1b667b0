package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hsqld/hsqld/internal/sample"
)

const (
	textFileBytes = 500_000
	bytesPerRow   = 50 // of text for each row of the access log, which makes 100 MB by default
)

// wordSuite counts the words of some files: a plain Go program from disk, and hsqld from HBase.
func wordSuite(traffic sample.Traffic) suite {
	files := textFiles(max(1, traffic.Rows*bytesPerRow/textFileBytes))
	stored := sample.Table{Name: fmt.Sprint("BENCH_FILES_", files), Families: []string{family}, Rows: files.rows}
	t := table{
		hbaseName: stored.Name, load: loadPlain(stored),
		mapping: "(name VARCHAR(20) PRIMARY KEY, body LONGTEXT COMMENT 'hbase: cell=d:body') COMMENT 'hbase: table=" + stored.Name + "'",
	}
	return suite{
		name: "words", title: fmt.Sprintf("Word count over %d MB of text in one region", int(files)*textFileBytes/1e6),
		contenders: []contender{
			{name: "go-from-disk", kind: hsqldServe, table: t, wrap: func(*bench, *gateway) engine { return files }},
			{name: "hsqld", kind: hsqldServe, table: t},
		},
		queries: []query{{name: "word-count", sql: "SELECT word, COUNT(*) FROM $T f, tokenize(f.body) w GROUP BY word"}},
	}
}

// textFiles is how many files there are. Their words follow Zipf's law, as those of prose do.
type textFiles int

func (n textFiles) rows(yield func(sample.Row) bool) {
	words := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 2, 100_000)
	for i := range int(n) {
		var body []byte
		for len(body) < textFileBytes {
			body = append(strconv.AppendUint(body, 997*words.Uint64(), 36), ' ')
		}
		if !yield(sample.Row{Key: fmt.Appendf(nil, "%05d.txt", i), Cells: []sample.Cell{{Family: family, Qualifier: "body", Value: body}}}) {
			return
		}
	}
}

func (n textFiles) run(_ context.Context, _ query, _ table, each func(row []string)) (result, error) {
	dir, err := os.MkdirTemp("", "hsqld-bench-")
	if err != nil {
		return result{}, err
	}
	defer os.RemoveAll(dir)
	var paths []string
	for row := range n.rows {
		paths = append(paths, filepath.Join(dir, string(row.Key)))
		if err := os.WriteFile(paths[len(paths)-1], row.Cells[0].Value, 0o600); err != nil {
			return result{}, err
		}
	}
	counts := map[string]*int{}
	took, err := timed(func() error { return countWords(paths, counts) })
	for word, count := range counts {
		if each != nil {
			each(asText(word, *count))
		}
	}
	return result{time: took, rows: len(counts)}, err
}

func countWords(paths []string, counts map[string]*int) error {
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		for word := range bytes.FieldsSeq(text) {
			if count := counts[string(word)]; count != nil {
				*count++
			} else {
				counts[string(word)] = new(1)
			}
		}
	}
	return nil
}
