package scan

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/engine/vector"
	"github.com/hsqld/hsqld/engine/words"
)

// fromText is the role of the columns word and position, which lie in no cell.
const fromText = mapping.WholeFamily + 100

// Words turns each row of a Source into one for each word of a text.
type Words struct {
	Text     sql.Expression // of text or binary type; its field indexes are table columns
	Splitter *words.Splitter
}

// WithWords returns the source with a row for each word, and with schema, that of tokenize, as its last two columns.
func (s Source) WithWords(w Words, schema sql.Schema) (_ Source, err error) {
	table := *s.Table
	table.Columns = slices.Clip(table.Columns)
	for i, stored := range []codec.Type{{Kind: codec.Binary}, {Kind: codec.Int, Size: 8}} {
		column := &mapping.Column{Name: schema[i].Name, Type: schema[i].Type, Role: fromText, Part: -1, Native: true}
		if column.Codec, err = codec.New(codec.Spec{Type: stored, Encoding: codec.Bytes}); err != nil {
			return s, err
		}
		table.Columns = append(table.Columns, column)
	}
	s.Table, s.Words = &table, &w
	return s, nil
}

// prepareWords adds the column of the text.
func (q *Query) prepareWords() {
	q.NoCache = "the rows are split into words"
	if field, ok := q.Words.Text.(*expression.GetField); ok {
		q.text = q.Column(field.Index()).Column
	} else {
		q.text = q.Compute(q.Words.Text, ValueOnly).Column
	}
}

// wordRows are the rows of a batch of words.
type wordRows struct {
	parent    *batch
	origins   []int32 // the parent's row of each
	words     [][]byte
	positions []int64
}

// splitIntoWords calls use with batches of the words of the given rows.
func (b *batch) splitIntoWords(rows []int32, use func(*batch, []int32) error) error {
	texts, err := b.Column(b.query.text, rows)
	if err != nil {
		return err
	}
	if b.wordBatch == nil {
		b.wordBatch = newBatch(b.query, nil)
		b.wordBatch.words = &wordRows{parent: b}
	}
	w := b.wordBatch.words
	flush := func() error {
		err := use(b.wordBatch, b.wordBatch.reset(len(w.words)))
		w.origins, w.words, w.positions = w.origins[:0], w.words[:0], w.positions[:0]
		return cmp.Or(err, b.query.ctx.Err())
	}
	for _, row := range rows {
		position := int64(0)
		for word := range b.query.Words.Splitter.All(textOf(texts, row)) {
			position++
			w.origins, w.words, w.positions = append(w.origins, row), append(w.words, word), append(w.positions, position)
			if len(w.words) < vector.BatchRows {
				continue
			}
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

func textOf(column *vector.Column, row int32) []byte {
	if column.Boxed == nil {
		return column.Value(row).Bytes
	}
	if text, ok := column.Boxed[row].(string); ok {
		return []byte(text)
	}
	text, _ := column.Boxed[row].([]byte)
	return text
}

func (w *wordRows) fill(column *vector.Column, index int, rows []int32) error {
	switch len(w.parent.query.Table.Columns) - index {
	case 2:
		copy(column.Bytes, w.words)
	case 1:
		for row, position := range w.positions {
			column.Words[row] = codec.IntValue(position).Word
		}
	default:
		for _, row := range rows {
			source, err := w.parent.Column(index, w.origins[row:row+1])
			if err != nil {
				return err
			}
			column.Set(row, source.Value(w.origins[row]))
		}
	}
	return nil
}
