package usage

import (
	"runtime"
	"slices"
	"sync"
	"weak"
)

// LargeValue is the size from which Track counts anything.
const LargeValue = step

// largeValues are the values that Track has charged. Nobody says when one is dropped, so the
// garbage collector is asked.
type largeValues struct {
	sync.Mutex
	list      []largeValue
	bytes     int64
	nextSweep int64
	collected bool // a collection was forced in vain, and nothing has been tracked since
}

type largeValue struct {
	dead  func() bool
	bytes int64
}

// Track charges the account some bytes for as long as anything refers to value.
func Track[T any](a *Account, value *T, bytes int) error {
	if bytes < LargeValue || a == nil || a.pool == nil {
		return nil
	}
	pointer := weak.Make(value)
	defer runtime.KeepAlive(value)
	return a.track(largeValue{func() bool { return pointer.Value() == nil }, int64(bytes)})
}

func (a *Account) track(value largeValue) error {
	if err := a.charge(value.bytes, false); err != nil {
		return err
	}
	v := &a.values
	v.Lock()
	defer v.Unlock()
	v.list, v.bytes, v.collected = append(v.list, value), v.bytes+value.bytes, false
	if v.bytes > v.nextSweep {
		a.sweep()
	}
	return nil
}

// charge is change, but before it refuses it makes sure that no dropped value is still counted.
func (a *Account) charge(delta int64, buffer bool) error {
	err := a.change(delta, buffer)
	if err == nil {
		return nil
	}
	v := &a.values
	v.Lock()
	defer v.Unlock()
	if v.bytes == 0 || v.collected {
		return err
	}
	runtime.GC()
	a.sweep()
	err = a.change(delta, buffer)
	v.collected = err != nil
	return err
}

// sweep gives back what has been collected. The values must be locked.
func (a *Account) sweep() {
	v := &a.values
	before := v.bytes
	v.list = slices.DeleteFunc(v.list, func(value largeValue) bool {
		dead := value.dead()
		if dead {
			v.bytes -= value.bytes
		}
		return dead
	})
	_ = a.change(v.bytes-before, false) // only growth fails
	v.nextSweep = v.bytes + v.bytes/4
}
