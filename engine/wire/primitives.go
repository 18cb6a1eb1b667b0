package wire

import (
	"bytes"
	"encoding/binary"
)

// Lengths from 251 up are a marker byte followed by 2, 3 or 8 bytes.
const (
	nullMarker = 0xfb
	length2    = 0xfc
	length3    = 0xfd
	length8    = 0xfe
)

// appendUint appends the low size bytes of n, least significant first.
func appendUint(out []byte, n uint64, size int) []byte {
	return binary.LittleEndian.AppendUint64(out, n)[:len(out)+size]
}

func appendLength(out []byte, n uint64) []byte {
	switch {
	case n < nullMarker:
		return append(out, byte(n))
	case n < 1<<16:
		return appendUint(append(out, length2), n, 2)
	case n < 1<<24:
		return appendUint(append(out, length3), n, 3)
	}
	return appendUint(append(out, length8), n, 8)
}

func appendSized[T string | []byte](out []byte, s T) []byte {
	return append(appendLength(out, uint64(len(s))), s...)
}

// decoder takes fields off a packet. Reading past the end gives zero values and sets short,
// so a caller checks once, at the end.
type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) bytes(size uint64) []byte {
	if size > uint64(len(d.rest)) {
		d.rest, d.short = nil, true
		return nil
	}
	field := d.rest[:size]
	d.rest = d.rest[size:]
	return field
}

func (d *decoder) uint(size int) uint64 {
	var padded [8]byte
	copy(padded[:], d.bytes(uint64(size)))
	return binary.LittleEndian.Uint64(padded[:])
}

func (d *decoder) sized() []byte {
	size := d.uint(1)
	switch size {
	case length2:
		size = d.uint(2)
	case length3:
		size = d.uint(3)
	case length8:
		size = d.uint(8)
	}
	return d.bytes(size)
}

// terminated reads up to a zero byte or the end of the packet.
func (d *decoder) terminated() string {
	field, rest, _ := bytes.Cut(d.rest, []byte{0})
	d.rest = rest
	return string(field)
}
