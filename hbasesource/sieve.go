package hbasesource

const (
	// unsievedPages are read without a filter before it is tried again: what passes may change with the key.
	unsievedPages = 16
	// wholeRowBytes, for each row that is tested, cost about as much to send as picking out cells does.
	wholeRowBytes = 128
	// wholeRowCells lies between 16 columns, where whole rows are quicker, and 47, where naming cells is.
	wholeRowCells = 24
)

// sieving is how a scan with a filter asks for its rows.
type sieving int

const (
	picked sieving = iota // the wanted cells of the rows that pass
	lifted                // the wanted cells of all rows
	whole                 // all cells of the rows that pass
)

// sieve decides how a long scan uses its filter. Testing a row costs the server about as much as sending
// it, so a filter that passes most rows only slows the scan down. And it picks out the cells of every
// row that it tests, so where few pass it is quicker to send them whole.
type sieve struct {
	way        sieving
	pagesLeft  int  // while lifted
	rowsAreBig bool // so they are never taken whole again
}

// learn looks at a page that is not the last.
func (s *sieve) learn(scan Scan, page Page) {
	switch {
	case scan.Filter == nil || scan.inPieces():
	case s.way == lifted:
		if s.pagesLeft--; s.pagesLeft == 0 {
			s.way = picked
		}
	case page.Examined < leastLeanRows || page.Examined < page.Rows:
	case page.Examined < 2*page.Rows:
		s.way, s.pagesLeft = lifted, unsievedPages
	case s.way == whole && int64(len(page.Cells)) > wholeRowBytes*page.Examined:
		s.avoidWholeRows()
	case page.Examined > 4*page.Rows && !s.rowsAreBig && scan.Breadth <= wholeRowCells && !scan.AllCells:
		s.way = whole
	}
}

func (s *sieve) avoidWholeRows() { s.way, s.rowsAreBig = picked, true }
