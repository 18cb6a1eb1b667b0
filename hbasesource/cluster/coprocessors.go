package cluster

import (
	"context"
	"slices"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

// The parts of the cluster's status that can be asked for.
const (
	askLiveServers        = 2
	askDeadServers        = 3
	askMasterCoprocessors = 6
	askServerNames        = 10
)

// status asks the master for parts of the cluster's status. It needs no right.
func (s *Store) status(ctx context.Context, parts ...byte) (*pb.ClusterStatus, error) {
	var request pb.GetClusterStatusRequest
	request.ProtoReflect().SetUnknown(nested(1, parts))
	var response pb.GetClusterStatusResponse
	err := s.callMaster(ctx, "GetClusterStatus", &request, &response)
	return response.ClusterStatus, err
}

// masterAndRegions lists coprocessors that are loaded on the master and on the regions alike.
// The master knows of its own at once, and of a server's only when that has reported.
var masterAndRegions = []string{"AccessController", "VisibilityController"}

// Coprocessors implements hbasesource.Witness. A server reports those of all its regions together,
// so one counts as the cluster's unless a table that this client can see declares it.
func (s *Store) Coprocessors(ctx context.Context) ([]string, error) {
	status, err := s.status(ctx, askLiveServers, askMasterCoprocessors)
	if err != nil {
		return nil, err
	}
	var tables pb.GetTableDescriptorsResponse
	if err := s.callMaster(ctx, "GetTableDescriptors", &pb.GetTableDescriptorsRequest{IncludeSysTables: proto.Bool(true)}, &tables); err != nil {
		return nil, err
	}
	declared := map[string]bool{}
	for _, schema := range tables.TableSchema {
		for _, class := range (hbasesource.Descriptor{Attributes: fromPairs(schema.Attributes)}).Coprocessors() {
			declared[hbasesource.ShortClassName(class)] = true
		}
	}
	var names []string
	for _, server := range status.GetLiveServers() {
		for _, coprocessor := range server.ServerLoad.GetCoprocessors() {
			if !declared[coprocessor.GetName()] {
				names = append(names, coprocessor.GetName())
			}
		}
	}
	for _, coprocessor := range status.GetMasterCoprocessors() {
		if slices.Contains(masterAndRegions, coprocessor.GetName()) {
			names = append(names, coprocessor.GetName())
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// CheckFullRead implements hbasesource.Witness. With READ on the table as a whole, the
// AccessController adds no filter to a scan and looks at no cell's own rights.
func (s *Store) CheckFullRead(ctx context.Context, table hbasesource.TableName, region hbasesource.Region) error {
	const onTable, read = 3, 0
	number := func(field protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
	}
	permission := nested(1, number(1, onTable), nested(4, nested(1, pb.MustMarshal(tableName(table))), number(4, read)))
	response, err := s.call(ctx, regionServer(region.Server), "ExecService", &pb.CoprocessorServiceRequest{
		Region: regionNamed(region.Name),
		Call: &pb.CoprocessorServiceCall{
			Row: append([]byte{}, region.Keys.Start...), Request: permission,
			ServiceName: proto.String("AccessControlService"), MethodName: proto.String("CheckPermissions"),
		},
	}, nil)
	if err == nil {
		response.Release()
	}
	return err
}
