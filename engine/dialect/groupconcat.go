package dialect

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/sorters"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/engine/dialect/value"
	"github.com/hsqld/hsqld/internal/usage"
)

// mendGroupConcat replaces the stock GROUP_CONCAT, which cuts its result in silence and inside a
// character, leaves out empty strings, and ignores collations under DISTINCT.
func mendGroupConcat(ctx *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, flags *sql.QueryFlags) (sql.Node, transform.TreeIdentity, error) {
	writes := flags != nil && flags.DmlIsSet()
	var mend transform.ExprFunc
	mend = func(ctx *sql.Context, e sql.Expression) (sql.Expression, transform.TreeIdentity, error) {
		switch e := e.(type) {
		case *plan.Subquery:
			query, same, err := transform.NodeExprsWithOpaque(ctx, e.Query, mend)
			if same || err != nil {
				return e, transform.SameTree, err
			}
			return e.WithQuery(query), transform.NewTree, nil
		case *aggregation.GroupConcat:
			mended, err := newGroupConcat(ctx, e, writes)
			return mended, transform.NewTree, err
		}
		return e, transform.SameTree, nil
	}
	return transform.NodeExprsWithOpaque(ctx, n, mend)
}

// groupConcat has the sort keys as its children, and then one argument: package syntax joins several.
type groupConcat struct {
	*aggregation.GroupConcat
	distinct  bool
	order     sql.SortConditions // of items
	separator string
	limit     uint64 // bytes
	writes    bool   // so a cut is an error
	memory    *sharedHold
}

func newGroupConcat(ctx *sql.Context, stock *aggregation.GroupConcat, writes bool) (*groupConcat, error) {
	limit, err := ctx.GetSessionVariable(ctx, "group_concat_max_len")
	if err != nil {
		return nil, err
	}
	// The stock function shows its options only in its text, which is unambiguous without the arguments.
	args := stock.Children()
	blank, err := stock.WithChildren(ctx, slices.Repeat([]sql.Expression{expression.NewStar()}, len(args))...)
	if err != nil {
		return nil, err
	}
	options, separator, _ := strings.Cut(strings.TrimSuffix(blank.String(), "')"), " separator '")
	g := &groupConcat{
		GroupConcat: stock, distinct: strings.Contains(options, "distinct"), separator: separator,
		limit: limit.(uint64), writes: writes, memory: new(sharedHold),
	}
	if _, keys, ordered := strings.Cut(options, " order by "); ordered {
		for i, key := range strings.Split(keys, ",") {
			by := sql.SortCondition{Expr: expression.NewGetField(i, args[i].Type(ctx), "", true), Order: sql.Ascending}
			if strings.HasSuffix(key, sql.Descending.String()) {
				by.Order = sql.Descending
			}
			g.order = append(g.order, by)
		}
	}
	return g, nil
}

func (g *groupConcat) WithChildren(ctx *sql.Context, children ...sql.Expression) (sql.Expression, error) {
	stock, err := g.GroupConcat.WithChildren(ctx, children...)
	if err != nil {
		return nil, err
	}
	changed := *g
	changed.GroupConcat = stock.(*aggregation.GroupConcat)
	return &changed, nil
}

func (g *groupConcat) NewBuffer(*sql.Context) (sql.AggregationBuffer, error) {
	return &concatBuffer{of: g, args: g.Children()}, nil
}

type concatBuffer struct {
	of    *groupConcat
	args  []sql.Expression
	items []sql.Row // sort keys, and then text
	seen  map[string]bool
	bytes int
}

func (b *concatBuffer) Update(ctx *sql.Context, row sql.Row) (err error) {
	item, last := make(sql.Row, len(b.args)), len(b.args)-1
	for i, arg := range b.args {
		if item[i], err = arg.Eval(ctx, row); err != nil {
			return err
		}
	}
	if item[last] == nil {
		return nil
	}
	t, bytes := b.args[last].Type(ctx), budget.Row(item)
	if b.of.distinct {
		key, err := value.Key(ctx, item[last:], []sql.Type{t})
		if err != nil || b.seen[key] {
			return err
		}
		if b.seen == nil {
			b.seen = map[string]bool{}
		}
		b.seen[key], bytes = true, bytes+seenBytes
	}
	if item[last], err = value.String(ctx, item[last], t); err != nil {
		return err
	}
	if err := b.of.memory.add(ctx, bytes); err != nil {
		return err
	}
	b.items, b.bytes = append(b.items, item), b.bytes+bytes
	return nil
}

func (b *concatBuffer) Eval(ctx *sql.Context) (any, error) {
	if len(b.items) == 0 {
		return nil, nil
	}
	if len(b.of.order) > 0 {
		sorter := sorters.NewRowSorterWithRows(ctx, b.of.order, b.items)
		sort.Stable(sorter)
		if err := sorter.GetError(); err != nil {
			return nil, err
		}
	}
	var joined strings.Builder
	for i, item := range b.items {
		if i > 0 {
			joined.WriteString(b.of.separator)
		}
		joined.WriteString(item[len(item)-1].(string))
		if uint64(joined.Len()) > b.of.limit {
			return b.cut(ctx, joined.String(), i+1)
		}
	}
	return joined.String(), nil
}

func (b *concatBuffer) cut(ctx *sql.Context, s string, row int) (any, error) {
	const code, message = 1260, "Row %d was cut by GROUP_CONCAT()"
	if b.of.writes {
		return nil, value.Errorf(code, "HY000", message+"; raise group_concat_max_len", row)
	}
	value.WarnAs(ctx, code, message, row)
	end := b.of.limit
	if value.KindOf(b.args[len(b.args)-1].Type(ctx)) != value.Binary {
		for end > 0 && !utf8.RuneStart(s[end]) {
			end--
		}
	}
	return strings.Clone(s[:end]), nil
}

func (b *concatBuffer) Dispose(*sql.Context) {
	b.of.memory.shrink(b.bytes)
	b.items, b.seen, b.bytes = nil, nil, 0
}

// sharedHold counts all groups together, since a hold of each would be too small to be charged.
type sharedHold struct {
	mu   sync.Mutex
	hold usage.Hold
}

func (s *sharedHold) add(ctx *sql.Context, bytes int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hold.Bytes() == 0 {
		s.hold = usage.From(ctx).Hold()
	}
	return s.hold.Add(bytes)
}

func (s *sharedHold) shrink(bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hold.Shrink(bytes)
}
