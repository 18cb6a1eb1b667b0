package budget

import (
	"encoding/binary"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/expression/function/aggregation"

	"github.com/hsqld/hsqld/engine/vector"
)

// growth returns by how many bytes a group's buffer has grown in taking a row.
type growth func(ctx *sql.Context, group int32, buffer sql.AggregationBuffer, row sql.Row) (int, error)

// growthOf returns nil for an aggregate whose size does not depend on the number of rows.
func growthOf(ctx *sql.Context, aggregate sql.Aggregation) growth {
	arguments := aggregate.Children()
	switch aggregate.(type) {
	case *aggregation.CountDistinct:
		return withCount()
	case *aggregation.JsonArray, *aggregation.JSONObjectAgg:
		return withEveryRow
	}
	if len(arguments) == 1 {
		if distinct, ok := arguments[0].(*expression.DistinctExpression); ok {
			return withDistinct(newSpeller(ctx, distinct.Children()), entry)
		}
	}
	return nil
}

func withEveryRow(_ *sql.Context, _ int32, _ sql.AggregationBuffer, row sql.Row) (int, error) {
	return hashedRow(row), nil
}

// withCount follows a buffer whose value is the number of its entries.
func withCount() growth {
	var counts []int64
	return func(ctx *sql.Context, group int32, buffer sql.AggregationBuffer, _ sql.Row) (int, error) {
		result, err := buffer.Eval(ctx)
		count, _ := result.(int64)
		counts = vector.Grow(counts, int(group)+1)
		added := count - counts[group]
		counts[group] = count
		return entryBytes * int(added), err
	}
}

// withDistinct has to find the distinct values a second time, since the buffer does not tell.
// The first rows are spared that, and are all taken to be distinct.
func withDistinct(arguments speller, weigh func(sql.Row) int) growth {
	const sparedBytes = 1 << 20
	var seen vector.KeySet
	var prefix [4]byte
	spared := 0
	return func(ctx *sql.Context, group int32, _ sql.AggregationBuffer, row sql.Row) (int, error) {
		if spared < sparedBytes {
			spared += weigh(row)
			return weigh(row), nil
		}
		binary.LittleEndian.PutUint32(prefix[:], uint32(group))
		key, err := arguments.spell(ctx, prefix[:], row)
		if _, added := seen.Add(key); !added {
			return 0, err
		}
		return weigh(row) + 2*len(key) + boxBytes, err
	}
}
