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
	v.list, v.bytes = append(v.list, value), v.bytes+value.bytes
	due := v.bytes > v.nextSweep
	v.Unlock()
	if due {
		a.sweep()
	}
	return nil
}

// charge is change, but before it refuses it makes sure that no dropped value is still counted.
func (a *Account) charge(delta int64, buffer bool) error {
	err := a.change(delta, buffer)
	if err == nil || a.sweep() == 0 {
		return err
	}
	runtime.GC()
	a.sweep()
	return a.change(delta, buffer)
}

// sweep gives back what has been collected, and returns the bytes that were tracked before.
func (a *Account) sweep() (before int64) {
	v := &a.values
	v.Lock()
	defer v.Unlock()
	before = v.bytes
	v.list = slices.DeleteFunc(v.list, func(value largeValue) bool {
		dead := value.dead()
		if dead {
			v.bytes -= value.bytes
		}
		return dead
	})
	_ = a.change(v.bytes-before, false) // only growth fails
	v.nextSweep = v.bytes + v.bytes/4
	return before
}
