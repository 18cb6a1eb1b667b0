package hbasesource

import "slices"

const (
	leastLeanRows = 16  // in a first page; with fewer, filters are not what the server spends its time on
	cellOverhead  = 128 // at most, in the server's reckoning of a page's size
	leanGrowth    = 4   // how much larger than those of the first page a lean scan's rows may be
)

// leanness decides when a long scan asks in the way that costs the server least, which may lose rows.
// The first page is read the safe way. If all of its rows have a wanted cell, a lean scanner takes over.
// The first lean page with a gap is thrown away, and the rest is read the safe way again.
type leanness struct {
	probed   bool
	rows     int // in each lean page, or 0 while the scan is not lean
	rowBytes int // in the first page
}

// probing reports whether the next page decides.
func (l *leanness) probing(scan Scan) bool {
	return !l.probed && scan.Expect == 0 && scan.Filter == nil && !scan.Reverse && !scan.inPieces() &&
		!scan.AllCells && len(scan.WholeFamilies) == 0 && len(scan.Keys.Spans()) == 1
}

// probe looks at the whole rows of the first page.
func (l *leanness) probe(scan Scan, block Block, pageBytes int) {
	l.probed = true
	if block.Len() < leastLeanRows {
		return
	}
	size, cells := 0, 0
	for row := range block.Rows() {
		if len(scan.Cells) > 0 && !hasOneOf(row, scan.Cells) {
			return
		}
		size += row.Size()
		for range row.Cells() {
			cells++
		}
	}
	// A page that reaches its size ends within a row, which counts as a gap. So it is to end by its rows.
	// The first page may be no guide to how many fit: the server cuts it short when it sees that the scan is long.
	fit := max(block.Len(), pageBytes/((size+cells*cellOverhead)/block.Len()))
	l.rows, l.rowBytes = fit*3/4, size/block.Len()
}

// rejects reports whether a page must be read again, and then ends the lean scan.
func (l *leanness) rejects(page Page) bool {
	if l.rows == 0 || !page.Gaps && len(page.Cells) <= leanGrowth*l.rowBytes*l.rows {
		return false
	}
	l.rows = 0
	return true
}

func hasOneOf(row Row, columns []Column) bool {
	for cell := range row.Cells() {
		if slices.ContainsFunc(columns, cell.is) {
			return true
		}
	}
	return false
}
