package scan

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/engine/vector"
)

// Use says what a computed column holds beside its boxed values and their NULLs.
type Use uint8

// The uses.
const (
	ValueOnly Use = iota
	Truth         // words: 1 where the value is true, else 0
	Identity      // bytes that are equal where the values are, for grouping
)

// computed is an expression that the SQL engine's own code evaluates inside the region tasks.
type computed struct {
	expr   sql.Expression
	use    Use
	inputs []vector.Input
}

// Compute adds a column for a deterministic expression whose field indexes are table columns.
func (q *Query) Compute(expr sql.Expression, use Use) vector.Input {
	c := &computed{expr: expr, use: use}
	for _, index := range Fields(q.ctx, expr) {
		c.inputs = append(c.inputs, q.Column(index))
	}
	q.computed = append(q.computed, c)
	return vector.Input{Column: len(q.Table.Columns) + len(q.computed) - 1, IsWord: use == Truth}
}

// Fields returns the distinct field indexes in an expression.
func Fields(ctx *sql.Context, expr sql.Expression) []int {
	var indexes []int
	transform.InspectExpr(ctx, expr, func(_ *sql.Context, e sql.Expression) bool {
		if field, ok := e.(*expression.GetField); ok && !slices.Contains(indexes, field.Index()) {
			indexes = append(indexes, field.Index())
		}
		return false
	})
	return indexes
}

const (
	maxRemembered      = 1 << 16 // distinct inputs
	maxRememberedBytes = 8 << 20
)

// evaluator fills one computed column for one task. It remembers results by their inputs until
// that memory is full, and goes on doing so only if it paid.
type evaluator struct {
	*computed
	query *Query
	row   sql.Row

	tuples  *vector.Tuples // nil once remembering has stopped
	key     []byte
	seen    vector.KeySet
	results []result
	hits    int
	weight  int // of the results, in bytes
}

type result struct {
	boxed any
	value codec.Value
}

func newEvaluator(q *Query, c *computed) *evaluator {
	e := &evaluator{computed: c, query: q, row: make(sql.Row, len(q.Table.Columns))}
	if !q.Plain {
		e.tuples = vector.NewTuples(c.inputs)
	}
	return e
}

func (e *evaluator) fill(b *batch, column *batchColumn, rows []int32) error {
	for _, input := range e.inputs {
		if _, err := b.Column(input.Column, rows); err != nil {
			return err
		}
	}
	if e.tuples != nil {
		if err := e.tuples.Load(b, rows); err != nil {
			return err
		}
	}
	for _, row := range rows {
		if column.filled[row] {
			continue
		}
		r, err := e.recall(b, row)
		if err != nil {
			return err
		}
		column.Set(row, r.value)
		column.Boxed[row], column.filled[row] = r.boxed, true
	}
	return nil
}

func (e *evaluator) recall(b *batch, row int32) (result, error) {
	if e.seen.Len() >= maxRemembered || e.seen.Size()+e.weight >= maxRememberedBytes {
		if e.hits < e.seen.Len()/2 {
			e.tuples = nil
		}
		e.seen, e.results, e.hits, e.weight = vector.KeySet{}, nil, 0, 0
	}
	if e.tuples == nil {
		return e.evaluate(b, row)
	}
	e.key = e.tuples.Append(e.key[:0], row)
	if id, added := e.seen.Add(e.key); !added {
		e.hits++
		return e.results[id], nil
	}
	r, err := e.evaluate(b, row)
	e.results, e.weight = append(e.results, r), e.weight+len(r.value.Bytes)+Weigh(r.boxed)
	return r, err
}

// Weigh returns about how many bytes a boxed value occupies.
func Weigh(boxed any) int { return budget.Value(boxed) }

// ContextOf returns the context of the statement that a batch of this package belongs to.
func ContextOf(b vector.Batch) *sql.Context { return b.(*batch).query.ctx }

func (e *evaluator) evaluate(b *batch, row int32) (r result, err error) {
	for _, input := range e.inputs {
		e.row[input.Column] = b.columns[input.Column].boxed(row)
	}
	ctx := e.query.ctx
	e.query.evaluating.Lock()
	defer e.query.evaluating.Unlock()
	if r.boxed, err = e.expr.Eval(ctx, e.row); err != nil || r.boxed == nil {
		return result{value: codec.Value{Null: true}}, err
	}
	switch e.use {
	case Truth:
		var truth bool
		if truth, err = sql.ConvertToBool(ctx, r.boxed); truth {
			r.value.Word = 1
		}
	case Identity:
		var key string
		key, err = value.Key(ctx, sql.Row{r.boxed}, []sql.Type{e.expr.Type(ctx)})
		r.value.Bytes = []byte(key)
	}
	return r, err
}
