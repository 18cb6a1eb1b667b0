package function

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
)

var (
	// steadyFunctions are marked non-deterministic, yet keep one value throughout a statement.
	steadyFunctions = []string{
		"now", "current_timestamp", "localtime", "localtimestamp", "curdate", "current_date", "curtime", "current_time",
		"utc_timestamp", "utc_date", "utc_time", "user", "current_user", "database", "schema", "connection_id", "version",
	}
	// actingFunctions are not so marked, yet do something each time that they run.
	actingFunctions = []string{"sleep", "sysdate"}

	randomFunctions = map[string]definition{"rand": {0, 1, random}}
)

// Varies reports whether an expression, its children aside, must be evaluated anew for each row.
func Varies(e sql.Expression) bool {
	var name string
	if function, ok := e.(sql.FunctionExpression); ok {
		name = strings.ToLower(function.FunctionName())
	}
	unsteady, ok := e.(sql.NonDeterministicExpression)
	return ok && unsteady.IsNonDeterministic() && !slices.Contains(steadyFunctions, name) || slices.Contains(actingFunctions, name)
}

// random is RAND. A literal seed starts one sequence for the statement, and any other a new one for each row.
func random(ctx *sql.Context, _ string, args []sql.Expression) (sql.Expression, error) {
	var mu sync.Mutex
	var numbers *sequence
	return changing{newCall(ctx, "rand(...)", types.Float64, func(f *frame) any {
		if len(args) == 0 {
			return rand.Float64() //nolint:gosec // as in MySQL, it is not for secrets
		}
		mu.Lock()
		defer mu.Unlock()
		if numbers == nil || !isLiteral(args[0]) {
			seed := uint32(f.int(0))
			numbers, f.null = &sequence{uint64(seed*0x10001+55555555) % modulus, uint64(seed*0x10000001) % modulus}, false // NULL counts as 0
		}
		return numbers.next()
	}, args...)}, nil
}

const modulus = 1<<30 - 1

// sequence gives the numbers that MySQL gives for the same seed.
type sequence struct{ first, second uint64 }

func (s *sequence) next() float64 {
	s.first = (3*s.first + s.second) % modulus
	s.second = (s.first + s.second + 33) % modulus
	return float64(s.first) / modulus
}
