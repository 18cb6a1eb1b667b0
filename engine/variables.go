package engine

import (
	"strings"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/engine/budget"
	"github.com/hsqld/hsqld/internal/usage"
)

const (
	maxSettingBytes = 16 << 10
	variableBytes   = 128 // beside its name and value
)

// userVariables is the memory of a session's @variables, which is bounded as a query's is.
type userVariables struct {
	sync.Mutex
	hold  usage.Hold
	sizes map[string]int
}

func (s *session) SetUserVariable(ctx *sql.Context, name string, value any, typ sql.Type) error {
	v := &s.variables
	v.Lock()
	defer v.Unlock()
	key, size := strings.ToLower(name), variableBytes+len(name)+budget.Value(value)
	if err := v.hold.Set(v.hold.Bytes() + size - v.sizes[key]); err != nil {
		return mysql.NewSQLError(mysql.EROutOfMemory, "HY001", "the session's user variables take too much memory; set some to NULL. %v", err)
	}
	if v.sizes == nil {
		v.sizes = map[string]int{}
	}
	v.sizes[key] = size
	return s.BaseSession.SetUserVariable(ctx, name, value, typ)
}

func (s *session) SetSessionVariable(ctx *sql.Context, name string, value any) error {
	if budget.Value(value) > maxSettingBytes {
		return mysql.NewSQLError(mysql.ERWrongValueForVar, "42000", "Variable '%s' can't be set to a value of more than %d bytes", name, maxSettingBytes)
	}
	return s.BaseSession.SetSessionVariable(ctx, name, value)
}
