package hbasesource

import (
	"sync/atomic"
	"time"

	"github.com/hsqld/hsqld/hbasesource/span"
)

// TableName names an HBase table. Namespace is never empty.
type TableName struct{ Namespace, Name string }

// String spells the name as the HBase shell does.
func (t TableName) String() string {
	if t.Namespace == DefaultNamespace {
		return t.Name
	}
	return t.Namespace + ":" + t.Name
}

// DefaultNamespace holds the tables whose names have no namespace.
const DefaultNamespace = "default"

// Column names a cell within a row. Both parts may hold any bytes.
type Column struct{ Family, Qualifier string }

// String spells the column as the HBase shell does.
func (c Column) String() string { return span.Escape([]byte(c.Family + ":" + c.Qualifier)) }

// Scan describes a read. It is a value: nothing changes it once it is handed over.
//
// The read yields each row in Keys that has a live cell in Families, once, with at least one cell,
// and with all of the wanted cells that it has. Other cells of those families may come too.
type Scan struct {
	Table    TableName
	Keys     span.Set
	Reverse  bool
	Families []string // nil means every family

	Cells         []Column // wanted cells
	WholeFamilies []string // families of which every cell is wanted
	AllCells      bool     // every cell of Families is wanted
	Fit           *Fit     // if not nil, Cells are probably all that the rows have
	Breadth       int      // about how many cells a row has, or 0

	Filter Filter    // rows that it rejects may be left out; nil rejects none
	AsOf   time.Time // if set, cells written later are not seen
	// AllVersions asks for every version of each wanted cell. Such rows have no bound on their
	// size, so they are not joined: a row may arrive in several pieces, each cell once.
	AllVersions bool
	// PieceBytes, if not 0, is the size that a response aims at, and rows are then not joined either.
	// It lets a caller give up on a huge row.
	PieceBytes int
	// Expect is how many rows the caller will probably stop after, or 0 if it reads to the end.
	// It sizes the first calls and never cuts the result.
	Expect int
	// Multiplies says that the caller may make any number of items of one row, so a Stream must not gather them.
	Multiplies bool
	// KeepTags asks for the tags of every cell that is delivered.
	KeepTags bool
	// SkipBlockCache keeps what is read out of the server's block cache. The Client sets it, for the Store.
	SkipBlockCache bool
	// Lean lets the Store leave out rows that have no wanted cell, if it reports that in Page.Gaps,
	// and send a value where no cell is wanted. The Client sets it.
	Lean bool
	// Lifted asks the Store not to run Filter, which still says that some rows are of no interest. The Client sets it.
	Lifted bool
}

func (s Scan) inPieces() bool { return s.AllVersions || s.PieceBytes > 0 }

// Filter is a hint about which rows the caller will throw away: an AllOf, an AnyOf or a CellIn.
// It names only wanted cells.
type Filter interface{ String() string }

// AllOf passes the rows that all of its filters pass.
type AllOf []Filter

// AnyOf passes the rows that one of its filters passes.
type AnyOf []Filter

// CellIn passes a row by the newest version of one cell.
type CellIn struct {
	Column  Column
	Values  span.Set
	Width   int  // if not 0, a cell of any other length passes too, so that the caller can report it
	Missing bool // whether a row without the cell passes
}

// Stats counts the work of one or more reads.
type Stats struct{ Regions, Calls, Rows, Bytes, Retries atomic.Int64 }
