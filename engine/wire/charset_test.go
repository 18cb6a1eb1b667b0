package wire

import "testing"

func TestCharacterSets(t *testing.T) {
	f := start(t)
	f.wantError(f.open("root:"+password, "?collation=cp1251_general_ci").Ping(), "1115 (42000)")

	f.want(f.connect("?collation=utf8mb4_0900_ai_ci"), "1", "SELECT 'a' = 'A'")
	f.want(f.connect("?collation=utf8mb4_bin"), "0", "SELECT 'a' = 'A'")

	conn := f.connect("")
	for _, set := range []string{"NAMES cp1251", "NAMES gbk", "NAMES utf16", "character_set_results = 'sjis'"} {
		f.wantFailure(conn, "1115 (42000)", "SET "+set)
		f.want(conn, "Zoë", "SELECT 'Zoë'")
	}
	f.want(conn, "", "SET character_set_results = NULL")
	f.want(conn, "Zoë", "SELECT 'Zoë'")

	f.want(conn, "", "CREATE TABLE t AS SELECT 'Zoë' AS name")
	f.want(conn, "", "SET NAMES latin1")
	f.wantFailure(conn, "1115", "SELECT * FROM t WHERE name = 'Zo\xeb'")
	f.want(f.connect("?collation=latin1_swedish_ci"), "Zo\xeb", "SELECT name FROM t")
}
