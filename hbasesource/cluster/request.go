package cluster

import (
	"math"
	"slices"

	"github.com/tsuna/gohbase/filter"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

// maxCellFilters bounds the comparisons that the server makes to pick out each cell.
// Past it, whole families are fetched.
const maxCellFilters = 64

// wideCells in a row are many more than a query usually wants.
const wideCells = 12

// selection is what scans and gets have in common.
type selection struct {
	columns  []*pb.Column
	filter   *pb.Filter
	times    *pb.TimeRange
	versions *uint32
}

// selectCells turns a scan into columns and filters. A filter on keys, if any, comes first,
// then the one on values, which must see every cell, and last the one that drops unwanted cells.
func selectCells(scan hbasesource.Scan, keys filter.Filter) (selected selection, err error) {
	var values condition
	if scan.AllVersions { // with a filter on values, HBase would not cut a row into pieces
		selected.versions = proto.Uint32(math.MaxInt32)
	} else {
		values = valueCondition(scan.Filter)
	}
	if scan.Lifted {
		values.filter = nil
	}
	if !scan.AsOf.IsZero() {
		selected.times = &pb.TimeRange{To: proto.Uint64(uint64(max(scan.AsOf.UnixMilli()+1, 0)))}
	}
	columns, cells := cheapestRequest(scan, values.needsCell)
	selected.columns = columns
	if all := combine(filter.MustPassAll, keys, values.filter, cells); all != nil {
		selected.filter, err = all.ConstructPBFilter()
	}
	return selected, err
}

// cheapestRequest chooses how to get the wanted cells at the least cost to the region server.
// needsCell says that a row with no wanted cell is of no interest.
//
// Naming columns makes the server seek, which for rows of usual width is slower than filtering by
// qualifier. It also hides the rows that lack them, where FirstKeyOnlyFilter keeps one cell of each.
// A lean scan does without that second filter, since a list costs the server far more than one filter.
// Names win where they replace a longer list, or where rows are wide. Beside a test of values
// they also let the server leave the families that are not tested unread until a row passes.
func cheapestRequest(scan hbasesource.Scan, needsCell bool) ([]*pb.Column, filter.Filter) {
	var families []*pb.Column
	for _, family := range scan.Families {
		families = append(families, &pb.Column{Family: []byte(family)})
	}
	if wantsEverything(scan) {
		return families, nil
	}
	wanted, wide := wantedFilters(scan), scan.Breadth > wideCells
	switch {
	case needsCell && len(scan.Cells)+len(scan.WholeFamilies) > 1,
		needsCell && wide,
		scan.Lean && (len(wanted) > 2 || wide) && namesEveryFamily(scan):
		return namedColumns(scan), nil
	case len(wanted) > maxCellFilters:
		return families, nil
	case len(wanted) == 0 && (scan.Lean || scan.KeepTags): // KeyOnlyFilter drops tags with the value
		return families, filter.NewFirstKeyOnlyFilter()
	case len(wanted) == 0:
		return families, combine(filter.MustPassAll, filter.NewFirstKeyOnlyFilter(), filter.NewKeyOnlyFilter(false))
	case !needsCell && !scan.Lean:
		wanted = append(wanted, filter.NewFirstKeyOnlyFilter())
	}
	return families, combine(filter.MustPassOne, wanted...)
}

// namesEveryFamily reports whether a scan of only the wanted cells would still pass every row.
func namesEveryFamily(scan hbasesource.Scan) bool {
	return len(scan.Families) > 0 && !slices.ContainsFunc(scan.Families, func(family string) bool {
		return !slices.ContainsFunc(scan.Cells, func(cell hbasesource.Column) bool { return cell.Family == family })
	})
}

func namedColumns(scan hbasesource.Scan) (columns []*pb.Column) {
	for _, family := range scan.WholeFamilies {
		columns = append(columns, &pb.Column{Family: []byte(family)})
	}
	byFamily := map[string]*pb.Column{}
	for _, cell := range scan.Cells {
		if slices.Contains(scan.WholeFamilies, cell.Family) {
			continue
		}
		if byFamily[cell.Family] == nil {
			byFamily[cell.Family] = &pb.Column{Family: []byte(cell.Family)}
			columns = append(columns, byFamily[cell.Family])
		}
		byFamily[cell.Family].Qualifier = append(byFamily[cell.Family].Qualifier, []byte(cell.Qualifier))
	}
	return columns
}

func wantsEverything(scan hbasesource.Scan) bool {
	return scan.AllCells || len(scan.Families) > 0 && !slices.ContainsFunc(scan.Families, func(family string) bool {
		return !slices.Contains(scan.WholeFamilies, family)
	})
}

// wantedFilters returns filters of which each wanted cell passes one. They never look at a value
// or a timestamp, so they cannot skip a cell's newest version and expose an older one.
func wantedFilters(scan hbasesource.Scan) []filter.Filter {
	equals := func(name string) *filter.CompareFilter {
		return filter.NewCompareFilter(filter.Equal, bytewise([]byte(name)))
	}
	var filters []filter.Filter
	for _, family := range scan.WholeFamilies {
		filters = append(filters, filter.NewFamilyFilter(equals(family)))
	}
	seen := map[string]bool{}
	for _, column := range scan.Cells {
		if !seen[column.Qualifier] && !slices.Contains(scan.WholeFamilies, column.Family) {
			seen[column.Qualifier] = true
			filters = append(filters, filter.NewQualifierFilter(equals(column.Qualifier)))
		}
	}
	return filters
}

// combine makes one filter of those that are not nil, or nil of none.
func combine(operator filter.ListOperator, filters ...filter.Filter) filter.Filter {
	filters = slices.DeleteFunc(filters, func(f filter.Filter) bool { return f == nil })
	switch len(filters) {
	case 0:
		return nil
	case 1:
		return filters[0]
	}
	return filter.NewList(operator, filters...)
}

func bytewise(value []byte) filter.Comparator {
	return filter.NewBinaryComparator(filter.NewByteArrayComparable(value))
}

func scanRequest(scan hbasesource.Scan) (*pb.Scan, error) {
	var keys filter.Filter
	if spans := scan.Keys.Spans(); len(spans) > 1 {
		ranges := make([]*filter.RowRange, len(spans))
		for i, one := range spans {
			ranges[i] = filter.NewRowRange(one.Start, one.Stop, true, false)
		}
		keys = filter.NewMultiRowRangeFilter(ranges)
	}
	selected, err := selectCells(scan, keys)
	hull := scan.Keys.Hull()
	request := &pb.Scan{
		StartRow: hull.Start, StopRow: hull.Stop,
		Column: selected.columns, Filter: selected.filter, TimeRange: selected.times, MaxVersions: selected.versions,
		// All families share one read point, so a row stays whole. Backwards, the server cannot seek in those that wait.
		LoadColumnFamiliesOnDemand: proto.Bool(!scan.Reverse),
	}
	if scan.Lean { // or else the server breaks off, even within a row, when it decides that for itself
		addFlag(request, scanReadType, true)
	}
	if scan.SkipBlockCache {
		request.CacheBlocks = proto.Bool(false)
	}
	if scan.Reverse {
		request.Reversed, request.StartRow, request.StopRow = proto.Bool(true), hull.Stop, hull.Start
		addFlag(request, scanIncludeStartRow, len(hull.Stop) == 0)
		addFlag(request, scanIncludeStopRow, len(hull.Start) > 0)
	}
	return request, err
}

func getRequests(scan hbasesource.Scan, keys [][]byte) ([]*pb.Get, error) {
	selected, err := selectCells(scan, nil)
	gets := make([]*pb.Get, len(keys))
	for i, key := range keys {
		gets[i] = &pb.Get{
			Row: key, Column: selected.columns, Filter: selected.filter, TimeRange: selected.times, MaxVersions: selected.versions,
		}
		addFlag(gets[i], getLoadOnDemand, false)
	}
	return gets, err
}
