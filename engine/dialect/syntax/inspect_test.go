package syntax

import "testing"

func TestRedact(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT a, `b c` FROM t WHERE d = 'x''y' AND e IN (1.5e3, 0xAB, x'AB') -- note": "SELECT a, `b c` FROM t WHERE d = ? AND e IN (?, ?, x?)",
		"/*!50000 SET @a = \"b\" */":            "SET @a = ?",
		"ALTER USER u IDENTIFIED BY bare":       "ALTER USER u IDENTIFIED ...",
		`INSERT INTO t VALUES ('a\', 'secret')`: "INSERT INTO t VALUES (? ...",
		"SELECT 'never closed":                  "SELECT ?",
	} {
		if got := Redact(query); got != want {
			t.Errorf("%s\n got %s\nwant %s", query, got, want)
		}
	}
}
