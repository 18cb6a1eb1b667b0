package cluster

import (
	"context"
	"errors"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/hsqld/hsqld/hbasesource"
)

const namespacePatience = 3 * time.Second

// Namespaces implements hbasesource.Store. It needs no right. Without the master, it returns those
// that the master last listed and those that have a table.
func (s *Store) Namespaces(ctx context.Context) ([]string, error) {
	if _, err := s.Master(ctx); err != nil && !errors.Is(err, hbasesource.ErrTransient) {
		return nil, err // hbase:meta cannot be found either
	}
	brief, cancel := context.WithTimeout(ctx, namespacePatience)
	defer cancel()
	names, err := s.MasterNamespaces(brief)
	if err == nil {
		return names, nil
	}
	tables, err := s.Tables(ctx)
	if err != nil {
		return nil, err
	}
	names = []string{hbasesource.DefaultNamespace, "hbase"}
	if last := s.namespaces.Load(); last != nil {
		names = append(names, *last...)
	}
	for _, table := range tables {
		names = append(names, table.Namespace)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// MasterNamespaces asks the master for names alone: it lists descriptors only to their administrators.
func (s *Store) MasterNamespaces(ctx context.Context) (names []string, err error) {
	var result emptypb.Empty
	if err := s.callMaster(ctx, "ListNamespaces", &emptypb.Empty{}, &result); err != nil {
		return nil, err
	}
	for _, name := range bytesFields(result.ProtoReflect().GetUnknown(), 1) {
		names = append(names, string(name))
	}
	s.namespaces.Store(new(slices.Clone(names)))
	return names, nil
}
