package syntax

import (
	"testing"

	"github.com/dolthub/go-mysql-server/sql/expression"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/google/go-cmp/cmp"

	"github.com/hsqld/hsqld/tests/must"
)

func TestPlainRowsArePacked(t *testing.T) {
	const first = "INSERT INTO t (a, b) VALUES (1, 'a'), (2, 'b''c'), (-3, NULL), (0, 0), (4, NOW()), (5e0, x'00'), (0, 0);"
	statement, end, err := Parser{PackRows: true}.ParseOneWithOptions(t.Context(), first+" SELECT 1", ast.ParserOptions{})
	must.Succeed(t, err)
	var got [][]any
	for _, row := range statement.(*ast.Insert).Rows.(*ast.AliasedValues).Values {
		got = append(got, nil)
		if injected, ok := row[0].(ast.InjectedExpr); ok {
			got[len(got)-1] = injected.Expression.(*expression.Literal).Value().(*Packed).Values
		}
	}
	want := [][]any{nil, {int64(2), "b'c", int64(-3), nil}, nil, nil, {5.0, []byte{0}}, nil}
	if diff := cmp.Diff(want, got); diff != "" || end != len(first) {
		t.Errorf("the statement ends at %d of %d; packed values (-want +got):\n%s", end, len(first), diff)
	}
}

func TestPackingMovesNoSyntaxError(t *testing.T) {
	const start = "INSERT INTO t VALUES (1, 'a'), (2, 'bbbbbbbb'),\n(3,4),(5,6), (7, 'last')"
	for _, rest := range []string{" (8, 'c')", ",", ", (,", ", (8, 'c' NULL)", ", (8, NOW()), (9, 9), (10, 10))", " ON DUPLICATE KEY v = 1", "; SELECT 1"} {
		_, want := Parser{}.ParseSimple(start + rest)
		_, got := Parser{PackRows: true}.ParseSimple(start + rest)
		if want == nil || got == nil || got.Error() != want.Error() {
			t.Errorf("%q gives %v, but unpacked %v", rest, got, want)
		}
	}
}
