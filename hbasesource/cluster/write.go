package cluster

import (
	"bytes"
	"context"
	"math"
	"slices"
	"sync"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

// serverTime is the timestamp that asks the server to use its clock.
const serverTime = math.MaxInt64

const largestKeptBlock = 4 << 20

var cellBlocks = sync.Pool{New: func() any { return new([]byte) }}

var durability = pb.MutationProto_SYNC_WAL.Enum()

// The fields of a Condition.
const (
	conditionRow    = 1
	conditionFilter = 7
)

// group is one RegionAction: the plain writes of a region, its writes that have both a delete and a
// put and so must be atomic, or one write that has a condition.
type group struct {
	region  string
	atomic  bool
	members []int // indexes of writes
}

// Mutate implements hbasesource.Store.
func (s *Store) Mutate(ctx context.Context, server string, writes []hbasesource.Write) ([]hbasesource.Outcome, error) {
	if err := s.requireConditions(ctx, server, writes); err != nil {
		return nil, err
	}
	outcomes, err := s.mutate(ctx, server, writes)
	if err == nil {
		s.retryOnVersions(ctx, server, writes, outcomes)
		s.retryOnReferences(ctx, server, writes, outcomes)
	}
	return outcomes, err
}

func (s *Store) mutate(ctx context.Context, server string, writes []hbasesource.Write) ([]hbasesource.Outcome, error) {
	groups, floor := groupWrites(writes), s.markerFloor(server, writes)
	var request pb.MultiRequest
	buffer := cellBlocks.Get().(*[]byte)
	defer cellBlocks.Put(buffer)
	cells := (*buffer)[:0]
	for _, g := range groups {
		action := &pb.RegionAction{Region: regionNamed(g.region), Atomic: &g.atomic}
		for _, i := range g.members {
			cells = appendActions(action, uint32(i), writes[i].Mutation, floor, cells)
		}
		if first := writes[g.members[0]]; first.Conditional() {
			if err := addCondition(action, first.Mutation); err != nil {
				return nil, err
			}
		}
		request.RegionAction = append(request.RegionAction, action)
	}
	if cap(cells) <= largestKeptBlock {
		*buffer = cells
	}
	var result pb.MultiResponse
	response, err := s.exchange(ctx, regionServer(server), "Multi", &request, cells, &result)
	if err != nil {
		return nil, err
	}
	response.Release()
	outcomes, unanswered := make([]hbasesource.Outcome, len(writes)), malformed(server, "Multi")
	if len(result.RegionActionResult) != len(groups) {
		return nil, unanswered
	}
	for i := range outcomes {
		outcomes[i].Err = unanswered
	}
	for i, g := range groups {
		g.readOutcomes(server, result.RegionActionResult[i], writes, outcomes)
	}
	return outcomes, nil
}

func groupWrites(writes []hbasesource.Write) []*group {
	type kind struct {
		region string
		atomic bool
	}
	var groups []*group
	shared := map[kind]*group{}
	for i, write := range writes {
		if write.Conditional() {
			groups = append(groups, &group{write.Region, true, []int{i}})
			continue
		}
		k := kind{write.Region, write.Deletes() && len(write.Puts) > 0}
		g := shared[k]
		if g == nil {
			g = &group{region: k.region, atomic: k.atomic}
			shared[k], groups = g, append(groups, g)
		}
		g.members = append(g.members, i)
	}
	// An atomic group locks its rows in turn, so two in different orders would deadlock.
	for _, g := range shared {
		slices.SortFunc(g.members, func(a, b int) int { return bytes.Compare(writes[a].Key, writes[b].Key) })
	}
	return groups
}

// appendActions adds a mutation's delete and put to batch, and their cells to the cell block.
func appendActions(batch *pb.RegionAction, index uint32, m hbasesource.Mutation, markerFloor int64, cells []byte) []byte {
	add := func(kind pb.MutationProto_MutationType, count int) *pb.MutationProto {
		mutation := &pb.MutationProto{Row: m.Key, MutateType: &kind, Durability: durability, AssociatedCellCount: proto.Int32(int32(count))}
		batch.Action = append(batch.Action, &pb.Action{Index: &index, Mutation: mutation})
		return mutation
	}
	markerTime, given := m.MarkerTime()
	if markerTime = max(markerTime, markerFloor); !given {
		markerTime = serverTime
	}
	if m.DeleteRow {
		add(pb.MutationProto_DELETE, 0).Timestamp = new(uint64(markerTime))
	} else if m.Deletes() {
		add(pb.MutationProto_DELETE, len(m.DeleteFamilies)+len(m.DeleteCells))
		for _, family := range m.DeleteFamilies {
			cells = hbasesource.AppendCell(cells, m.Key, hbasesource.Column{Family: family}, markerTime, hbasesource.TypeDeleteFamily, nil)
		}
		for _, column := range m.DeleteCells {
			cells = hbasesource.AppendCell(cells, m.Key, column, markerTime, hbasesource.TypeDeleteColumn, nil)
		}
	}
	if len(m.Puts) > 0 {
		add(pb.MutationProto_PUT, len(m.Puts))
		for _, put := range m.Puts {
			cells = hbasesource.AppendCell(cells, m.Key, put.Column, serverTime, hbasesource.TypePut, put.Value)
		}
	}
	return cells
}

// readOutcomes sets the outcomes of the members that result speaks of.
func (g *group) readOutcomes(server string, result *pb.RegionActionResult, writes []hbasesource.Write, outcomes []hbasesource.Outcome) {
	if result.Exception != nil {
		err := classifyAction(server, result.Exception)
		for _, i := range g.members {
			outcomes[i].Err = err
		}
		return
	}
	first := g.members[0]
	switch {
	case writes[first].Conditional():
		eachNumber(result.ProtoReflect().GetUnknown(), func(field protowire.Number, value uint64) {
			if field == regionResultProcessed {
				outcomes[first] = hbasesource.Outcome{Applied: value != 0}
			}
		})
	case g.atomic:
		for _, i := range g.members {
			outcomes[i] = hbasesource.Outcome{Applied: true}
		}
	}
	for _, one := range result.ResultOrException {
		i := int(one.GetIndex())
		if len(g.members) == 1 {
			i = first
		}
		switch {
		case i >= len(outcomes):
		case one.Exception != nil:
			outcomes[i] = hbasesource.Outcome{Err: classifyAction(server, one.Exception)}
		case !g.atomic:
			outcomes[i] = hbasesource.Outcome{Applied: true}
		}
	}
}
