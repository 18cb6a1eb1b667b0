package engine

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/transform"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/function"
)

// parseAsOf reads a time in the session's zone, or a number as an HBase timestamp.
func parseAsOf(ctx *sql.Context, asOf any) (time.Time, error) {
	if text, ok := asOf.(string); ok {
		if millis, err := strconv.ParseInt(text, 10, 64); err == nil && millis >= 0 {
			return time.UnixMilli(millis), nil
		}
	}
	converted, _, err := types.DatetimeMaxPrecision.Convert(ctx, asOf)
	wall, ok := converted.(time.Time)
	if err != nil || !ok || wall.Year() < 1970 {
		return time.Time{}, fmt.Errorf("AS OF %v: give a time since 1970 such as '2024-03-01 12:00:00', or milliseconds since then", asOf)
	}
	zone, err := function.SessionZone(ctx)
	if err != nil {
		return time.Time{}, err
	}
	instant := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone)
	return time.UnixMilli(max(0, instant.UnixMilli())), nil
}

// asOfExpression lets AS OF take any constant expression, and a parameter.
type asOfExpression struct{}

func (asOfExpression) WithResolvedChildren(parent context.Context, children []any) (any, error) {
	ctx, e := parent.(*sql.Context), children[0].(sql.Expression)
	beingPrepared := transform.InspectExpr(ctx, e, func(_ *sql.Context, part sql.Expression) bool {
		_, unbound := part.(*expression.BindVar)
		return unbound
	})
	if beingPrepared {
		return expression.NewLiteral("0", types.LongText), nil
	}
	value, err := e.Eval(ctx, nil)
	if _, isTime := value.(time.Time); isTime || err != nil {
		return e, err
	}
	text, _, err := types.LongText.Convert(ctx, value)
	return expression.NewLiteral(text, types.LongText), err
}
