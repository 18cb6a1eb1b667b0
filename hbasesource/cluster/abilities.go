package cluster

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/hsqld/hsqld/hbasesource"
)

// ErrTooOld marks a server that cannot take conditional writes.
var ErrTooOld = errors.New("is older than HBase 2.4, and would apply a conditional write without its condition")

// requireConditions refuses writes with conditions to a server that would not test them.
func (s *Store) requireConditions(ctx context.Context, server string, writes []hbasesource.Write) error {
	first := slices.IndexFunc(writes, hbasesource.Write.Conditional)
	if _, able := s.conditional.Load(server); able || first < 0 {
		return nil
	}
	err := s.CheckServer(ctx, hbasesource.Region{Name: writes[first].Region, Server: server})
	if err == nil {
		s.conditional.Store(server, true)
	}
	return beforeWriting(err)
}

// CheckServer sends a region's server a condition with nothing to write, which needs no right.
// Only a server that knows such conditions says that it has processed it.
func (s *Store) CheckServer(ctx context.Context, region hbasesource.Region) error {
	action := &pb.RegionAction{Region: regionNamed(region.Name)}
	if err := addCondition(action, hbasesource.Mutation{Key: []byte{0}, If: &hbasesource.Condition{}}); err != nil {
		return err
	}
	var result pb.MultiResponse
	response, err := s.exchange(ctx, regionServer(region.Server), "Multi", &pb.MultiRequest{RegionAction: []*pb.RegionAction{action}}, nil, &result)
	if err != nil {
		return err
	}
	response.Release()
	if len(result.RegionActionResult) != 1 {
		return malformed(region.Server, "Multi")
	}
	answer := result.RegionActionResult[0]
	if answer.Exception != nil {
		return classifyAction(region.Server, answer.Exception)
	}
	err = fmt.Errorf("the region server %s %w; upgrade HBase, or only read from it", region.Server, ErrTooOld)
	eachNumber(answer.ProtoReflect().GetUnknown(), func(field protowire.Number, _ uint64) {
		if field == regionResultProcessed {
			err = nil
		}
	})
	return err
}

// Protection says in words how the open connection to a region server is protected.
func (s *Store) Protection(server string) string { return s.pool.Protection(regionServer(server)) }
