package vector

// Pair passes the rows in which two columns of one type, neither NULL, compare in an accepted way.
type Pair struct {
	Left, Right          int
	Less, Equal, Greater bool
}

// Keep implements Predicate.
func (p Pair) Keep(b Batch, rows []int32) ([]int32, error) {
	left, err := b.Column(p.Left, rows)
	if err != nil {
		return nil, err
	}
	right, err := b.Column(p.Right, rows)
	if err != nil {
		return nil, err
	}
	accepted, kept := [...]bool{p.Less, p.Equal, p.Greater}, rows[:0]
	for _, row := range rows {
		if !left.Nulls[row] && !right.Nulls[row] && accepted[Compare(left.Value(row), right.Value(row))+1] {
			kept = append(kept, row)
		}
	}
	return kept, nil
}
