package engine

import (
	"regexp"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

var currentTime = regexp.MustCompile(`(?i)^\(?(?:now|current_timestamp|localtime|localtimestamp)(?:\(0?\)|(\([1-6]\)))?\)?$`)

// spellDefault returns a DEFAULT or an ON UPDATE as MySQL shows it, or "" for none.
func spellDefault(ctx *sql.Context, d *sql.ColumnDefaultValue, t sql.Type) string {
	text := d.String()
	if match := currentTime.FindStringSubmatch(text); match != nil && types.IsTime(t) {
		return "CURRENT_TIMESTAMP" + match[1]
	}
	if d == nil || !d.IsLiteral() || !types.IsEnum(t) && !types.IsSet(t) {
		return text
	}
	if number, err := d.Eval(ctx, nil); err == nil && number != nil {
		if members, err := value.String(ctx, number, t); err == nil {
			return expression.NewLiteral(members, types.LongText).String()
		}
	}
	return text
}

// showDefaults keeps SHOW CREATE TABLE from printing an ENUM's default as its number, which would not go back in.
func showDefaults(ctx *sql.Context, n *plan.ShowCreateTable) {
	verbatim := func(d *sql.ColumnDefaultValue, t sql.Type) *sql.ColumnDefaultValue {
		text := spellDefault(ctx, d, t)
		if text == d.String() && !types.IsEnum(t) && !types.IsSet(t) || text == "" || strings.HasPrefix(text, "(") {
			return d
		}
		return &sql.ColumnDefaultValue{Expr: &sql.UnresolvedColumnDefault{ExprString: text}, OutType: types.LongText, Literal: true}
	}
	for _, column := range n.TargetSchema() {
		column.Default, column.OnUpdate = verbatim(column.Default, column.Type), verbatim(column.OnUpdate, column.Type)
	}
}
