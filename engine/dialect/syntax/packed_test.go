package syntax

import (
	"testing"

	"github.com/dolthub/go-mysql-server/sql/expression"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"
	"github.com/google/go-cmp/cmp"

	"github.com/hsqld/hsqld/tests/must"
)

func TestPlainRowsArePacked(t *testing.T) {
	const first = "INSERT INTO t (a, b) VALUES (1, 'a'), (2, 'b''c'), (-3, NULL), (4, NOW()), (5e0, x'00');"
	statement, end, err := Parser{PackRows: true}.ParseOneWithOptions(t.Context(), first+" SELECT 1", ast.ParserOptions{})
	must.Succeed(t, err)
	var got [][]any
	for _, row := range statement.(*ast.Insert).Rows.(*ast.AliasedValues).Values {
		got = append(got, nil)
		if injected, ok := row[0].(ast.InjectedExpr); ok {
			got[len(got)-1] = injected.Expression.(*expression.Literal).Value().(*Packed).Values
		}
	}
	want := [][]any{nil, {int64(2), "b'c", int64(-3), nil}, nil, {5.0, []byte{0}}}
	if diff := cmp.Diff(want, got); diff != "" || end != len(first) {
		t.Errorf("the statement ends at %d of %d; packed values (-want +got):\n%s", end, len(first), diff)
	}
}
