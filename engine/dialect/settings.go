package dialect

import (
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/engine/dialect/value"
)

// fixSettings lets the variables that would change an answer, and that no function reads, hold only MySQL's default.
func fixSettings() {
	fix := func(name string, only any, t sql.Type) {
		sql.SystemVariables.AddSystemVariables([]sql.SystemVariable{&sql.MysqlSystemVariable{
			Name: name, Scope: sql.GetMysqlScope(sql.SystemVariableScope_Both), Dynamic: true, Type: t, Default: only,
		}})
	}
	for name, only := range map[string]int64{"div_precision_increment": value.DivisionDigits, "default_week_format": 0} {
		fix(name, only, types.NewSystemIntType(name, only, only, false))
	}
	fix("lc_time_names", "en_US", types.NewSystemEnumType("lc_time_names", "en_US"))
}
