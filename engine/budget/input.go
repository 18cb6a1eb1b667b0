package budget

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"
)

// input is the child of a node that holds its rows. In a printed plan it is invisible.
type input struct {
	plan.UnaryNode
	meter meter
}

var _ sql.ExecBuilderNode = (*input)(nil)

func held(child sql.Node, weigh func(sql.Row) int) sql.Node {
	return &input{plan.UnaryNode{Child: child}, meter{weigh: weigh}}
}

// Subquery returns a subquery that is charged for its result, which the engine collects whole.
func Subquery(s *plan.Subquery) *plan.Subquery {
	if _, done := s.Query.(*input); done {
		return s
	}
	result := &input{plan.UnaryNode{Child: s.Query}, meter{weigh: Row}}
	if s.CanCacheResults() {
		result.meter.keep = keptBy(result)
	}
	return s.WithQuery(result)
}

func (n *input) IsReadOnly() bool { return n.Child.IsReadOnly() }
func (n *input) String() string   { return n.Child.String() }

func (n *input) Describe(ctx *sql.Context, options sql.DescribeOptions) string {
	return sql.Describe(ctx, n.Child, options)
}

func (n *input) WithChildren(_ *sql.Context, children ...sql.Node) (sql.Node, error) {
	return &input{plan.UnaryNode{Child: children[0]}, n.meter}, nil
}

func (n *input) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, outer sql.Row) (sql.RowIter, error) {
	rows, err := b.Build(ctx, n.Child, outer)
	if err != nil {
		return nil, err
	}
	return n.meter.over(ctx, rows), nil
}
