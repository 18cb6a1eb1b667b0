package usage

import (
	"errors"
	"runtime"
	"testing"
)

const mib = 1 << 20

func TestBounds(t *testing.T) {
	pool := NewPool(10*mib, 6*mib)
	first, second, small := pool.Open(), pool.Open(), pool.Open()
	sort, join, page, point := first.Hold(), second.Hold(), second.Buffer(), small.Hold()
	for i, step := range []struct {
		hold  *Hold
		bytes int
		limit int64 // that refuses it
	}{
		{&sort, 7 * mib, 6 * mib},
		{&page, 7 * mib, 0},
		{&sort, 4 * mib, 10 * mib},
		{&sort, 3 * mib, 0},
		{&join, mib, 10 * mib},
		{&point, allowance, 0},
		{&page, 0, 0},
		{&join, 6 * mib, 0},
	} {
		var limit int64
		if exceeded, ok := errors.AsType[*Exceeded](step.hold.Set(step.bytes)); ok {
			limit = exceeded.Limit
		}
		if limit != step.limit {
			t.Errorf("step %d met the limit %d, want %d", i, limit, step.limit)
		}
	}
	first.Close()
	second.Close()
	small.Close()
	if sort.Release(); pool.Used() != 0 {
		t.Errorf("%d bytes are left", pool.Used())
	}
}

func TestTrackCountsOnlyWhatIsInUse(t *testing.T) {
	account := NewPool(10*mib, 4*mib).Open()
	for range 20 {
		if err := Track(account, new([mib]byte), mib); err != nil {
			t.Fatal(err)
		}
	}
	kept := make([]*[mib]byte, 5)
	for i := range kept {
		kept[i] = new([mib]byte)
		if err := Track(account, kept[i], mib); (err != nil) != (i == 4) {
			t.Errorf("value %d gave %v", i, err)
		}
	}
	runtime.KeepAlive(kept)
}
