package dialect

import (
	"math"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// sumDigits is how many digits MySQL gives a sum beyond those of its argument.
const sumDigits = 22

// Sum is SUM or AVG: a DECIMAL over integers and decimals, and a DOUBLE over anything else.
// Child is the argument; with DISTINCT it is an *expression.DistinctExpression around it.
type Sum struct {
	*aggregation.Sum
	average bool
	typ     sql.Type
}

var _ sql.Aggregation = (*Sum)(nil)

func newSum(ctx *sql.Context, arg sql.Expression, average bool) *Sum {
	s := &Sum{Sum: aggregation.NewSum(arg), average: average, typ: types.Float64}
	if t := arg.Type(ctx); value.KindOf(t).Exact() {
		precision, scale := value.Digits(t)
		if average {
			s.typ = value.DecimalType(precision+value.DivisionDigits, scale+value.DivisionDigits)
		} else {
			s.typ = value.DecimalType(precision+sumDigits, scale)
		}
	}
	return s
}

// Result returns the function's value for a group: nil, a *apd.Decimal or a float64.
func (s *Sum) Result(_ *sql.Context, t *Total) (any, error) {
	if t.count == 0 {
		return nil, nil
	}
	if decimal, ok := s.typ.(sql.DecimalType); ok {
		sum := t.exactPart()
		if f := t.floats.Total(); f != 0 { // an expression that gave floats against its type
			value.Add(sum, sum, value.Decimal(f))
		}
		if s.average {
			sum = value.Divide(sum, apd.New(t.count, 0))
		}
		return value.Round(sum, int(decimal.Scale())), nil
	}
	sum := t.float()
	if math.IsInf(sum, 0) {
		return nil, value.OutOfRange("DOUBLE", s.String())
	}
	if s.average {
		sum /= float64(t.count)
	}
	return sum, nil
}

// FunctionName is "sum" or "avg".
func (s *Sum) FunctionName() string {
	if s.average {
		return "avg"
	}
	return "sum"
}

// Type implements sql.Expression.
func (s *Sum) Type(*sql.Context) sql.Type { return s.typ }

// IsNullable implements sql.Expression: the sum of no rows is NULL.
func (s *Sum) IsNullable(*sql.Context) bool { return true }

func (s *Sum) String() string {
	return strings.ToUpper(s.FunctionName()) + strings.TrimPrefix(s.Sum.String(), "SUM")
}

// DebugString implements sql.DebugStringer.
func (s *Sum) DebugString(*sql.Context) string { return s.String() }

// WithChildren implements sql.Expression.
func (s *Sum) WithChildren(ctx *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	inner, err := s.Sum.WithChildren(ctx, children...)
	if err != nil {
		return nil, err
	}
	return s.around(inner), nil
}

// WithId implements sql.IdExpression.
func (s *Sum) WithId(id sql.ColumnId) sql.IdExpression { return s.around(s.Sum.WithId(id)) } //nolint:revive // the interface's spelling

// WithWindow implements sql.WindowAdaptableExpression.
func (s *Sum) WithWindow(ctx *sql.Context, w *sql.WindowDefinition) sql.WindowAdaptableExpression {
	return s.around(s.Sum.WithWindow(ctx, w))
}

func (s *Sum) around(inner sql.Expression) *Sum {
	return &Sum{Sum: inner.(*aggregation.Sum), average: s.average, typ: s.typ}
}

// NewBuffer implements sql.Aggregation.
func (s *Sum) NewBuffer(ctx *sql.Context) (sql.AggregationBuffer, error) {
	arg, err := transform.Clone(ctx, s.Child) // DISTINCT keeps what it has seen in the expression
	return &sumBuffer{sum: s, arg: arg}, err
}

type sumBuffer struct {
	sum   *Sum
	arg   sql.Expression
	total Total
}

func (b *sumBuffer) Update(ctx *sql.Context, row sql.Row) error {
	v, err := b.arg.Eval(ctx, row)
	if v == nil || err != nil {
		return err
	}
	return b.total.Add(ctx, v)
}

func (b *sumBuffer) Eval(ctx *sql.Context) (any, error) { return b.sum.Result(ctx, &b.total) }

func (b *sumBuffer) Dispose(ctx *sql.Context) { expression.Dispose(ctx, b.arg) }

// NewWindowFunction implements sql.WindowAdaptableExpression.
func (s *Sum) NewWindowFunction(ctx *sql.Context) (sql.WindowFunction, error) {
	framing, err := s.Sum.NewWindowFunction(ctx)
	return &slidingSum{WindowFunction: framing, sum: s}, err
}

// slidingSum follows a frame by adding the rows that enter it and taking out those that leave.
type slidingSum struct {
	sql.WindowFunction // for its frames
	sum                *Sum
	frame              sql.WindowInterval
	total              Total
}

func (w *slidingSum) StartPartition(_ *sql.Context, rows sql.WindowInterval, _ sql.WindowBuffer) error {
	w.frame, w.total = sql.WindowInterval{Start: rows.Start, End: rows.Start}, Total{}
	return nil
}

func (w *slidingSum) Compute(ctx *sql.Context, frame sql.WindowInterval, rows sql.WindowBuffer) (any, error) {
	if frame.End <= frame.Start {
		return nil, nil
	}
	if frame.Start < w.frame.Start || frame.End < w.frame.End || frame.Start >= w.frame.End {
		w.frame, w.total = sql.WindowInterval{Start: frame.Start, End: frame.Start}, Total{}
	}
	if err := w.add(ctx, rows[w.frame.Start:frame.Start], -1); err != nil {
		return nil, err
	}
	if err := w.add(ctx, rows[w.frame.End:frame.End], 1); err != nil {
		return nil, err
	}
	w.frame = frame
	return w.sum.Result(ctx, &w.total)
}

func (w *slidingSum) add(ctx *sql.Context, rows sql.WindowBuffer, sign int64) error {
	for _, row := range rows {
		v, err := w.sum.Child.Eval(ctx, row)
		if v != nil && err == nil {
			err = w.total.add(ctx, v, sign)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
