package syntax

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/types"
	ast "github.com/dolthub/vitess/go/vt/sqlparser"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// Packed holds successive rows of an INSERT that have only literals, end to end. They are most of a
// load, and the parser and the binder would make nodes of every value. In the tree one row
// stands for them all, with a *Packed as its first value.
type Packed struct {
	Values []any // nil, string, []byte, int64, float64 or *apd.Decimal

	place int // of that row in VALUES
}

// PackedType returns the type of a packed value.
func PackedType(v any) sql.Type {
	switch v := v.(type) {
	case string:
		return types.LongText
	case []byte:
		return types.LongBlob
	case int64:
		return types.Int64
	case float64:
		return types.Float64
	case *apd.Decimal:
		return types.CreateLiteralDecimalType(expression.GetDecimalPrecisionAndScale(v.Text('f')))
	}
	return types.Null
}

// packer follows an INSERT's tokens outside brackets, to find its rows.
type packer struct {
	before bool // VALUES may yet come
	within bool
	rows   int // that the parser will see
	packed []*Packed
}

// pack is shown each token before it is respelled. At the start of a run of plain rows it
// puts one row in their place, and returns the run's last token.
func (r *respeller) pack(t token) (last token, done bool) {
	p := &r.packer
	switch {
	case !r.packRows || len(r.open) > 0:
	case t == r.first:
		p.before = t.is("insert") || t.is("replace")
	case p.before:
		p.within = t.is("values") || t.is("value")
		p.before = !p.within && !t.is("select") && !t.is("set") && !t.is("with")
	case p.within && t.is("("):
		if p.rows++; r.previous.is(",") {
			return r.packRun(t)
		}
	case !t.is(","):
		p.within = false
	}
	return t, false
}

func (r *respeller) packRun(open token) (last token, done bool) {
	run, ahead := &Packed{place: r.packer.rows - 1}, r.scanner
	width := run.addRow(&ahead)
	if width == 0 {
		return open, false
	}
	r.pos = ahead.pos
	rows := 1
	for ; ahead.take(',') && ahead.take('(') && run.addRow(&ahead) == width; rows++ {
		r.pos = ahead.pos
	}
	run.Values = run.Values[:rows*width]
	r.packer.packed = append(r.packer.packed, run)
	r.replace(open.start, r.pos, "("+strings.Repeat("0,", width-1)+"0)")
	return token{symbol, r.pos - 1, ")"}, true
}

// restore puts the runs into the parsed statement.
func (p *packer) restore(statement ast.Statement) error {
	for _, run := range p.packed {
		rows, ok := statement.(*ast.Insert).Rows.(*ast.AliasedValues)
		if !ok {
			return value.Unsupported("a list of rows after the query of an INSERT", "give either VALUES or a query")
		}
		rows.Values[run.place][0] = ast.InjectedExpr{Auth: Unchecked, Expression: expression.NewLiteral(run, types.Null)}
	}
	return nil
}

// addRow reads through a row's closing bracket and returns its width, or 0 unless it is plain.
func (p *Packed) addRow(s *scanner) (width int) {
	for {
		v, plain := s.literal()
		if !plain {
			return 0
		}
		if len(p.Values) == cap(p.Values) { // append would grow a long list by only a quarter
			p.Values = slices.Grow(p.Values, len(p.Values))
		}
		p.Values, width = append(p.Values, v), width+1
		if s.take(')') {
			return width
		} else if !s.take(',') {
			return 0
		}
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

// take passes a symbol if it comes next.
func (s *scanner) take(c byte) bool {
	if s.skipWhile(isSpace); s.pos == s.limit || s.sql[s.pos] != c {
		return false
	}
	s.pos++
	return true
}

// literal reads a value as the binder would, if it has one of the usual spellings.
func (s *scanner) literal() (v any, plain bool) {
	if s.take('\'') {
		start := s.pos - 1
		s.skipQuoted('\'', !s.noEscapes)
		return unquote(s.sql[start:s.pos], s.noEscapes), true
	}
	start := s.pos
	s.skipWhile(func(c byte) bool { return c > ' ' && c != ',' && c != ')' })
	spelled := s.sql[start:s.pos]
	if digits := strings.TrimPrefix(spelled, "-"); digits != "" && isDigit(digits[0]) {
		return numberLiteral(spelled)
	}
	if strings.EqualFold(spelled, "null") {
		return nil, true
	}
	if len(spelled) >= len("x''") && strings.EqualFold(spelled[:2], "x'") && strings.HasSuffix(spelled, "'") {
		raw, err := hex.DecodeString(spelled[2 : len(spelled)-1])
		return raw, err == nil
	}
	return nil, false
}

func unquote(literal string, noEscapes bool) string {
	inside := literal[1:max(len(literal)-1, 1)]
	if strings.IndexByte(inside, '\'') < 0 && strings.IndexByte(inside, '\\') < 0 {
		return inside
	}
	_, unescaped := ast.NewStringTokenizer(keepBackslashes(literal, noEscapes, false)).Scan()
	return string(unescaped)
}

// numberLiteral leaves the sign of a zero to the engine, and what may be too long for a DECIMAL.
func numberLiteral(spelled string) (v any, plain bool) {
	const longestDecimal = 30
	if n, err := strconv.ParseInt(spelled, 10, 64); err == nil {
		return n, true
	}
	switch {
	case strings.Trim(spelled, "0123456789.eE+-") != "":
	case strings.ContainsAny(spelled, "eE"):
		f, err := strconv.ParseFloat(spelled, 64)
		return f, err == nil && (f != 0 || spelled[0] != '-')
	case len(spelled) <= longestDecimal && strings.Contains(spelled, "."):
		d, _, err := apd.NewFromString(spelled)
		return d, err == nil && (!d.IsZero() || !d.Negative)
	}
	return nil, false
}
