package engine

import "github.com/dolthub/go-mysql-server/sql"

// primaryIndex describes the row key to SHOW INDEX and information_schema. Nothing reads through it.
type primaryIndex struct{ table *table }

func (t *table) indexes() []sql.Index {
	if len(t.whole.PkOrdinals) == 0 {
		return nil
	}
	return []sql.Index{primaryIndex{t}}
}

func (i primaryIndex) ID() string                                 { return "PRIMARY" }
func (i primaryIndex) Database() string                           { return i.table.source.Table.Database }
func (i primaryIndex) Table() string                              { return i.table.Name() }
func (i primaryIndex) IsUnique() bool                             { return true }
func (i primaryIndex) IsSpatial() bool                            { return false }
func (i primaryIndex) IsFullText() bool                           { return false }
func (i primaryIndex) IsVector() bool                             { return false }
func (i primaryIndex) IsGenerated() bool                          { return false }
func (i primaryIndex) Comment() string                            { return "" }
func (i primaryIndex) IndexType() string                          { return "BTREE" }
func (i primaryIndex) PrefixLengths() []uint16                    { return nil }
func (i primaryIndex) CanSupport(*sql.Context, ...sql.Range) bool { return false }
func (i primaryIndex) CanSupportOrderBy(sql.Expression) bool      { return false }
func (i primaryIndex) CoversColumns([]string) bool                { return false }

func (i primaryIndex) Expressions() (names []string) {
	for _, part := range i.ColumnExpressionTypes(nil) {
		names = append(names, part.Expression)
	}
	return names
}

func (i primaryIndex) ColumnExpressionTypes(*sql.Context) (parts []sql.ColumnExpressionType) {
	for _, ordinal := range i.table.whole.PkOrdinals {
		column := i.table.whole.Schema[ordinal]
		parts = append(parts, sql.ColumnExpressionType{Expression: i.Table() + "." + column.Name, Type: column.Type})
	}
	return parts
}
