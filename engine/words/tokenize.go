package words

import (
	"fmt"
	"io"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

// FunctionName is what SQL calls Tokenize.
const FunctionName = "tokenize"

var textType = types.CreateLongText(sql.Collation_utf8mb4_0900_bin)

// Tokenize is the plan node of tokenize(text [, delimiters]). Its rows are (word, position), where
// the first word is at 1. The words of a binary string are binary. A NULL argument gives no rows.
type Tokenize struct {
	Text       sql.Expression
	Delimiters sql.Expression // nil means DefaultDelimiters

	database sql.Database
}

var (
	_ sql.TableFunction = (*Tokenize)(nil)
	_ sql.ExecSourceRel = (*Tokenize)(nil)
)

func (*Tokenize) NewInstance(_ *sql.Context, database sql.Database, arguments []sql.Expression) (sql.Node, error) {
	switch len(arguments) {
	case 1:
		return &Tokenize{Text: arguments[0], database: database}, nil
	case 2:
		return &Tokenize{Text: arguments[0], Delimiters: arguments[1], database: database}, nil
	}
	return nil, sql.ErrInvalidArgumentNumber.New(FunctionName, "1 or 2 (text, delimiters)", len(arguments))
}

func (t *Tokenize) Name() string                                             { return FunctionName }
func (t *Tokenize) String() string                                           { return fmt.Sprint(FunctionName, t.Expressions()) }
func (t *Tokenize) Resolved() bool                                           { return true }
func (t *Tokenize) IsReadOnly() bool                                         { return true }
func (t *Tokenize) Children() []sql.Node                                     { return nil }
func (t *Tokenize) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return t, nil }
func (t *Tokenize) Database() sql.Database                                   { return t.database }

func (t *Tokenize) Schema(ctx *sql.Context) sql.Schema {
	return sql.Schema{{Name: "word", Type: t.wordType(ctx)}, {Name: "position", Type: types.Int64}}
}

func (t *Tokenize) wordType(ctx *sql.Context) sql.Type {
	if text, ok := t.Text.Type(ctx).(sql.StringType); ok && text.Collation() == sql.Collation_binary {
		return types.LongBlob
	}
	return textType
}

func (t *Tokenize) Expressions() []sql.Expression {
	if t.Delimiters == nil {
		return []sql.Expression{t.Text}
	}
	return []sql.Expression{t.Text, t.Delimiters}
}

func (t *Tokenize) WithExpressions(ctx *sql.Context, arguments ...sql.Expression) (sql.Node, error) {
	return t.NewInstance(ctx, t.database, arguments)
}

func (t *Tokenize) WithDatabase(database sql.Database) (sql.Node, error) {
	return &Tokenize{t.Text, t.Delimiters, database}, nil
}

func (t *Tokenize) RowIter(ctx *sql.Context, row sql.Row) (sql.RowIter, error) {
	arguments := [][]byte{nil, []byte(DefaultDelimiters)}
	for i, argument := range t.Expressions() {
		value, err := argument.Eval(ctx, row)
		if err != nil || value == nil {
			return sql.RowsToRowIter(), err
		}
		if arguments[i], err = asBytes(ctx, argument.Type(ctx), value); err != nil {
			return nil, err
		}
	}
	return &wordRows{splitter: NewSplitter(string(arguments[1])), rest: arguments[0], binary: t.wordType(ctx) == types.LongBlob}, nil
}

// asBytes spells a value of any type as a client would see it.
func asBytes(ctx *sql.Context, t sql.Type, value any) ([]byte, error) {
	switch value := value.(type) {
	case string:
		return []byte(value), nil
	case []byte:
		return value, nil
	}
	spelled, err := t.SQL(ctx, nil, value)
	return spelled.Raw(), err
}

type wordRows struct {
	splitter *Splitter
	rest     []byte
	binary   bool
	position int64
}

func (w *wordRows) Next(*sql.Context) (sql.Row, error) {
	var word []byte
	if word, w.rest = w.splitter.next(w.rest); len(word) == 0 {
		return nil, io.EOF
	}
	w.position++
	if w.binary {
		return sql.Row{word, w.position}, nil
	}
	return sql.Row{string(word), w.position}, nil
}

func (*wordRows) Close(*sql.Context) error { return nil }
