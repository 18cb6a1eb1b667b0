package chaos_test

import (
	"database/sql"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	chains    = 8
	blockSize = 16
	// Each chain begins with large nodes, so that a region takes several responses and a stalled scan
	// does not fit in the buffers on its way.
	largeNodes, largeBytes = 160, 32 << 10

	createList = `CREATE TABLE list (
		id VARCHAR(20) PRIMARY KEY, chain INT NOT NULL, seq INT NOT NULL, block INT NOT NULL,
		prev VARCHAR(20) NOT NULL, payload TEXT NOT NULL, total BIGINT NOT NULL
	) COMMENT 'hbase: splits=1,2,4,6'`
)

// node is a row of the list. All of it follows from its chain and its place there. A chain's nodes
// are scattered over one range of keys, so some regions stand still while others change.
type node struct {
	id            string
	chain, seq    int
	block         int
	prev, payload string
	total         int64
}

func nodeID(chain, seq int) string {
	return fmt.Sprintf("%d-%016x", chain, xxh3.HashString(fmt.Sprint(chain, seq)))
}

func nodeTotal(chain, seq int) int64 { return int64(xxh3.HashString(nodeID(chain, seq)) >> 32) }

func nodeAt(chain, seq int) node {
	n := node{id: nodeID(chain, seq), chain: chain, seq: seq, block: seq / blockSize, prev: nodeID(chain, seq-1), total: nodeTotal(chain, seq)}
	if n.payload = n.id; seq < largeNodes {
		n.payload = strings.Repeat(n.id, largeBytes/len(n.id))
	}
	return n
}

func insertNodes(chain, from, to int) string {
	var rows []string
	for seq := from; seq < to; seq++ {
		n := nodeAt(chain, seq)
		rows = append(rows, fmt.Sprintf("('%s', %d, %d, %d, '%s', '%s', %d)", n.id, n.chain, n.seq, n.block, n.prev, n.payload, n.total))
	}
	return "INSERT INTO list VALUES " + strings.Join(rows, ", ")
}

// lengths has a number of nodes for each chain.
type lengths [chains]int

// bounds says what a query must and may see: the nodes acknowledged before it began, and those sent before it ended.
type bounds struct {
	least lengths
	most  func() lengths
}

// question is a query and the check of its answer.
type question struct {
	name, query string
	check       func(*sql.Rows, bounds) error
	from, to    int // the chains that it reads
}

// scanOf reads some of the chains.
func scanOf(name string, from, to int) question {
	return question{name, fmt.Sprintf("SELECT * FROM list WHERE id >= '%d' AND id < '%d'", from, to), checkNodes, from, to}
}

// within leaves out the chains that the question does not read.
func (q question) within(all lengths) (some lengths) {
	copy(some[q.from:], all[q.from:q.to])
	return some
}

var (
	counting = question{"counts", "SELECT COUNT(*) FROM list", checkCount, 0, chains}
	grouping = question{"groupings", "SELECT chain, block, COUNT(*), SUM(total) FROM list GROUP BY chain, block", checkBlocks, 0, chains}
)

// checkNodes finds every node whole and there once, and then follows each chain back from its last acknowledged node.
func checkNodes(rows *sql.Rows, b bounds) error {
	links := map[string]string{}
	var reached lengths
	for rows.Next() {
		var n node
		if err := rows.Scan(&n.id, &n.chain, &n.seq, &n.block, &n.prev, &n.payload, &n.total); err != nil {
			return wrong("the node %s is partial: %v", n.id, err)
		}
		if n.chain < 0 || n.chain >= chains || n != nodeAt(n.chain, n.seq) {
			return wrong("the node %s is not what was written: %.200v", n.id, fmt.Sprint(n))
		}
		if _, seen := links[n.id]; seen {
			return wrong("the node %s came twice", n.id)
		}
		links[n.id], reached[n.chain] = n.prev, max(reached[n.chain], n.seq+1)
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for chain, most := range b.most() {
		if reached[chain] > most {
			return wrong("chain %d has node %d, which was never sent", chain, reached[chain]-1)
		}
		id := nodeID(chain, b.least[chain]-1)
		for seq := b.least[chain] - 1; seq >= 0; seq-- {
			prev, ok := links[id]
			if !ok {
				return wrong("chain %d lacks node %d (%s) of the %d acknowledged", chain, seq, id, b.least[chain])
			}
			id = prev
		}
	}
	return nil
}

func checkCount(rows *sql.Rows, b bounds) error {
	count := -1
	for rows.Next() {
		if err := rows.Scan(&count); err != nil {
			return err
		}
	}
	if err := rows.Err(); err != nil {
		return err
	}
	if least, most := b.least.sum(), b.most().sum(); count < least || count > most {
		return wrong("the count is %d, not from %d to %d", count, least, most)
	}
	return nil
}

// checkBlocks finds each acknowledged block exact, and each one that is being written within its bounds.
func checkBlocks(rows *sql.Rows, b bounds) error {
	type sums struct{ count, total int64 }
	blocks := map[[2]int]sums{}
	for rows.Next() {
		var at [2]int
		var got sums
		if err := rows.Scan(&at[0], &at[1], &got.count, &got.total); err != nil {
			return wrong("a group has a partial node: %v", err)
		}
		if _, seen := blocks[at]; seen {
			return wrong("the group %v came twice", at)
		}
		blocks[at] = got
	}
	if err := rows.Err(); err != nil {
		return err
	}
	for chain, length := range b.most() {
		for block := 0; block*blockSize < length; block++ {
			upTo := func(end int) (s sums) {
				for seq := block * blockSize; seq < min(end, (block+1)*blockSize); seq++ {
					s = sums{s.count + 1, s.total + nodeTotal(chain, seq)}
				}
				return s
			}
			at := [2]int{chain, block}
			got, least, most := blocks[at], upTo(b.least[chain]), upTo(length)
			if got.count < least.count || got.count > most.count || got.total < least.total || got.total > most.total {
				return wrong("the group %v has %+v, not from %+v to %+v", at, got, least, most)
			}
			delete(blocks, at)
		}
	}
	if len(blocks) > 0 {
		return wrong("these groups were never sent: %v", blocks)
	}
	return nil
}

func (l lengths) sum() (sum int) {
	for _, n := range l {
		sum += n
	}
	return sum
}

// wrongAnswer is an error that no fault excuses.
type wrongAnswer struct{ error }

func wrong(format string, args ...any) error { return wrongAnswer{fmt.Errorf(format, args...)} }
