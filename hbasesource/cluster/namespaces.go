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

// noteChange keeps the last list true to this store's own changes, in case the master is slow to list them.
func (s *Store) noteChange(change hbasesource.Change) {
	if change.Kind != hbasesource.CreateNamespace && change.Kind != hbasesource.DeleteNamespace {
		return
	}
	for stored := false; !stored; {
		var names []string
		last := s.namespaces.Load()
		if last != nil {
			names = slices.DeleteFunc(slices.Clone(*last), func(name string) bool { return name == change.Table.Namespace })
		}
		if change.Kind == hbasesource.CreateNamespace {
			names = append(names, change.Table.Namespace)
		}
		stored = s.namespaces.CompareAndSwap(last, &names)
	}
}
