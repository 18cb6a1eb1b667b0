package codec

import "github.com/hsqld/hsqld/hbasesource/span"

// The first bytes of OrderedBytes' positive numerics. A negative one's mirrors its magnitude's around zero's.
const (
	numericMinusInfinity = 0x07
	numericZero          = 0x15
	numericSmall         = 0x16 // below 1; the exponent follows, negated and inverted
	numericMedium        = 0x17 // plus the exponent
	numericLarge         = 0x22 // the exponent follows
	numericInfinity      = 0x23
	numericNaN           = 0x26

	maxMediumExponent = 10
	maxShortVarint    = 240
	numericMaxDigits  = 31
)

// orderedNumeric is a sign and exponent, then digits in base 100, doubled, plus one on all but the last.
type orderedNumeric struct{ *decimals }

// numericHeader is what precedes a numeric's digits.
type numericHeader struct {
	length   int // -1 if there is no valid header
	exponent int // if it takes more than a byte, just some number too large for any DECIMAL
	negative bool
	mask     byte // to xor the digits with
}

func readNumericHeader(raw []byte, mask byte) numericHeader {
	tag := raw[0] ^ mask
	h := numericHeader{length: 1, negative: tag < numericZero, mask: mask}
	if h.negative {
		tag, h.mask = 2*numericZero-tag, ^mask
	}
	switch {
	case tag > numericMedium && tag < numericLarge:
		h.exponent = int(tag - numericMedium)
	case tag == numericLarge && len(raw) > 1:
		h.exponent = int(raw[1] ^ h.mask)
		if h.length += varintLength(h.exponent); h.exponent <= maxMediumExponent {
			h.length = -1
		}
	case tag == numericSmall && len(raw) > 1:
		h.exponent = -int(^raw[1] ^ h.mask)
		h.length += varintLength(-h.exponent)
	default:
		h.length = -1
	}
	return h
}

func varintLength(first int) int {
	switch {
	case first <= maxShortVarint:
		return 1
	case first <= 248:
		return 2
	}
	return first - 246
}

func isNonFiniteTag(tag byte) bool {
	return tag == numericMinusInfinity || tag == numericInfinity || tag == numericNaN
}

func measureNumeric(raw []byte, mask byte) int {
	if tag := raw[0] ^ mask; tag == numericZero || isNonFiniteTag(tag) {
		return 1
	}
	h := readNumericHeader(raw, mask)
	if h.length < 0 {
		return -1
	}
	return lengthThrough(raw, h.length, 1, h.mask)
}

func (f orderedNumeric) decode(raw []byte, arena *[]byte) (Value, error) {
	switch {
	case len(raw) == 0 || measureNumeric(raw, 0) != len(raw):
		return Value{}, errNotOrdered
	case raw[0] == numericZero:
		return f.value(number{}, arena)
	case isNonFiniteTag(raw[0]):
		return Value{}, errNotFinite
	}
	h := readNumericHeader(raw, 0)
	pairs := raw[h.length:]
	var room [digitRoom]byte
	n := number{h.negative, room[:0], 2 * (h.exponent - len(pairs))}
	for i, b := range pairs {
		digit := (b ^ h.mask) / 2
		if digit > 99 || digit == 0 && (i == 0 || i == len(pairs)-1) {
			return Value{}, errNotOrdered
		}
		n.digits = appendCentimal(n.digits, digit)
	}
	return f.value(n, arena)
}

func (f orderedNumeric) append(dst []byte, v Value) ([]byte, error) {
	n, err := f.limited(v, numericMaxDigits, Ordered)
	if err != nil {
		return nil, err
	}
	return appendNumeric(dst, n), nil
}

func appendNumeric(dst []byte, n number) []byte {
	pairs, e := n.centimal()
	start := len(dst)
	switch {
	case len(pairs) == 0:
		return append(dst, numericZero)
	case e <= 0:
		dst = append(dst, numericSmall, ^byte(-e))
	case e <= maxMediumExponent:
		dst = append(dst, numericMedium+byte(e))
	default:
		dst = append(dst, numericLarge, byte(e))
	}
	for _, digit := range pairs {
		dst = append(dst, 2*digit+1)
	}
	dst[len(dst)-1]--
	if n.negative {
		dst[start] = 2*numericZero - dst[start]
		invert(dst[start+1:])
	}
	return dst
}

func (f orderedNumeric) cover(values span.Set) []span.Span {
	return f.coverSorted(values, appendNumeric)
}

func (orderedNumeric) shape() shape {
	return shape{measure: measureAscending, runs: oneRun(), oneForm: true}
}
