package wire

import (
	dbsql "database/sql"
	"strings"
	"testing"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/vitess/go/vt/sqlparser"
)

func TestParameters(t *testing.T) {
	f := start(t)
	f.want(f.connect(""), "-1,18446744073709551615,0.5,NULL,it's,:v1?", "SELECT ?, ?, ?, ?, ?, ':v1?' LIMIT ?",
		-1, uint64(1<<64-1), 0.5, nil, "it's", 1)
	// A small packet size makes the driver send the value ahead, in pieces.
	f.want(f.connect("?maxAllowedPacket=1024"), "5000", "SELECT LENGTH(?)", strings.Repeat("x", 5000))

	if got := string(momentText([]byte{0xe8, 7, 2, 9, 1, 2, 3, 4, 0, 0, 0}, true)); got != "2024-02-09 01:02:03.000004" {
		t.Errorf("DATETIME parameter: got %s", got)
	}
	if got := string(durationText([]byte{1, 2, 0, 0, 0, 1, 2, 3})); got != "-49:02:03" {
		t.Errorf("TIME parameter: got %s", got)
	}
}

func TestPreparedStatementsAreBounded(t *testing.T) {
	f := start(t)
	conn := f.connect("")
	f.want(conn, "", "PREPARE named FROM 'SELECT 1'")
	var last *dbsql.Stmt
	for range maxPrepared - 1 {
		var err error
		last, err = conn.PrepareContext(t.Context(), "SELECT ?")
		f.check(err)
	}
	f.wantFailure(conn, "1461 (42000)", "SELECT ?", 1)
	f.wantFailure(conn, "1461 (42000)", "PREPARE another FROM 'SELECT 1'")
	f.check(last.Close())
	f.want(conn, "1", "SELECT ?", 1)
	f.want(conn, "1", "EXECUTE named")
}

type refusingParser struct{ sql.Parser }

func (refusingParser) Parse(*sql.Context, string, bool) (sqlparser.Statement, string, string, error) {
	return nil, "", "", newError(1436, "too deep")
}

// Any other parser would overflow the stack on this text before the engine's could refuse it.
func TestOnlyTheEnginesParserSeesAPrepare(t *testing.T) {
	f := start(t, func(s *Server) { s.engine.Parser = refusingParser{} })
	f.wantFailure(f.connect(""), "1436", "SELECT "+strings.Repeat("!", 8<<20)+"?", 1)
}

func TestCommandSizeIsBounded(t *testing.T) {
	f := start(t)
	conn := f.connect("?maxAllowedPacket=1073741824")
	f.wantFailure(conn, "1153 (08S01)", "SELECT 1"+strings.Repeat(" ", maxCommandBytes))
}
