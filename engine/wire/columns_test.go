package wire

import (
	"fmt"
	"net"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
)

func TestColumnMetadata(t *testing.T) {
	var server *Server
	f := start(t, func(s *Server) { server = s })
	f.want(f.connect(""), "", "CREATE TABLE t (id INT PRIMARY KEY, d DOUBLE, ok TINYINT(1), s VARCHAR(10))")
	socket, other := net.Pipe()
	defer other.Close()
	c := newConn(server, 1000, socket)
	c.peer.UserData = sql.MysqlConnectionUser{User: "root", Host: "127.0.0.1"}
	f.check(c.openSession(defaultDatabase))

	// Each column is: alias table column, collation, length, decimals, never null.
	for query, want := range map[string]string{
		"SELECT id AS n, d, ok, s FROM t u":             "u t id 63 11 0 true; u t d 63 22 31 false; u t ok 63 1 0 false; u t s 255 40 0 false",
		"SELECT a.id, b.id FROM t a LEFT JOIN t b ON 0": "a t id 63 11 0 true; b t id 63 11 0 false",
		"SELECT MAX(id), COUNT(*) FROM t":               "   63 11 0 false;    63 20 0 true",
		"SELECT 'lit', CONCAT(s, 'x') FROM t":           "   255 12 0 true;    255 262140 0 false",
	} {
		_, columns, err := c.bind(query)
		f.check(err)
		var got []string
		for _, c := range columns {
			got = append(got, fmt.Sprint(c.alias, " ", c.table, " ", c.column, " ", c.collation, c.length, c.decimals, c.neverNull))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s:\n got %s\nwant %s", query, strings.Join(got, "; "), want)
		}
	}
}
