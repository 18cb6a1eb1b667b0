package usage

import "fmt"

// Plan notes regions that the statement is going to read.
func (a *Account) Plan(regions int) {
	if a != nil {
		a.Regions.Add(int64(regions))
	}
}

// Advance notes rows that have been read, and regions that are done.
func (a *Account) Advance(rows, regions int) {
	if a != nil {
		a.Rows.Add(int64(rows))
		a.RegionsDone.Add(int64(regions))
	}
}

// Progress says how far the statement has come, or is empty if it has read no table.
func (a *Account) Progress() string {
	if a == nil || a.Regions.Load() == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d regions done, %d rows read", a.RegionsDone.Load(), a.Regions.Load(), a.Rows.Load())
}
