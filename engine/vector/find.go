package vector

import (
	"bytes"

	"github.com/zeebo/xxh3"
)

// Find returns the number of key, if it has been added.
func (s *KeySet) Find(key []byte) (id int32, found bool) {
	if len(s.slots) == 0 {
		return 0, false
	}
	hash, mask := xxh3.Hash(key)>>32, uint64(len(s.slots)-1)
	for at := hash & mask; s.slots[at] != 0; at = (at + 1) & mask {
		if id := int32(s.slots[at]) - 1; s.slots[at]>>32 == hash && bytes.Equal(s.Key(id), key) {
			return id, true
		}
	}
	return 0, false
}
