package vector

import (
	"bytes"

	"github.com/zeebo/xxh3"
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
func (s *KeySet) Size() int { return SizeOf(s.slots) + SizeOf(s.keys) + SizeOf(s.ends) }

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
			id = s.append(key)
			s.slots[at] = hash<<32 | uint64(id+1)
			return id, true
		}
		if id := int32(slot) - 1; slot>>32 == hash && bytes.Equal(s.Key(id), key) {
			return id, false
		}
	}
}

// append numbers a key without hashing it.
func (s *KeySet) append(key []byte) int32 {
	s.keys = append(s.keys, key...)
	s.ends = append(s.ends, len(s.keys))
	return int32(len(s.ends) - 1)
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
