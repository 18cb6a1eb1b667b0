package usage

// step is the unit in which a Hold deals with its account. Less than one step is not counted,
// so a small query touches nothing that is shared.
const step = 16 << 10

// Hold is the memory of one holder, such as a sort. It is for one goroutine at a time.
// The zero Hold belongs to no account.
type Hold struct {
	account        *Account
	buffer         bool
	bytes, charged int64
}

// Hold returns an empty hold that counts towards both bounds.
func (a *Account) Hold() Hold { return Hold{account: a} }

// Buffer returns an empty hold for data in transit, which counts only towards the process's bound.
func (a *Account) Buffer() Hold { return Hold{account: a, buffer: true} }

// Set states the holder's size. If it fails, the old size stands.
func (h *Hold) Set(bytes int) error {
	if charged := int64(bytes) &^ (step - 1); charged != h.charged {
		if err := h.account.charge(charged-h.charged, h.buffer); err != nil {
			return err
		}
		h.charged = charged
	}
	h.bytes = int64(bytes)
	return nil
}

// Add states that the holder has grown.
func (h *Hold) Add(bytes int) error { return h.Set(int(h.bytes) + bytes) }

// Shrink states that the holder has let go of some bytes.
func (h *Hold) Shrink(bytes int) { _ = h.Set(max(int(h.bytes)-bytes, 0)) } // only growth fails

// Release states that the holder is empty.
func (h *Hold) Release() { h.Shrink(int(h.bytes)) }

// Bytes returns the size last stated.
func (h *Hold) Bytes() int { return int(h.bytes) }
