package cluster

import (
	"context"
	"math"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

// serverTime is the timestamp that asks the server to use its clock.
const serverTime = math.MaxInt64

// group is one RegionAction: the plain writes of a region, or one write that has a condition or
// both a delete and a put.
type group struct {
	region  string
	atomic  bool
	members []int // indexes of writes
}

// Mutate implements hbasesource.Store.
func (s *Store) Mutate(ctx context.Context, server string, writes []hbasesource.Write) ([]hbasesource.Outcome, error) {
	groups := groupWrites(writes)
	var request pb.MultiRequest
	var cells []byte
	for _, g := range groups {
		action := &pb.RegionAction{Region: regionNamed(g.region), Atomic: &g.atomic}
		for _, i := range g.members {
			cells = appendActions(action, uint32(i), writes[i].Mutation, cells)
		}
		if first := writes[g.members[0]]; first.If != nil {
			if err := addCondition(action, first.Mutation); err != nil {
				return nil, err
			}
		}
		request.RegionAction = append(request.RegionAction, action)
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
	var groups []*group
	plain := map[string]*group{}
	for i, write := range writes {
		if write.If != nil || write.Deletes() && len(write.Puts) > 0 {
			groups = append(groups, &group{write.Region, true, []int{i}})
			continue
		}
		g := plain[write.Region]
		if g == nil {
			g = &group{region: write.Region}
			plain[write.Region], groups = g, append(groups, g)
		}
		g.members = append(g.members, i)
	}
	return groups
}

// appendActions adds a mutation's delete and put to batch, and their cells to the cell block.
func appendActions(batch *pb.RegionAction, index uint32, m hbasesource.Mutation, cells []byte) []byte {
	add := func(kind pb.MutationProto_MutationType, count int) {
		batch.Action = append(batch.Action, &pb.Action{Index: &index, Mutation: &pb.MutationProto{
			Row: m.Key, MutateType: &kind, Durability: pb.MutationProto_SYNC_WAL.Enum(), AssociatedCellCount: proto.Int32(int32(count)),
		}})
	}
	if m.DeleteRow {
		add(pb.MutationProto_DELETE, 0)
	} else if m.Deletes() {
		add(pb.MutationProto_DELETE, len(m.DeleteFamilies)+len(m.DeleteCells))
		for _, family := range m.DeleteFamilies {
			cells = hbasesource.AppendCell(cells, m.Key, hbasesource.Column{Family: family}, serverTime, hbasesource.TypeDeleteFamily, nil)
		}
		for _, column := range m.DeleteCells {
			cells = hbasesource.AppendCell(cells, m.Key, column, serverTime, hbasesource.TypeDeleteColumn, nil)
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

// addCondition needs HBase 2.4, the first to take a condition for each RegionAction.
func addCondition(batch *pb.RegionAction, m hbasesource.Mutation) error {
	comparator, err := bytewise(m.If.Value).ConstructPBComparator()
	if err != nil {
		return err
	}
	encoded, err := proto.Marshal(&pb.Condition{
		Row: m.Key, Family: []byte(m.If.Column.Family), Qualifier: []byte(m.If.Column.Qualifier),
		CompareType: pb.CompareType_EQUAL.Enum(), Comparator: comparator,
	})
	batch.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(nil, regionActionCondition, protowire.BytesType), encoded))
	return err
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
	case writes[first].If != nil:
		eachNumber(result.ProtoReflect().GetUnknown(), func(field protowire.Number, value uint64) {
			if field == regionResultProcessed {
				outcomes[first] = hbasesource.Outcome{Applied: value != 0}
			}
		})
	case g.atomic:
		outcomes[first] = hbasesource.Outcome{Applied: true}
	}
	for _, one := range result.ResultOrException {
		i := int(one.GetIndex())
		if g.atomic {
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
