package hbasesource

// Bytes returns the row's cells as a cell block.
func (r Row) Bytes() []byte { return r.cells }

// RowOf undoes Bytes.
func RowOf(cells []byte) Row { return Row{cells} }
