package reads_test

import (
	"testing"

	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestEveryOrdinaryType(t *testing.T) {
	t.Parallel()
	g := gateway.Start(t, fixture.Memory(t))
	table := g.Create("t", family)
	for _, c := range []struct{ column, stored, read, bad string }{
		{"TINYINT COMMENT 'hbase: encoding=bytes", "\xff", "-1", ""},
		{"BOOLEAN COMMENT 'hbase: encoding=text", "TRUE", "1", "yes"},
		{"SMALLINT UNSIGNED COMMENT 'hbase: encoding=bytes", "\xff\xff", "65535", "\x01"},
		{"MEDIUMINT COMMENT 'hbase: encoding=text", "-8388608", "-8388608", "8388608"},
		{"FLOAT COMMENT 'hbase: encoding=bytes", "\xbf\xc0\x00\x00", "-1.5", "\x7f\xc0\x00\x00"},
		{"DECIMAL(40,2) COMMENT 'hbase: encoding=bytes", "\x00\x00\x00\x02\xcf\xc7", "-123.45", "\x00\x00\x00\x03\x01"},
		{"DATE COMMENT 'hbase: format=%d.%m.%Y", "29.02.2024", "2024-02-29", "29.02.2013"},
		{"DATETIME COMMENT 'hbase: encoding=text format=seconds", "1709294400", "2024-03-01 12:00:00", "noon"},
		{"TIME(6) COMMENT 'hbase: encoding=text", "12:30:01", "12:30:01.000000", "12:61:00"},
		{"YEAR COMMENT 'hbase: encoding=text", "2024", "2024", "1800"},
		{"BIT(8) COMMENT 'hbase: encoding=text", "65", "A", "256"},
		{"CHAR(4) COMMENT 'hbase:", "ab  ", "ab", "abcde"},
		{"TINYTEXT COMMENT 'hbase:", "Zoë", "Zoë", "\xff"},
		{"BINARY(2) COMMENT 'hbase:", "ab", "ab", "abc"},
		{"ENUM('low','high') COMMENT 'hbase:", "high", "high", "2"},
		{"SET('a','b','c') COMMENT 'hbase:", "a,c", "a,c", "a,z"},
		{"JSON COMMENT 'hbase:", `{"a":[1,"x"]}`, `{"a": [1, "x"]}`, "{"},
	} {
		table.Delete("bad")
		table.Put("good", "f:v", c.stored)
		mapT(g, "v "+c.column+" cell=f:v'")
		table.Put("bad", "f:v", c.bad)
		g.Expect("SELECT v FROM t WHERE k = 'good'", c.read)
		g.Expect("SELECT v, COUNT(DISTINCT v) FROM t WHERE k = 'good' AND v IS NOT NULL GROUP BY v", c.read+"|1")
		g.Fails("SELECT v FROM t", `row "bad" column v`)
		g.Exec("DROP TABLE t")
	}
}

func TestSchemaFile(t *testing.T) {
	t.Parallel()
	fixture.Each(t, func(t *testing.T, site *fixture.Site) {
		database := site.Namespace(t)
		schema := "-- mappings\r\nUSE " + database + ";\r\nCREATE TABLE t (\r\n  k VARCHAR(9) PRIMARY KEY,\r\n  n INT COMMENT 'hbase: cell=f:n; encoding=text'\r\n) COMMENT 'hbase: table=t';\r\n-- end\r\n"
		g := gateway.StartWith(t, site, database, site.Client(), engine.Options{Schema: schema})
		g.Create("t", family).Put("r", "f:n;", "5")
		g.Expect("SELECT * FROM t", "r|5")
		g.Expect("SHOW TABLES", "t")
		g.Fails("DROP TABLE t", "--schema")
		g.Fails("ALTER TABLE t DROP n", "--schema")
	})
	for schema, want := range map[string]string{
		"USE a;\n\nDROP TABLE t;": "schema file, in the statement from line 3 on: it may hold only USE, and CREATE TABLE with 'hbase: table=..' in the comment",
		"CREATE TABLE t (k INT PRIMARY KEY)": "schema file, in the statement from line 1 on: mapping of default.t: " +
			"name the HBase table in the table's comment: 'hbase: table=[namespace:]name'",
	} {
		if _, err := engine.New(fixture.Memory(t).Client(), engine.Options{Schema: schema}); err == nil || err.Error() != want {
			t.Errorf("%q gave %v, want %s", schema, err, want)
		}
	}
}
