package hbasesource

import "bytes"

// joiner deals with the rows that HBase cuts between pages.
type joiner struct {
	held []byte // the cells so far of a row that may go on
	tail []byte // the start of the next such row, still in its page
	done bool   // whether held has been handed out

	lastSeen Cell // in a scan of all versions, the last cell delivered, without its value
}

// restart drops the row in the making: a new scanner sends all of it again.
func (j *joiner) restart() { j.held = j.held[:0] }

// join returns the held row if this page completes it, and the page's own whole rows.
// The caller delivers both and then calls keep.
func (j *joiner) join(block Block, page Page) (joined, whole Block) {
	from, to := 0, block.Len()
	partial := page.Partial && !page.Done
	j.tail, j.done = nil, false
	if len(j.held) > 0 {
		if to > 0 && bytes.Equal(block.Row(0).Key(), Row{j.held}.Key()) {
			j.held = append(j.held, block.Row(0).cells...)
			from++
		}
		if j.done = page.Done || from < to || from > 0 && !partial; j.done {
			joined = Block{j.held, []int{0, len(j.held)}}
		}
	}
	if partial && from < to {
		to--
		j.tail = block.Row(to).cells
	}
	return joined, block.slice(from, to)
}

// keep copies the page's unfinished row, before the page's memory is reused.
func (j *joiner) keep() {
	if j.done {
		j.restart()
	}
	j.held = append(j.held, j.tail...)
}

// unseen drops the cells that an earlier scanner delivered, and remembers the last of the rest.
func (j *joiner) unseen(block Block) Block {
	if block.Len() > 0 && j.lastSeen != nil && bytes.Equal(block.Row(0).Key(), j.lastSeen.Row()) {
		for cell := range block.Row(0).Cells() {
			if cell.Compare(j.lastSeen) > 0 {
				break
			}
			block.bounds[0] += lengthSize + len(cell)
		}
		if block.bounds[0] == block.bounds[1] {
			block = block.slice(1, block.Len())
		}
	}
	if block.Len() > 0 {
		var last Cell
		for cell := range block.last().Cells() {
			last = cell
		}
		j.lastSeen = append(j.lastSeen[:0], last[:last.keyEnd()]...)
	}
	return block
}
