package cluster

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource/rpc"
)

const (
	deathPoll         = 250 * time.Millisecond
	deathPollPatience = 2 * time.Second // and the pause after a poll that failed

	statusServerNames = 11 // a field of a ClusterStatus
)

var errGivenUp = errors.New("the master has given the server up for dead")

// obituaries lists the region servers that the master has given up.
//
// A frozen or unplugged server closes no connection, so its calls would wait out their whole deadline
// while its regions are served elsewhere. And one that wakes answers for a moment from stale regions.
type obituaries struct {
	start sync.Once
	dead  atomic.Pointer[map[string]bool] // by address
}

// checkAlive refuses a call to a region server that has been given up. Its first use starts the watch.
func (s *Store) checkAlive(to rpc.Endpoint) error {
	if to.Service != rpc.ClientService {
		return nil
	}
	s.obituaries.start.Do(func() { go s.watchDeaths() })
	if dead := s.obituaries.dead.Load(); dead != nil && (*dead)[to.Address] {
		return errGivenUp
	}
	return nil
}

// watchDeaths asks the master, since only it gives regions away. Without its word, no server is dead.
func (s *Store) watchDeaths() {
	for pause := deathPoll; ; {
		select {
		case <-s.life.Done():
			return
		case <-time.After(pause):
		}
		dead, err := s.deadServers()
		s.obituaries.dead.Store(&dead)
		for address := range dead {
			s.pool.Drop(regionServer(address), errGivenUp)
		}
		if pause = deathPoll; err != nil {
			pause = deathPollPatience
		}
	}
}

func (s *Store) deadServers() (map[string]bool, error) {
	ctx, cancel := context.WithTimeout(s.life, deathPollPatience)
	defer cancel()
	status, err := s.status(ctx, askDeadServers, askServerNames)
	if err != nil {
		return nil, err
	}
	dead := map[string]bool{}
	for _, server := range status.DeadServers {
		dead[addressOf(server)] = true
	}
	for _, encoded := range bytesFields(status.ProtoReflect().GetUnknown(), statusServerNames) {
		var live pb.ServerName
		if err := proto.Unmarshal(encoded, &live); err != nil {
			return nil, err
		}
		delete(dead, addressOf(&live)) // a new process has the address
	}
	return dead, nil
}
