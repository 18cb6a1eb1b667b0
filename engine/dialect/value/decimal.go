package value

import "github.com/cockroachdb/apd/v3"

// DivisionDigits is MySQL's div_precision_increment: the fraction digits that a division adds.
const DivisionDigits = 4

// Add sets sum to a+b, exactly.
func Add(sum, a, b *apd.Decimal) {
	_, _ = apd.BaseContext.Add(sum, a, b) // fails only on exponents that no SQL value has
}

// Multiply returns a*b, exactly.
func Multiply(a, b *apd.Decimal) *apd.Decimal {
	product := &apd.Decimal{Exponent: a.Exponent + b.Exponent}
	product.Coeff.Mul(&a.Coeff, &b.Coeff)
	product.Negative = a.Negative != b.Negative && !product.IsZero()
	return product
}

// Divide returns a/b, for b other than 0, cut where MySQL cuts it: after a whole number of
// words of nine digits. The result is yet to be rounded to its type.
func Divide(a, b *apd.Decimal) *apd.Decimal {
	words := func(digits int) int { return (digits + 8) / 9 * 9 }
	scaleA, scaleB := max(-int(a.Exponent), 0), max(-int(b.Exponent), 0)
	return Quotient(a, b, min(max(words(scaleA)+words(scaleB), words(scaleA+scaleB+DivisionDigits)), 81))
}

// Quotient returns a/b, for b other than 0, cut towards zero after scale fraction digits.
func Quotient(a, b *apd.Decimal, scale int) *apd.Decimal {
	q := &apd.Decimal{Exponent: int32(-scale)}
	var power apd.BigInt
	if shift := int(a.Exponent-b.Exponent) + scale; shift >= 0 {
		q.Coeff.Quo(q.Coeff.Mul(&a.Coeff, pow10(&power, shift)), &b.Coeff)
	} else {
		q.Coeff.Quo(&a.Coeff, power.Mul(&b.Coeff, pow10(&power, -shift)))
	}
	q.Negative = a.Negative != b.Negative && !q.IsZero()
	return q
}

// Round returns d with exactly scale fraction digits, halves rounded away from zero.
func Round(d *apd.Decimal, scale int) *apd.Decimal { return rescale(d, scale, true) }

// Truncate returns d with exactly scale fraction digits, cut towards zero.
func Truncate(d *apd.Decimal, scale int) *apd.Decimal { return rescale(d, scale, false) }

func rescale(d *apd.Decimal, scale int, round bool) *apd.Decimal {
	shift := int(d.Exponent) + scale
	if shift == 0 && (!d.Negative || !d.IsZero()) {
		return d
	}
	r := &apd.Decimal{Exponent: int32(-scale)}
	var power, rest apd.BigInt
	if shift >= 0 {
		r.Coeff.Mul(&d.Coeff, pow10(&power, shift))
	} else {
		r.Coeff.QuoRem(&d.Coeff, pow10(&power, -shift), &rest)
		if round && rest.Add(&rest, &rest).Cmp(&power) >= 0 {
			r.Coeff.Add(&r.Coeff, rest.SetInt64(1))
		}
	}
	r.Negative = d.Negative && !r.IsZero()
	return r
}

func pow10(z *apd.BigInt, n int) *apd.BigInt {
	if n > 18 {
		return z.Exp(apd.NewBigInt(10), apd.NewBigInt(int64(n)), nil)
	}
	power := int64(1)
	for range n {
		power *= 10
	}
	return z.SetInt64(power)
}
