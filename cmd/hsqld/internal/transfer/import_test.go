package transfer

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/gateway"
)

func TestRepeatedKeysTakeEffectInFileOrder(t *testing.T) {
	const keys, rounds = 9000, 3 // more than a statement on each connection
	content := []byte("id,round,odd\n")
	for n := range keys * rounds {
		// The key's spelling changes, and a NULL must clear an earlier value.
		content = fmt.Appendf(content, "%d%s,%d,%s\n", n%keys, []string{"", ".0", "e0"}[n/keys], n/keys, []string{"", "1"}[n/keys%2])
	}
	content = append(content, "-1,0,1\n-1,2,\n"...)
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		b := benchOn(t, g)
		path := b.file("in.csv", string(content))
		b.load(Import{Key: []string{"id"}, Existing: Replace}, path)
		b.Expect("SELECT round, COUNT(*), COUNT(odd) FROM t GROUP BY round", "2|9001|0")
		outcome := b.load(Import{Table: "first", Key: []string{"id"}, Existing: Ignore}, path)
		b.Expect("SELECT round, COUNT(*) FROM first GROUP BY round", "0|9001")
		if want := (Outcome{keys + 1, keys*(rounds-1) + 1}); outcome != want {
			t.Errorf("got %+v, want %+v", outcome, want)
		}
	})
}

func TestAnExistingKeyNamesItsLineAndTheRowsWritten(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		b := benchOn(t, g)
		b.Exec("CREATE TABLE t (name VARCHAR(9), id INT, n INT, PRIMARY KEY (id, name))")
		b.Exec("INSERT INTO t VALUES ('it''s', 700, 0)")
		content := "name,id,n\n"
		for id := range 1000 {
			content += fmt.Sprintf("it's,%d,1\n", id)
		}
		_, err := b.try(Import{}, b.file("in.csv", content))
		expectError(t, err, "in.csv, line 702", "--replace", "; "+b.Text("SELECT SUM(n) FROM t")+" of 1000 rows were written")
	})
}

func TestImportTsvFormFillsAnEmptyHBaseTable(t *testing.T) {
	gateway.Each(t, func(t *testing.T, g *gateway.Gateway) {
		b := benchOn(t, g)
		stored := b.Create("t", []string{"f", "g"})
		b.file("parts/part-00000", "a\t007\tx\t1\n")
		b.file("parts/part-00001.gz", gzipped("b\t8\ty\t2\n"))
		b.file("parts/part-00002", "")
		b.file("parts/_SUCCESS", "not rows")
		b.load(Import{Existing: Replace, Spelling: Spelling{Columns: []string{"HBASE_ROW_KEY", "f:n", "-", "g:"}}}, b.folder+"/parts")
		want := []fixture.Cell{
			{Key: "a", Column: "f:n", Value: "007"}, {Key: "a", Column: "g:", Value: "1"},
			{Key: "b", Column: "f:n", Value: "8"}, {Key: "b", Column: "g:", Value: "2"},
		}
		if diff := cmp.Diff(want, stored.Cells()); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
		b.Expect("SHOW TABLES", "t")
		b.Expect("SELECT * FROM t", "a|007|1", "b|8|2")
	})
}

func TestEachFileHasItsOwnHeader(t *testing.T) {
	b := inMemory(t)
	stdin := func() io.Reader { return strings.NewReader("B;A\ny;2\n") }
	b.load(Import{Table: b.Database + ".t", Stdin: stdin}, b.file("in.csv", "a,b\n1,x\n"), "-")
	b.Expect("SELECT * FROM t ORDER BY a", "1|x", "2|y")
	_, err := b.try(Import{}, b.file("in.csv", "a,b\n1,x\n"), b.file("less.csv", "a\n1\n"))
	expectError(t, err, "less.csv, line 1", "b is missing")
	_, err = b.try(Import{Table: "new"}, b.file("in.csv", "1,x\n2,y\n"))
	expectError(t, err, "no header", "--columns")
}

func TestOtherPartFilesAreNamed(t *testing.T) {
	b := inMemory(t)
	_, err := b.try(Import{}, b.file("part-00000", "BZh91AY&SY\xbf\x87"))
	expectError(t, err, "part-00000 is compressed with bzip2")
}

func TestFilesAreStoredByteForByte(t *testing.T) {
	b := inMemory(t)
	b.file("books/007", `\N`)
	b.file("books/sub/.empty", "")
	b.load(Import{Files: true}, b.folder+"/books")
	b.Expect("SELECT * FROM t", `007|\N`, "sub/.empty|")

	image := b.file("image", "\xff\x00")
	_, err := b.try(Import{Files: true}, image)
	expectError(t, err, "image, column body", "LONGBLOB")
	b.load(Import{Table: "images", Files: true}, image)
	b.Expect("SELECT name, HEX(body) FROM images", "image|FF00")
	b.load(Import{Table: "images", Files: true}, b.file("larger", strings.Repeat("\xff", 1000)))
	b.Expect("SELECT LENGTH(body) FROM images WHERE name = 'larger'", "1000")
}
