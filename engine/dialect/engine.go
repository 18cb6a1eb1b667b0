package dialect

import (
	"slices"
	"sync"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"

	"github.com/hsqld/hsqld/engine/dialect/function"
	"github.com/hsqld/hsqld/engine/dialect/syntax"
	"github.com/hsqld/hsqld/engine/stock"
)

// NewEngine returns an engine that speaks MySQL's dialect. If overrides has a parser, it must be a syntax.Parser.
// A function of the provider wins over the engine's own, but not over one of this package.
func NewEngine(provider sql.DatabaseProvider, overrides sql.EngineOverrides) *sqle.Engine {
	overrides.Builder.Parser, _ = overrides.Builder.Parser.(syntax.Parser)
	a := analyzer.NewBuilder(provider).AddOverrides(overrides).Build()
	// It mixes up a derived table with the table inside it, and loses the result set under LIMIT.
	replaceRule(a, "replaceSubqueries", nil)
	// It compares across types wrongly, and lets a scalar subquery give many rows.
	replaceRule(a, "unnestInSubqueries", nil)
	replaceRule(a, "applyDefaultSelectLimit", applySelectLimit)
	wrapRule(a, "optimizeJoins", keepOuterLaterals)
	wrapRule(a, "simplifyFilters", simplifyOnlyConstants)
	wrapRule(a, "validateGroupBy", allowConstantsBesideAggregates)
	last := a.Batches[len(a.Batches)-1]
	last.Rules = slices.Insert(slices.Clone(last.Rules), len(last.Rules)-1,
		analyzer.Rule{Id: last.Rules[0].Id, Apply: mendGroupConcat}, analyzer.Rule{Id: last.Rules[0].Id, Apply: useExactKeys})
	creating.Lock()
	defer creating.Unlock()
	return sqle.New(a, nil)
}

// creating guards the global status variables, which each new engine resets.
var creating sync.Mutex

// replaceRule swaps the named rule for another, or removes it if that is nil.
func replaceRule(a *analyzer.Analyzer, name string, apply analyzer.RuleFunc) {
	wrapRule(a, name, func(analyzer.RuleFunc) analyzer.RuleFunc { return apply })
}

// wrapRule swaps the named rule for what wrap makes of it.
func wrapRule(a *analyzer.Analyzer, name string, wrap func(analyzer.RuleFunc) analyzer.RuleFunc) {
	for _, batch := range a.Batches {
		i := stock.RuleIndex(batch.Rules, name)
		if i < 0 {
			continue
		}
		batch.Rules = slices.Clone(batch.Rules) // the list is a global of the analyzer
		if batch.Rules[i].Apply = wrap(batch.Rules[i].Apply); batch.Rules[i].Apply == nil {
			batch.Rules = slices.Delete(batch.Rules, i, i+1)
		}
		return
	}
	panic("go-mysql-server no longer has the rule " + name)
}

func init() {
	fixSettings()
	allowBitWindows()
	// The analyzer has one place for functions that win over its own, and it is global.
	analyzer.ExternalFunctionProvider = functions{}
	// While this list is empty, a plain SELECT takes a private list of rules and skips ours.
	analyzer.AlwaysBeforeDefault = append(analyzer.AlwaysBeforeDefault, analyzer.Rule{Id: -1, Apply: unifyUnions}, analyzer.Rule{Id: -1, Apply: refuseOuterAggregates})
}

type functions struct{}

func (functions) Function(_ *sql.Context, _, name string) (sql.Function, bool) {
	if name == "sum" || name == "avg" {
		return sql.Function1{Name: name, Fn: func(ctx *sql.Context, arg sql.Expression) sql.Expression {
			return newSum(ctx, function.AsNumber(ctx, arg), name == "avg")
		}}, true
	}
	if name == "ntile" {
		return sql.Function1{Name: name, Fn: newNtile}, true
	}
	if build := function.Named(name); build != nil {
		return sql.FunctionN{Name: name, Fn: sql.CreateFuncNArgs(build)}, true
	}
	return nil, false
}
