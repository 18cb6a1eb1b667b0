package syntax_test

import (
	"flag"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"pgregory.net/rapid"

	"github.com/hsqld/hsqld/engine/dialect/syntax"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestAssignmentAcrossTheEndOfAComment(t *testing.T) {
	if _, _, _, err := (syntax.Parser{}).Parse(sql.NewEmptyContext(), "SELECT /*! @a */ := 1", true); err == nil || !strings.Contains(err.Error(), "syntax error") {
		t.Errorf("got %v, want a syntax error", err)
	}
}

func TestStatementsAreCutWhereTheyWereTyped(t *testing.T) {
	want := []string{`SELECT '\_;', {d '2024-01-01'}`, `SELECT @a := 1`, `/* ; */ SELECT größe, plan FROM t`, `SELECT 2`}
	rest := strings.Join(want, "; ")
	for _, statement := range want {
		_, parsed, remainder, err := syntax.Parser{}.Parse(sql.NewEmptyContext(), rest, true)
		if rest = remainder; parsed != statement || err != nil {
			t.Fatalf("got %q, %v; want %q", parsed, err, statement)
		}
	}
}

func TestAnyTokensLeaveTheRestOfTheText(t *testing.T) {
	tokens := strings.Fields(`@a := { } fn d oj ( ) , ; 1 a ë plan '\_' ' " \ - / /*! /*M! */ * = ANY CASE WHEN THEN END DATE
		FROM GROUP BY WITH ROLLUP SUM( AVG( OVER DISTINCT ORDER UNION SELECT INTERVAL DAY_HOUR + NOT IN`)
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			query := "SELECT " + strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 1, 10).Draw(t, "tokens"), " ") + " x"
			_, parsed, rest, _ := syntax.Parser{}.Parse(sql.NewEmptyContext(), query, true)
			if !strings.HasPrefix(query, parsed) || !strings.HasSuffix(query, rest) {
				t.Fatalf("%q became %q and %q", query, parsed, rest)
			}
		}
	})
}

func BenchmarkPointQuery(b *testing.B) {
	for name, parser := range map[string]sql.Parser{"stock": sql.DefaultMySQLParser, "wrapped": syntax.Parser{}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := parser.ParseSimple("SELECT id, name, total FROM orders WHERE customer = 42 AND day = '2024-01-01'"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
