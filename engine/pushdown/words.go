package pushdown

import (
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/scan"
	"github.com/hsqld/hsqld/engine/words"
)

// tokenized turns "table, LATERAL (SELECT .. FROM tokenize(..))" into one scan, whose tasks split
// the texts, so that the words too are filtered and counted there. It returns nil for any other join.
func (p planner) tokenized(join *plan.JoinNode) *scanNode {
	left, ok := join.Left().(*scanNode)
	isInner := join.Op == plan.JoinTypeLateralCross || join.Op == plan.JoinTypeLateralInner
	if !ok || !isInner || left.source.Words != nil || len(left.order) > 0 {
		return nil
	}
	n := p.wordsBeside(left, join.Right())
	if n != nil && join.Filter != nil {
		n, _ = p.filter(plan.NewFilter(p.ctx, join.Filter, n), n).(*scanNode)
	}
	return n
}

// wordsBeside returns a scan whose outputs are left's and then those of a query of tokenize, or nil.
func (p planner) wordsBeside(left *scanNode, query sql.Node) *scanNode {
	children := query.Children()
	if len(children) != 1 {
		return nil
	}
	if call, ok := children[0].(*words.Tokenize); ok {
		return p.withWords(left, call, query.(*plan.TableAlias))
	}
	n := p.wordsBeside(left, children[0])
	if n == nil {
		return nil
	}
	switch query := query.(type) {
	case *plan.Filter:
		n, _ = p.filter(query, n).(*scanNode)
		return n
	case *plan.Project:
		if n, _ = p.project(query, n).(*scanNode); n != nil {
			return n.after(left, n.outputs, n.shape)
		}
	case *plan.SubqueryAlias:
		return n.after(left, n.outputs[len(left.outputs):], shape{query.Schema(p.ctx), columnIDs(query.Columns())})
	}
	return nil
}

// after returns the node with left's outputs, and then the given ones.
func (n scanNode) after(left *scanNode, outputs []sql.Expression, more shape) *scanNode {
	n.outputs = slices.Concat(left.outputs, outputs)
	n.shape = shape{slices.Concat(left.schema, more.schema), slices.Concat(left.ids, more.ids)}
	return &n
}

func (p planner) withWords(left *scanNode, call *words.Tokenize, alias *plan.TableAlias) *scanNode {
	delimiters, ok := words.DefaultDelimiters, true
	if call.Delimiters != nil {
		literal, isLiteral := call.Delimiters.(*expression.Literal)
		if ok = isLiteral; ok {
			delimiters, ok = literal.Val.(string)
		}
	}
	n := new(*left)
	text, err := p.bind(n, call.Text)
	if !ok || err != nil || !types.IsText(text.Type(p.ctx)) || holds[*parameter](p.ctx, text) {
		return nil
	}
	schema := alias.Schema(p.ctx)
	if n.source, err = n.source.WithWords(scan.Words{Text: text, Splitter: words.NewSplitter(delimiters)}, schema); err != nil {
		return nil
	}
	outputs := make([]sql.Expression, len(schema))
	for i, column := range schema {
		outputs[i] = expression.NewGetField(len(left.source.Table.Columns)+i, column.Type, column.Name, false)
	}
	return n.after(left, outputs, shape{schema, columnIDs(alias.Columns())})
}
