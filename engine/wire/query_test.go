package wire

import "testing"

func TestShowWarningsKeepsTheRowCount(t *testing.T) {
	f := start(t)
	f.want(f.connect("?multiStatements=true"), "2",
		"CREATE TABLE t (a INT); INSERT INTO t VALUES (1), (2); SHOW WARNINGS; SELECT ROW_COUNT()")
}
