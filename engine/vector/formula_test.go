package vector

import (
	"math"
	"math/big"
	"testing"
)

func TestOperateKnowsWhatFits(t *testing.T) {
	edges := []int64{0, 1, 2, 3, 1 << 31, 1 << 32, 3037000499, 3037000500, 1 << 62, math.MaxInt64 - 1, math.MaxInt64}
	for _, n := range edges {
		edges = append(edges, -n, ^n)
	}
	exact := map[byte]func(z, a, b *big.Int) *big.Int{'+': (*big.Int).Add, '-': (*big.Int).Sub, '*': (*big.Int).Mul}
	for operator, apply := range exact {
		for _, a := range edges {
			for _, b := range edges {
				want := apply(new(big.Int), big.NewInt(a), big.NewInt(b))
				if got, fits := operate(operator, a, b); fits != want.IsInt64() || fits && got != want.Int64() {
					t.Errorf("%d %c %d gave %d, fits=%t; it is %s", a, operator, b, got, fits, want)
				}
			}
		}
	}
}
