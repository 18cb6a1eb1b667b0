package cluster

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tsuna/gohbase/filter"
	"github.com/tsuna/gohbase/pb"

	"github.com/hsqld/hsqld/hbasesource"
)

// In a MOB family a large value moves to a file of its own. A filter then sees a reference in its
// place, and only the rows that pass get their values back. A reference is the value's length and
// the file's name, which starts with a hash, a date and a UUID.
const (
	mobLengthSize  = 4
	mobFilePattern = `[0-9a-f]{72}`
	mobReference   = `.{4}` + mobFilePattern

	// A family cannot be altered, reopened, written and flushed within this time.
	noMOBTrust = 500 * time.Millisecond
	// Allowing for references is always right, so that verdict is kept longer and is not waited for.
	mayMOBTrust = time.Minute
	mobPatience = 100 * time.Millisecond
)

// orReference is a filter that also passes each row in which it would test a reference.
type orReference struct{ hbasesource.Filter }

func (o orReference) condition() condition {
	parts := []condition{valueCondition(o.Filter)}
	isReference := matching(mobReference)
	for _, column := range testedColumns(o.Filter, nil) {
		test := filter.NewSingleColumnValueFilter([]byte(column.Family), []byte(column.Qualifier), filter.Equal, isReference, true, true)
		parts = append(parts, condition{test, 1, true})
	}
	if len(parts) > maxValueTests {
		return condition{}
	}
	return anyOf(parts...)
}

func testedColumns(f hbasesource.Filter, columns []hbasesource.Column) []hbasesource.Column {
	var parts []hbasesource.Filter
	switch f := f.(type) {
	case hbasesource.AllOf:
		parts = f
	case hbasesource.AnyOf:
		parts = f
	case hbasesource.CellIn:
		if len(columns) < maxValueTests && !slices.Contains(columns, f.Column) {
			columns = append(columns, f.Column)
		}
	}
	for _, part := range parts {
		columns = testedColumns(part, columns)
	}
	return columns
}

type mobVerdict struct {
	possible bool
	until    time.Time
}

// mayHaveMOB is false only if the master has just said that no family of the table is MOB.
func (s *Store) mayHaveMOB(ctx context.Context, table hbasesource.TableName) bool {
	if known, ok := s.mobs.Load(table); ok && time.Now().Before(known.(mobVerdict).until) {
		return known.(mobVerdict).possible
	}
	asked := time.Now()
	brief, cancel := context.WithTimeout(ctx, mobPatience)
	defer cancel()
	var result pb.GetTableDescriptorsResponse
	err := s.callMaster(brief, "GetTableDescriptors", &pb.GetTableDescriptorsRequest{TableNames: []*pb.TableName{tableName(table)}}, &result)
	verdict := mobVerdict{true, asked.Add(mayMOBTrust)}
	switch {
	case brief.Err() != nil: // the master may only be busy
		verdict.until = asked.Add(time.Second)
	case err == nil && len(result.TableSchema) == 1 && !slices.ContainsFunc(result.TableSchema[0].ColumnFamilies, isMOB):
		verdict = mobVerdict{false, asked.Add(noMOBTrust)}
	}
	s.mobs.Store(table, verdict)
	return verdict.possible
}

func isMOB(family *pb.ColumnFamilySchema) bool {
	setting, set := fromPairs(family.Attributes)["IS_MOB"]
	return set && !strings.EqualFold(setting, "false")
}
