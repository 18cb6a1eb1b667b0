package writes

import (
	"io"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

// load returns the start of a statement that makes the client send content.
func load(t *testing.T, content string) string {
	name := fixture.Unique("file")
	mysql.RegisterReaderHandler(name, func() io.Reader { return strings.NewReader(content) })
	t.Cleanup(func() { mysql.DeregisterReaderHandler(name) })
	return "LOAD DATA LOCAL INFILE 'Reader::" + name + "' "
}

func TestLoadData(t *testing.T) {
	g := inMemory(t)
	g.Exec("CREATE TABLE t (k INT PRIMARY KEY, s TEXT, n INT DEFAULT 7)")
	affects(t, g, 2, load(t, "1\ta\\tb\\\nc\t\\N\n2\t\t2\n1\tagain\t0")+"INTO TABLE t")
	g.Holds("SHOW WARNINGS", "1062")
	g.Expect("SELECT * FROM t", "1|a\tb\nc|NULL", "2||2")

	const csv = `INTO TABLE t FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' LINES TERMINATED BY '\r\n' IGNORE 1 LINES `
	affects(t, g, 5, load(t, "s,k\r\n\"x,\"\"y\"\"\r\n\",1\r\nNULL,2\r\n\"NULL\",\"3\"")+"REPLACE "+csv+"(s, k)")
	g.Expect("SELECT k, s, s IS NULL, n FROM t", "1|x,\"y\"\r\n|0|7", "2|NULL|1|7", "3|NULL|0|7")
	affects(t, g, 1, load(t, "\r\n4,ab\r\n")+csv+"(k, @x) SET s = UPPER(@x), n = k + 1")
	g.Expect("SELECT * FROM t WHERE k = 4", "4|AB|5")

	// The driver closes its connection after a LOAD DATA that failed.
	g.Connect(t, "root", gateway.Password).Fails(load(t, "5\tx\n")+"INTO TABLE t", "1261")
	g.Connect(t, "root", gateway.Password).Fails(load(t, "5\tx\ty\n"+strings.Repeat("6\tx\t1\n", 100_000))+"INTO TABLE t", "1366", "row 1")
	g.Connect(t, "root", gateway.Password).Fails(load(t, "\r\n5,\"open")+csv, "ends inside")
	g.Fails("LOAD DATA INFILE 'server.txt' INTO TABLE t", "never reads")
	g.Expect("SELECT COUNT(*) FROM t", "4")
}
