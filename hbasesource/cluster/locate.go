package cluster

import (
	"context"
	"errors"

	"github.com/hsqld/hsqld/hbasesource"
)

// The two servers that a client cannot find in hbase:meta go by the names of their znodes. These
// are readable by all even where ZooKeeper has access lists. Replicas of hbase:meta have others.
const (
	metaZnode   = "meta-region-server"
	masterZnode = "master"
)

// at calls use with the address in a znode, and forgets that address if it may be out of date.
func (s *Store) at(ctx context.Context, znode string, use func(address string) error) error {
	address, err := s.locate(ctx, znode)
	if err != nil {
		return err
	}
	err = use(address)
	if errors.Is(err, hbasesource.ErrTransient) || errors.Is(err, hbasesource.ErrOutcomeUnknown) ||
		errors.Is(err, hbasesource.ErrUnreachable) {
		s.located.CompareAndDelete(znode, address)
	}
	return err
}

// Master returns the address of the active master, as last seen.
func (s *Store) Master(ctx context.Context) (string, error) { return s.locate(ctx, masterZnode) }

// MetaServer returns the address of the server of hbase:meta, as last seen.
func (s *Store) MetaServer(ctx context.Context) (string, error) { return s.locate(ctx, metaZnode) }

func (s *Store) locate(ctx context.Context, znode string) (string, error) {
	if address, ok := s.located.Load(znode); ok {
		return address.(string), nil
	}
	lookUp := s.lookUpInZooKeeper
	if len(s.config.Bootstrap) > 0 {
		lookUp = s.lookUpInRegistry
	}
	flight := s.lookups.DoChan(znode, func() (any, error) {
		address, err := lookUp(znode)
		if err == nil {
			s.located.Store(znode, address)
		}
		return address, err
	})
	select {
	case result := <-flight:
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// firstAnswer asks all servers at once, so that a dead one costs no time. If all fail, it prefers
// an error that trying again would not cure, since that says more.
func firstAnswer[T any](servers []string, ask func(server string) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	answers := make(chan answer, len(servers))
	for _, server := range servers {
		go func() {
			value, err := ask(server)
			answers <- answer{value, err}
		}()
	}
	best := answer{err: errors.New("no address is set")}
	for i := range servers {
		got := <-answers
		if got.err == nil {
			return got.value, nil
		}
		if i == 0 || !errors.Is(got.err, hbasesource.ErrTransient) {
			best = got
		}
	}
	return best.value, best.err
}
