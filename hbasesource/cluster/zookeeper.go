package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"path"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

const (
	zooKeeperPatience = 3 * time.Second
	zooKeeperSession  = 10 * time.Second
)

var protobufMagic = []byte("PBUF")

// znodeState is one ZooKeeper server's answer.
type znodeState struct {
	data      []byte // nil if there is no such node
	hasParent bool
}

func (s *Store) lookUpInZooKeeper(znode string) (string, error) {
	quorum, parent := strings.Join(s.config.ZooKeeper, ","), s.config.ZnodeParent
	state, err := s.askQuorum(znode)
	last, known := s.lastInZooKeeper.Load(znode)
	switch {
	case err != nil && known: // at worst that server says that it is the wrong one
		return last.(string), nil
	case err != nil && s.zooKeeperAnswered.Load(): // the address is right, so it may be restarting
		return "", passing{err}
	case err != nil:
		return "", err
	case !state.hasParent:
		return "", fmt.Errorf("%w: ZooKeeper at %s has no HBase under %s; check --zookeeper, "+
			"and set --znode-parent to the cluster's zookeeper.znode.parent", hbasesource.ErrUnreachable, quorum, parent)
	case len(state.data) == 0:
		return "", passing{fmt.Errorf("%w: ZooKeeper at %s names no %s", hbasesource.ErrUnreachable, quorum, znode)}
	}
	address, ok := parseAddress(state.data)
	if !ok {
		return "", fmt.Errorf("%w: %s in ZooKeeper at %s holds no server's name; check --zookeeper",
			hbasesource.ErrUnreachable, path.Join(parent, znode), quorum)
	}
	s.zooKeeperAnswered.Store(true)
	s.lastInZooKeeper.Store(znode, address)
	return address, nil
}

// CheckZooKeeper returns nil if one of ZooKeeper's servers answers.
func (s *Store) CheckZooKeeper() error {
	_, err := s.askQuorum(metaZnode)
	return err
}

func (s *Store) askQuorum(znode string) (znodeState, error) {
	ctx, cancel := context.WithTimeout(s.life, zooKeeperPatience)
	defer cancel()
	state, err := firstAnswer(s.config.ZooKeeper, func(server string) (znodeState, error) { return s.ask(ctx, server, znode) })
	if err != nil {
		err = fmt.Errorf("%w: ZooKeeper at %s: %w; check --zookeeper, and that HBase is running, or use --bootstrap if ZooKeeper is closed to clients",
			hbasesource.ErrUnreachable, strings.Join(s.config.ZooKeeper, ","), err)
	}
	return state, err
}

func (s *Store) ask(ctx context.Context, server, znode string) (znodeState, error) {
	dial := func(network, address string, _ time.Duration) (net.Conn, error) {
		stream, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = stream.Close() })
		}
		return stream, err
	}
	log := s.config.Log
	session, _, err := zk.Connect([]string{server}, zooKeeperSession, zk.WithDialer(dial), zk.WithLogger(&log), zk.WithLogInfo(false))
	if err != nil {
		return znodeState{}, err
	}
	var state znodeState
	done := make(chan error, 1)
	go func() {
		defer session.Close()
		done <- state.read(ctx, session, path.Join("/", s.config.ZnodeParent), znode)
	}()
	select {
	case err := <-done:
		if ctx.Err() == nil {
			return state, err
		}
	case <-ctx.Done():
	}
	return znodeState{}, fmt.Errorf("no answer within %v", zooKeeperPatience)
}

// read reads through lost connections until ctx ends. The session paces its own reconnections.
func (z *znodeState) read(ctx context.Context, session *zk.Conn, parent, znode string) (err error) {
	for {
		z.data, _, err = session.Get(path.Join(parent, znode))
		z.hasParent = true
		if errors.Is(err, zk.ErrNoNode) {
			// Every HBase keeps its region servers in this node.
			z.hasParent, _, err = session.Exists(path.Join(parent, "rs"))
		}
		_, network := errors.AsType[net.Error](err)
		if ctx.Err() != nil || !network && !errors.Is(err, zk.ErrNoServer) && !errors.Is(err, zk.ErrConnectionClosed) {
			return err
		}
	}
}

// parseAddress reads 0xFF, a counted writer's id, PBUF, and a message that starts with a server's name.
func parseAddress(data []byte) (string, bool) {
	const prefix = 5
	if len(data) > prefix && data[0] == 0xFF {
		data = data[min(len(data), prefix+int(binary.BigEndian.Uint32(data[1:]))):]
	}
	var node pb.Master
	data, ok := bytes.CutPrefix(data, protobufMagic)
	if !ok || proto.Unmarshal(data, &node) != nil {
		return "", false
	}
	return addressOf(node.Master), true
}
