package vector

import "math"

// FloatSum adds floats with no rounding until the end, so that the total does not depend on
// the order of the rows or on how regions cut them. The zero FloatSum is 0.
type FloatSum struct {
	partials []float64 // do not overlap in their bits, and grow in magnitude
}

// Add adds x to the sum.
func (s *FloatSum) Add(x float64) {
	kept := s.partials[:0]
	for _, partial := range s.partials {
		var lost float64
		if x, lost = addExactly(x, partial); lost != 0 {
			kept = append(kept, lost)
		}
	}
	s.partials = append(kept, x) //nolint:gocritic // kept is the front of s.partials
}

// Merge adds another sum to this one.
func (s *FloatSum) Merge(other *FloatSum) {
	for _, partial := range other.partials {
		s.Add(partial)
	}
}

// Total returns the float nearest to the true sum. It is infinite if the sum overflowed.
func (s *FloatSum) Total() float64 {
	var total, lost float64
	rest := s.partials
	for len(rest) > 0 && lost == 0 {
		total, lost = addExactly(total, rest[len(rest)-1])
		rest = rest[:len(rest)-1]
	}
	// A tie was rounded to even, but what is left may lie beyond the tie.
	if len(rest) > 0 && (lost < 0) == (rest[len(rest)-1] < 0) {
		if rounded := total + 2*lost; rounded-total == 2*lost {
			return rounded
		}
	}
	return total
}

// addExactly returns a+b as rounded, and what the rounding lost.
func addExactly(a, b float64) (sum, lost float64) {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	if sum = a + b; math.IsInf(sum, 0) || math.IsNaN(sum) {
		return math.Inf(1), 0
	}
	return sum, b - (sum - a)
}
