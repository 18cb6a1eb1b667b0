package wire

import (
	dbsql "database/sql"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
)

func TestValuesInBothProtocols(t *testing.T) {
	f := start(t)
	conn := f.connect("?multiStatements=true")
	for columnType, values := range map[string][]string{
		"TINYINT":         {"-128", "127"},
		"MEDIUMINT":       {"-8388608"},
		"INT UNSIGNED":    {"4294967295"},
		"BIGINT":          {"-9223372036854775808"},
		"BIGINT UNSIGNED": {"18446744073709551615"},
		"DOUBLE":          {"-202.25"},
		"FLOAT":           {"1.5"},
		"DECIMAL(20,3)":   {"-12345678901234567.100"},
		"YEAR":            {"2024"},
		"DATE":            {"2024-02-29", "0000-00-00"},
		"DATETIME":        {"2024-02-29 00:00:00", "9999-12-31 23:59:59"},
		"DATETIME(3)":     {"2024-02-29 01:02:03.040"},
		"TIMESTAMP(6)":    {"2024-02-29 01:02:03.000004"},
		"TIME(6)":         {"-838:59:58.500000"},
		"TEXT":            {"", "Zoë", strings.Repeat("x", 300)},
		"VARBINARY(4)":    {"\xfb\x01"},
		"ENUM('a','b')":   {"b"},
		"JSON":            {`[1]`},
	} {
		for _, value := range values {
			f.want(conn, "", "SET sql_mode = ''; DROP TABLE IF EXISTS t; CREATE TABLE t (v "+columnType+")")
			f.want(conn, "", "INSERT INTO t VALUES (?), (?)", value, nil)
			f.want(conn, value+";NULL", "SELECT v FROM t")
			f.want(conn, value+";NULL", "SELECT v FROM t WHERE 1 = ?", 1)
		}
	}
	f.want(conn, "1;2", "SELECT 1; SELECT 2; -- the end")
}

func TestPacketsOfSeveralFrames(t *testing.T) {
	f := start(t)
	conn := f.connect("")
	const rowOverhead = 6 // the number, and the length of the text
	for _, size := range []int{maxFrameBytes - rowOverhead, maxFrameBytes + 1} {
		text := strings.Repeat("x", size)
		f.feed(func(_ *sql.Context, n int64) (sql.Row, error) { return sql.Row{n, text}, nil })
		f.want(conn, "1,"+text, "SELECT * FROM feed.feed LIMIT 1")
	}
}

func TestResultStreamsInFlatMemory(t *testing.T) {
	const count, allowed = 100_000, 8 << 20 // 100 MB pass through
	f := start(t)
	conn := f.connect("")
	text := strings.Repeat("x", 1000)
	heaps := make(chan int64, 2)
	f.feed(func(_ *sql.Context, n int64) (sql.Row, error) {
		if n == 1 || n == count {
			runtime.GC()
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			heaps <- int64(stats.HeapAlloc)
		}
		if n > count {
			return nil, io.EOF
		}
		return sql.Row{n, text}, nil
	})
	rows, err := conn.QueryContext(t.Context(), "SELECT * FROM feed.feed")
	f.check(err)
	defer rows.Close()
	var last int64
	for rows.Next() {
		f.check(rows.Scan(&last, new(dbsql.RawBytes)))
	}
	f.check(rows.Err())
	first := <-heaps
	if growth := <-heaps - first; last != count || growth > allowed {
		t.Errorf("read %d rows, and the heap grew by %d bytes", last, growth)
	}
}

func TestEncodingAllocatesNothing(t *testing.T) {
	ctx := sql.NewEmptyContext()
	schema := sql.Schema{
		{Type: types.Int64}, {Type: types.Float64}, {Type: types.Float32}, {Type: types.LongText}, {Type: types.LongBlob},
		{Type: types.MustCreateDatetimeType(sqltypes.Datetime, 3)}, {Type: types.Int32},
	}
	row := sql.Row{int64(-1234567), 1e6, float32(0.1), "text", []byte{0}, time.UnixMilli(1700000000123).UTC(), nil}
	out := make([]byte, 0, 256)
	for _, binary := range []bool{false, true} {
		encoder := rowEncoder{ctx: ctx, columns: describe(ctx, schema, nil), binary: binary}
		allocations := testing.AllocsPerRun(10, func() {
			if _, err := encoder.appendRow(out, row); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("binary=%v: %v allocations for a row", binary, allocations)
		}
	}
}
