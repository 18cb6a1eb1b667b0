package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/rpc"
)

const (
	forever       = math.MaxInt32 // as a TTL in seconds
	noCompression = "NONE"
)

func (s *Store) callMaster(ctx context.Context, method string, request, result proto.Message) error {
	return s.at(ctx, masterZnode, func(address string) error {
		response, err := s.exchange(ctx, rpc.Endpoint{Address: address, Service: rpc.MasterService}, method, request, nil, result)
		if err == nil {
			response.Release()
		}
		return err
	})
}

// Describe implements hbasesource.Store.
func (s *Store) Describe(ctx context.Context, table hbasesource.TableName) (hbasesource.Descriptor, error) {
	var result pb.GetTableDescriptorsResponse
	request := &pb.GetTableDescriptorsRequest{TableNames: []*pb.TableName{tableName(table)}}
	if err := s.callMaster(ctx, "GetTableDescriptors", request, &result); err != nil {
		return hbasesource.Descriptor{}, err
	}
	if len(result.TableSchema) == 0 {
		return hbasesource.Descriptor{}, hbasesource.ErrNoTable
	}
	descriptor := hbasesource.Descriptor{Attributes: fromPairs(result.TableSchema[0].Attributes)}
	for _, schema := range result.TableSchema[0].ColumnFamilies {
		descriptor.Families = append(descriptor.Families, fromFamilySchema(schema))
	}
	return descriptor, nil
}

// Submit implements hbasesource.Store.
func (s *Store) Submit(ctx context.Context, change hbasesource.Change) (uint64, error) {
	method, request := changeRequest(change)
	var result pb.CreateTableResponse // every such response has the procedure in its first field
	err := s.callMaster(ctx, method, request, &result)
	if err == nil {
		s.noteChange(change)
	}
	return result.GetProcId(), err
}

func changeRequest(change hbasesource.Change) (method string, request proto.Message) {
	table := tableName(change.Table)
	switch change.Kind {
	case hbasesource.CreateNamespace:
		return "CreateNamespace", &pb.CreateNamespaceRequest{NamespaceDescriptor: &pb.NamespaceDescriptor{Name: table.Namespace}}
	case hbasesource.DeleteNamespace:
		return "DeleteNamespace", &pb.DeleteNamespaceRequest{NamespaceName: &change.Table.Namespace}
	case hbasesource.CreateTable:
		schema := &pb.TableSchema{TableName: table, Attributes: toPairs(change.Descriptor.Attributes)}
		for _, family := range change.Descriptor.Families {
			schema.ColumnFamilies = append(schema.ColumnFamilies, toFamilySchema(family))
		}
		return "CreateTable", &pb.CreateTableRequest{TableSchema: schema, SplitKeys: change.Splits}
	case hbasesource.DisableTable:
		return "DisableTable", &pb.DisableTableRequest{TableName: table}
	case hbasesource.DeleteTable:
		return "DeleteTable", &pb.DeleteTableRequest{TableName: table}
	case hbasesource.TruncateTable:
		return "truncateTable", &pb.TruncateTableRequest{TableName: table, PreserveSplits: proto.Bool(true)}
	}
	panic(fmt.Sprintf("unknown kind of change: %d", change.Kind))
}

// Finished implements hbasesource.Store.
func (s *Store) Finished(ctx context.Context, procedure uint64) (bool, error) {
	var result pb.GetProcedureResultResponse
	if err := s.callMaster(ctx, "getProcedureResult", &pb.GetProcedureResultRequest{ProcId: &procedure}, &result); err != nil {
		return false, err
	}
	if failure := result.GetException().GetGenericException(); failure != nil {
		remote := rpc.NewRemoteError(failure.GetClassName(), failure.GetMessage(), true)
		err := classifyRemote("the master", remote)
		if errors.Is(err, hbasesource.ErrTransient) || errors.Is(err, hbasesource.ErrOutcomeUnknown) {
			err = remote // asking again would not change how the procedure ended
		}
		return true, err
	}
	if result.GetState() == pb.GetProcedureResultResponse_NOT_FOUND {
		return false, fmt.Errorf("%w: the master does not know procedure %d", hbasesource.ErrOutcomeUnknown, procedure)
	}
	return result.GetState() == pb.GetProcedureResultResponse_FINISHED, nil
}

func tableName(table hbasesource.TableName) *pb.TableName {
	return &pb.TableName{Namespace: []byte(table.Namespace), Qualifier: []byte(table.Name)}
}

func toFamilySchema(family hbasesource.Family) *pb.ColumnFamilySchema {
	return &pb.ColumnFamilySchema{Name: []byte(family.Name), Attributes: toPairs(map[string]string{
		"VERSIONS":    strconv.Itoa(max(family.Versions, 1)),
		"TTL":         strconv.Itoa(min(cmp.Or(int(family.TTL/time.Second), forever), forever)),
		"COMPRESSION": strings.ToUpper(cmp.Or(family.Compression, noCompression)),
	})}
}

func fromFamilySchema(schema *pb.ColumnFamilySchema) hbasesource.Family {
	settings := fromPairs(schema.Attributes)
	family := hbasesource.Family{Name: string(schema.Name), Versions: 1}
	if versions, err := strconv.Atoi(settings["VERSIONS"]); err == nil {
		family.Versions = versions
	}
	if seconds, err := strconv.Atoi(settings["TTL"]); err == nil && seconds > 0 && seconds != forever {
		family.TTL = time.Duration(seconds) * time.Second
	}
	if compression := strings.ToUpper(settings["COMPRESSION"]); compression != noCompression {
		family.Compression = compression
	}
	return family
}

func toPairs(settings map[string]string) []*pb.BytesBytesPair {
	var pairs []*pb.BytesBytesPair
	for key, value := range settings {
		pairs = append(pairs, &pb.BytesBytesPair{First: []byte(key), Second: []byte(value)})
	}
	return pairs
}

func fromPairs(pairs []*pb.BytesBytesPair) map[string]string {
	settings := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		settings[string(pair.First)] = string(pair.Second)
	}
	return settings
}
