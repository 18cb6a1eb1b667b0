package transfer

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/hsqld/hsqld/tests/must"
)

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(s []string) string { return strings.Join(s, "") })
}

func spelled[T any](g *rapid.Generator[T]) *rapid.Generator[string] {
	return rapid.Map(g, func(v T) string { return fmt.Sprint(v) })
}

func instants(layout string) *rapid.Generator[string] {
	first, last := time.Date(1000, 1, 1, 0, 0, 0, 0, time.UTC), time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC)
	return rapid.Map(rapid.Int64Range(first.UnixMicro(), last.UnixMicro()), func(n int64) string { return time.UnixMicro(n).UTC().Format(layout) })
}

var awkward = []string{
	`\`, `\N`, `\x`, "N", "NULL", "00", "7", "1,5", "1e5", "TRUE", "'", `"`, "=", "-", "+", "@", ",", ";", "|", " ", "\t", "\n", "\r",
	"\r\n", "\x00", "\x1b", "\ufeff", "\ufffe", "\u00a0", "é", "😀", "<a>&", "_x0041_", "x0041_", "_x005F_", "sep=;", "c0", `\%`, "2024-01-02",
}

var valuesByType = map[string]*rapid.Generator[string]{
	"TEXT":            joined(awkward...),
	"VARBINARY(99)":   joined(append([]string{"\xff", "\xc3"}, awkward...)...),
	"BIGINT":          spelled(rapid.Int64()),
	"BIGINT UNSIGNED": spelled(rapid.Uint64()),
	"DECIMAL(30,3)":   rapid.StringMatching(`-?[1-9][0-9]{0,20}\.[0-9]{3}`),
	"DOUBLE":          spelled(rapid.Float64()),
	"FLOAT":           spelled(rapid.Float32Range(-1e38, 1e38)),
	"BOOLEAN":         spelled(rapid.IntRange(0, 1)),
	"DATE":            instants(time.DateOnly),
	"DATETIME(3)":     instants(time.DateTime + ".000"),
	"DATETIME(6)":     instants(time.DateTime + ".000000"),
	"TIME(6)":         rapid.StringMatching(`-?[0-7]?[0-9]{2}:[0-5][0-9]:[0-5][0-9]\.[0-9]{6}`),
	"YEAR":            spelled(rapid.IntRange(1901, 2155)),
	"JSON":            rapid.SampledFrom([]string{`{"a": [1, "x\n"]}`, `-1`, `null`, `""`}),
	"ENUM('-','a,b')": rapid.SampledFrom([]string{"-", "a,b"}),
	"SET('a','b')":    rapid.SampledFrom([]string{"", "a", "a,b"}),
}

func TestExportThenImportGivesTheSameTable(t *testing.T) {
	typeNames := append(slices.Sorted(maps.Keys(valuesByType)), slices.Repeat([]string{"TEXT", "VARBINARY(99)"}, 6)...)
	for _, options := range []ExportOptions{{Format: CSV}, {Format: TSV}, {Format: CSV, Raw: true}, {Format: XLSX}} {
		t.Run(fmt.Sprint(options.Format, options.Raw), func(t *testing.T) {
			b := inMemory(t)
			rapid.Check(t, func(t *rapid.T) {
				types := rapid.SliceOfN(rapid.SampledFrom(typeNames), 1, 4).Draw(t, "types")
				b.fill(t, types)
				path := filepath.Join(b.folder, "out."+string(options.Format))
				err := WriteFile(path, func(w io.Writer) error {
					_, err := Export(t.Context(), b.conns[0], "SELECT * FROM original", w, options)
					return err
				})
				if err == nil {
					_, err = b.try(Import{Spelling: Spelling{Raw: options.Raw}}, path)
				}
				if err != nil {
					t.Fatal(err)
				}
				if diff := cmp.Diff(b.exactly("original", len(types)), b.exactly("t", len(types))); diff != "" {
					t.Fatalf("-exported +imported:\n%s", diff)
				}
			})
		})
	}
}

func TestEdgeValuesSurviveExportAndImport(t *testing.T) {
	b := inMemory(t)
	b.Exec("CREATE TABLE original (k INT PRIMARY KEY, f FLOAT, y YEAR, at DATETIME)")
	b.Exec("INSERT INTO original VALUES (1, 16777215, 0, '9999-12-31 23:59:59'), (2, 52.520008, 2000, '5000-01-01 00:00:01')")
	const columns = "SELECT k, f + 0e0, y, at FROM "
	for _, format := range []Format{CSV, XLSX} {
		var content strings.Builder
		_, err := Export(t.Context(), b.Conn, "SELECT * FROM original", &content, ExportOptions{Format: format})
		must.Succeed(t, err)
		b.Exec("CREATE TABLE t LIKE original")
		b.load(Import{}, b.file("out", content.String()))
		b.Expect(columns+"t", b.Rows(columns+"original")...)
		b.Exec("DROP TABLE t")
	}
}

// fill makes the table "original" with random rows, and an empty table "t" like it.
func (b *bench) fill(t *rapid.T, types []string) {
	var columns []string
	for i, name := range types {
		columns = append(columns, fmt.Sprintf("c%d %s", i, name))
	}
	b.Exec("DROP TABLE IF EXISTS original, t")
	b.Exec("CREATE TABLE original (" + strings.Join(columns, ", ") + ")")
	b.Exec("CREATE TABLE t LIKE original")
	for range rapid.IntRange(0, 12).Draw(t, "rows") {
		var values []string
		for _, name := range types {
			switch value := valuesByType[name].Draw(t, name); {
			case rapid.IntRange(0, 4).Draw(t, "null") == 4:
				values = append(values, "NULL")
			case strings.HasPrefix(name, "VARBINARY"):
				values = append(values, fmt.Sprintf("X'%x'", value))
			default:
				values = append(values, fmt.Sprintf("CONVERT(X'%x' USING utf8mb4)", value))
			}
		}
		b.Exec("INSERT INTO original VALUES (" + strings.Join(values, ", ") + ")")
	}
}

// exactly returns a table's rows in a form that tells NULL from any text.
func (b *bench) exactly(table string, width int) []string {
	var list []string
	for i := range width {
		list = append(list, fmt.Sprintf("c%d IS NULL, c%[1]d", i))
	}
	return slices.Sorted(slices.Values(b.Rows("SELECT " + strings.Join(list, ", ") + " FROM " + table)))
}
