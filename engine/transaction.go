package engine

import "github.com/dolthub/go-mysql-server/sql"

// transaction stands for one: HBase has none over several rows, but drivers and dumps send
// BEGIN, COMMIT, SAVEPOINT and ROLLBACK around their reads.
type transaction struct{ readOnly bool }

func (t *transaction) String() string   { return "transaction" }
func (t *transaction) IsReadOnly() bool { return t.readOnly }

func (s *session) StartTransaction(_ *sql.Context, mode sql.TransactionCharacteristic) (sql.Transaction, error) {
	return &transaction{readOnly: mode == sql.ReadOnly}, nil
}

func (s *session) CommitTransaction(*sql.Context, sql.Transaction) error           { return nil }
func (s *session) Rollback(*sql.Context, sql.Transaction) error                    { return nil }
func (s *session) CreateSavepoint(*sql.Context, sql.Transaction, string) error     { return nil }
func (s *session) RollbackToSavepoint(*sql.Context, sql.Transaction, string) error { return nil }
func (s *session) ReleaseSavepoint(*sql.Context, sql.Transaction, string) error    { return nil }
