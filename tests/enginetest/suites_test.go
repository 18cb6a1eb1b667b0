package enginetest

import (
	"testing"

	"github.com/dolthub/go-mysql-server/enginetest/queries"
	"github.com/dolthub/go-mysql-server/enginetest/scriptgen/setup"
)

func TestQueries(t *testing.T) {
	runQueries(t, queries.QueryTests, setup.SimpleSetup...)
	runQueries(t, queries.KeylessQueries, setup.MydbData, setup.KeylessData, setup.MytableData)
}

func TestJoins(t *testing.T) {
	runQueries(t, queries.JoinQueryTests, setup.MydbData, setup.MytableData, setup.Pk_tablesData, setup.OthertableData, setup.NiltableData, setup.XyData, setup.FooData, setup.EmptytableData, setup.Comp_index_tablesData)
}

func TestWrites(t *testing.T) {
	fixtures := [][]setup.SetupScript{
		setup.MydbData, setup.MytableData, setup.KeylessData, setup.NiltableData, setup.TypestableData,
		setup.EmptytableData, setup.OthertableData, setup.FloattableData, setup.Pk_tablesData, setup.TabletestData,
	}
	for name, tests := range map[string][]queries.WriteQueryTest{
		"insert": queries.InsertQueries, "replace": queries.ReplaceQueries, "update": queries.UpdateWriteQueryTests,
		"update ignore": queries.UpdateIgnoreTests, "delete": queries.DeleteTests, "delete join": queries.DeleteJoinTests,
	} {
		t.Run(name, func(t *testing.T) { runWrites(t, tests, fixtures...) })
	}
}
