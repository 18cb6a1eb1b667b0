package writes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// The first and last rows of VALUES go through the stock parser, and the others mostly do not.
func TestALiteralMeansTheSameInEveryRow(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	columnTypes := []string{
		"TINYINT", "BIGINT", "BIGINT UNSIGNED", "DECIMAL(40,12)", "DECIMAL(4,1)", "FLOAT", "DOUBLE", "CHAR(3)", "TEXT", "VARBINARY(60)",
		"DATE", "DATETIME(3)", "TIME(1)", "YEAR", "BIT(9)", "ENUM('a','1','2.5')", "SET('a','b')",
	}
	literals := strings.Fields(`NULL nUll 0 -0 1 2 007 -128 300 2024 20240229 9223372036854775807 -9223372036854775808 9223372036854775808
		1. 2.5 -2.55555 2.50 00.10 0.0 -0.0 .5 -.5 20240229101112.5 123456789012345.123456789012 0.1234567890123456789012345678901234567
		1e3 1E+3 -2.555e-3 2.5e0 0e0 -0e0 1e300 +1 --1 1+1 x'' x'61' X'fF00' 0x61 b'1' TRUE
		'' 'a' 'a,b' '2.5' 'é😀' 'it''s' '''' '\'' '\\' 'a\nb\0\Z\q' '\%\_' '),(' '/*' '2024-02-29' "a" 'a''b' _binary'a' N'a'`)
	var columns []string
	for i, columnType := range columnTypes {
		columns = append(columns, fmt.Sprintf("c%d %s", i, columnType))
	}
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY, " + strings.Join(columns, ", ") + ")")
	for _, mode := range []string{"STRICT_ALL_TABLES", "NO_BACKSLASH_ESCAPES"} {
		g.Exec("SET sql_mode = '" + mode + "'")
		for _, literal := range append(literals, "'a' 'b'", "- 1", "1 /* c */") {
			if literal == `'\''` && mode == "NO_BACKSLASH_ESCAPES" {
				continue
			}
			row := strings.Repeat(", "+literal, len(columnTypes))
			g.Exec("DELETE FROM t")
			g.Exec(fmt.Sprintf("INSERT IGNORE INTO t VALUES (1%s), (2%[1]s),(3%[1]s)", row))
			first := strings.TrimPrefix(g.Text("SELECT * FROM t WHERE k = 1"), "1")
			if got := g.Text("SELECT * FROM t WHERE k > 1"); got != "2"+first+"\n3"+first {
				t.Errorf("%s under %s:\n%q\nbut in the first row\n%q", literal, mode, got, first)
			}
		}
	}
}

func TestPlainRowsAmongOthers(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Exec("CREATE TABLE value (k INT PRIMARY KEY, v JSON, n INT DEFAULT 9)")
	affects(t, g, 8, "INSERT INTO value (k, n) VALUE (1, 1),(2, 2) ,\n(3, 3),(4, DEFAULT),(5, 5),(7, 7),(6, ?), /* c */ (8, (SELECT 8))", 6)
	affects(t, g, 5, "INSERT `value` VALUES (9, NULL, 9), (1, '[1]', 10), (2, '\"x\"', 20) AS new ON DUPLICATE KEY UPDATE n = new.n, v = new.v")
	g.Expect("SELECT * FROM value", "1|[1]|10", `2|"x"|20`, "3|NULL|3", "4|NULL|9", "5|NULL|5", "6|NULL|6", "7|NULL|7", "8|NULL|8", "9|NULL|9")

	const start = "REPLACE `value` (k, n) VALUES (1, 1), (2, 2), (3, 3), "
	g.Fails(start+"(4), (5, 5)", "1136")
	g.Fails(start+"(4, 4, 4)", "1136")
	g.Fails(start+"(4, 'x')", "1366", "row 4")
	g.Fails(start+"(4, 1.2.3)", "1064")
	g.Fails(start+"(4, 1-)", "1064")
	g.Fails(start+"(4, x'1')", "1064")
	g.Fails(start+"(4, 4) (5, 5)", "1064")
	g.Fails(start+"(4, '4)", "1064")
	g.Fails(start, "1064")
	g.Expect("SELECT n FROM value WHERE k = 1", "10")
}
