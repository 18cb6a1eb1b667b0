package codec

// Prefix returns the bytes of a key up to the start of the given part, or nil if it has none.
// Every key that starts with them has the same values in the earlier parts.
func (k *Key) Prefix(key []byte, part int) []byte {
	end := min(k.salt, 1)
	for i := 0; i < part && end <= len(key); i++ {
		p := &k.parts[i]
		length, next := p.cut(key[end:])
		if length < 0 || p.measure == nil && next == length { // it is missing, or nothing ends it
			return nil
		}
		end += next
	}
	if end > len(key) {
		return nil
	}
	return key[:end:end]
}
