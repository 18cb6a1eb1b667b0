package recipes

import (
	"slices"
	"testing"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestTokenize(t *testing.T) {
	g := gateway.Start(t, fixture.Memory(t))
	g.Expect("SELECT * FROM tokenize(CONCAT(' a\\tB\\r\\n', CHAR(12 USING utf8mb4), 'a,b '))", "a|1", "B|2", "a,b|3")
	g.Expect("SELECT * FROM tokenize('aébèc', 'é')", "a|1", "bèc|2")
	g.Expect("SELECT word FROM tokenize('a b', '')", "a b")
	g.Expect("SELECT word FROM tokenize(12.50, '.')", "12", "50")
	g.Expect("SELECT word FROM tokenize(DATE('2024-01-02'), '-')", "2024", "01", "02")
	g.Expect("SELECT HEX(word) FROM tokenize(X'FF20C3')", "FF", "C3")
	g.Expect("SELECT * FROM tokenize(NULL)")
	g.Expect("SELECT * FROM tokenize('a', NULL)")
	g.Expect("SELECT word, COUNT(*) FROM tokenize('a A a') GROUP BY word ORDER BY word", "A|1", "a|2")
	g.Fails("SELECT * FROM tokenize()", "text, delimiters")
	if got := g.Rows("SELECT word FROM tokenize(?, ?)", "a-b", "-"); !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("with parameters: got %q", got)
	}

	g.Exec("CREATE TABLE files (name VARCHAR(9) PRIMARY KEY, body TEXT, cut CHAR(1))")
	g.Exec("INSERT INTO files VALUES ('1', 'a b-c', '-'), ('2', NULL, '-'), ('3', 'b', 'b')")
	g.Exec("CREATE VIEW every_word AS SELECT name, word, position FROM files, tokenize(body)")
	for _, from := range []string{
		"files f, LATERAL (SELECT word, position FROM tokenize(f.body)) w",
		"files f, tokenize(f.body) w",
		"files JOIN tokenize(body) AS w",
		"every_word",
	} {
		g.Expect("SELECT name, word, position FROM "+from+" ORDER BY 1, 3", "1|a|1", "1|b-c|2", "3|b|1")
	}
	g.Expect("SELECT name, word FROM files LEFT JOIN tokenize(body, cut) w ON TRUE ORDER BY 1, 2", "1|a b", "1|c", "2|NULL", "3|NULL")
	g.Expect("SELECT v.word FROM files, tokenize(body) w, tokenize(w.word, '-') v WHERE w.position = 2 ORDER BY 1", "b", "c")
	g.Expect("SELECT (SELECT COUNT(*) FROM tokenize(body)) FROM files ORDER BY name", "2", "0", "1")
	g.Expect("SELECT name FROM files WHERE 'b' IN (SELECT word FROM tokenize(body))", "3")
	g.Expect("SELECT name FROM files WHERE EXISTS (SELECT 1 FROM tokenize(body) WHERE word = 'a')", "1")
}
