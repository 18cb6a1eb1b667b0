package engine

import (
	"cmp"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
)

// progressTeller is a process list that knows how far each connection's statement has come.
type progressTeller interface {
	Progress(connection uint32) string
}

func (l ownProcesses) Progress(connection uint32) string {
	if teller, ok := l.ProcessList.(progressTeller); ok {
		return teller.Progress(connection)
	}
	return ""
}

// processList answers SHOW PROCESSLIST.
func processList(ctx *sql.Context) sql.RowIter {
	processes := ctx.ProcessList.Processes()
	slices.SortFunc(processes, func(a, b sql.Process) int { return cmp.Compare(a.Connection, b.Connection) })
	var rows []sql.Row
	for _, p := range processes {
		var database any
		if p.Database != "" {
			database = p.Database
		}
		state := ""
		if teller, ok := ctx.ProcessList.(progressTeller); ok && p.Command == sql.ProcessCommandQuery {
			state = cmp.Or(teller.Progress(p.Connection), "running")
		}
		rows = append(rows, sql.Row{int64(p.Connection), p.User, p.Host, database, string(p.Command), int64(p.Seconds()), state, p.Query})
	}
	return sql.RowsToRowIter(rows...)
}
