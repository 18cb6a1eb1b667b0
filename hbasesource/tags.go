package hbasesource

import (
	"encoding/binary"
	"math"
	"time"
)

// A cell's tags follow its value, as tagsLen:2 and then, for each, tagLen:2 type:1 bytes.
const (
	tagLengthSize = 2
	ttlTag        = 8
	ttlTagSize    = 1 + 8 // its type and its milliseconds
)

// TTL returns how long after its timestamp the cell expires, if it has a TTL of its own.
// A scan delivers it only with KeepTags.
func (c Cell) TTL() (time.Duration, bool) {
	end := keyOffset + int(binary.BigEndian.Uint32(c)) + int(binary.BigEndian.Uint32(c[4:]))
	if len(c) <= end+tagLengthSize {
		return 0, false
	}
	return ttlIn(c[end+tagLengthSize:])
}

// ttlIn reads the first TTL, as HBase does.
func ttlIn(tags []byte) (time.Duration, bool) {
	for len(tags) > tagLengthSize {
		end := min(len(tags), tagLengthSize+int(binary.BigEndian.Uint16(tags)))
		if tag := tags[tagLengthSize:end]; len(tag) == ttlTagSize && tag[0] == ttlTag {
			const longest = math.MaxInt64 / int64(time.Millisecond)
			return time.Duration(max(0, min(int64(binary.BigEndian.Uint64(tag[1:])), longest))) * time.Millisecond, true
		}
		tags = tags[end:]
	}
	return 0, false
}

// AppendTTL gives a TTL to the last cell of a cell block, which starts at start and has no tags.
func AppendTTL(block []byte, start int, ttl time.Duration) []byte {
	block = binary.BigEndian.AppendUint16(block, tagLengthSize+ttlTagSize)
	block = append(binary.BigEndian.AppendUint16(block, ttlTagSize), ttlTag)
	block = binary.BigEndian.AppendUint64(block, uint64(ttl.Milliseconds()))
	binary.BigEndian.PutUint32(block[start:], uint32(len(block)-start-lengthSize))
	return block
}
