package codec

import "math"

// Grid returns, for a type that IsWord, evenly spaced words among which are all of its values.
func (t Type) Grid() (words WordRange, step uint64) {
	switch t.Kind {
	case Float:
		largest := math.MaxFloat64
		if t.Size == 4 {
			largest = math.MaxFloat32
		}
		return WordRange{FloatValue(-largest).Word, FloatValue(largest).Word}, 1
	case Decimal:
		return intRange(1-powersOfTen[t.Precision], powersOfTen[t.Precision]-1), 1
	case Date, Datetime, Time:
		return t.words(), uint64(t.step())
	}
	return t.words(), 1
}
