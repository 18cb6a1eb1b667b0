package vector

import (
	"bytes"
	"encoding/binary"

	"github.com/zeebo/xxh3"

	"github.com/hsqld/hsqld/catalog/codec"
)

// KeySet numbers distinct byte strings from 0, in the order in which it meets them.
// It holds no pointer for a key, so the garbage collector does not walk it. The zero KeySet is empty.
type KeySet struct {
	slots []uint64 // open addressing; the high half of the key's hash, then its number plus one
	keys  []byte
	ends  []int
}

// Len returns the number of keys.
func (s *KeySet) Len() int { return len(s.ends) }

// Size returns the bytes that the set occupies.
func (s *KeySet) Size() int { return 8*len(s.slots) + cap(s.keys) + 8*cap(s.ends) }

// Key returns the key with the given number.
func (s *KeySet) Key(id int32) []byte {
	if id == 0 {
		return s.keys[:s.ends[0]]
	}
	return s.keys[s.ends[id-1]:s.ends[id]]
}

// Add returns the number of key, and whether it is new. The set keeps a copy.
func (s *KeySet) Add(key []byte) (id int32, added bool) {
	if 3*len(s.ends) >= 2*len(s.slots) {
		s.grow()
	}
	hash, mask := xxh3.Hash(key)>>32, uint64(len(s.slots)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		slot := s.slots[at]
		if slot == 0 {
			s.keys = append(s.keys, key...)
			s.ends = append(s.ends, len(s.keys))
			s.slots[at] = hash<<32 | uint64(len(s.ends))
			return int32(len(s.ends) - 1), true
		}
		if id := int32(slot) - 1; slot>>32 == hash && bytes.Equal(s.Key(id), key) {
			return id, false
		}
	}
}

func (s *KeySet) grow() {
	slots := make([]uint64, max(16, 2*len(s.slots)))
	mask := uint64(len(slots) - 1)
	for _, slot := range s.slots {
		if slot == 0 {
			continue
		}
		at := slot >> 32 & mask
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = slot
	}
	s.slots = slots
}

// Tuples spells several columns of a row as one key: equal tuples, and only those, get equal keys.
type Tuples struct {
	inputs  []Input
	columns []*Column
}

// NewTuples returns a Tuples for one goroutine's use.
func NewTuples(inputs []Input) *Tuples { return &Tuples{inputs, make([]*Column, len(inputs))} }

// Load prepares to spell the given rows of a batch.
func (t *Tuples) Load(b Batch, rows []int32) (err error) {
	for i, input := range t.inputs {
		if t.columns[i], err = b.Column(input.Column, rows); err != nil {
			return err
		}
	}
	return nil
}

// Append appends a row's key to key.
func (t *Tuples) Append(key []byte, row int32) []byte {
	for _, column := range t.columns {
		switch {
		case column.Nulls[row]:
			key = append(key, 0)
		case column.Words != nil:
			key = binary.LittleEndian.AppendUint64(append(key, 1), column.Words[row])
		default:
			value := column.Bytes[row]
			key = append(binary.AppendUvarint(key, uint64(len(value))+1), value...)
		}
	}
	return key
}

// HasNull reports whether one of a row's values is NULL.
func (t *Tuples) HasNull(row int32) bool {
	for _, column := range t.columns {
		if column.Nulls[row] {
			return true
		}
	}
	return false
}

// Value reads the value of one input back from a key.
func (t *Tuples) Value(key []byte, position int) (v codec.Value) {
	for _, input := range t.inputs[:position+1] {
		head, size := binary.Uvarint(key)
		switch key = key[size:]; {
		case head == 0:
			v = codec.Value{Null: true}
		case input.IsWord:
			v, key = codec.Value{Word: binary.LittleEndian.Uint64(key)}, key[8:]
		default:
			v, key = codec.Value{Bytes: key[:head-1]}, key[head-1:]
		}
	}
	return v
}
