package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-zookeeper/zk"
	"github.com/tsuna/gohbase/pb"
	"google.golang.org/protobuf/proto"

	"github.com/hsqld/hsqld/hbasesource"
)

const (
	metaZnode   = "meta-region-server"
	masterZnode = "master"

	zooKeeperPatience = 3 * time.Second
	zooKeeperSession  = 10 * time.Second
)

var protobufMagic = []byte("PBUF")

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

func (s *Store) locate(ctx context.Context, znode string) (string, error) {
	if address, ok := s.located.Load(znode); ok {
		return address.(string), nil
	}
	select {
	case result := <-s.lookups.DoChan(znode, func() (any, error) { return s.lookUp(znode) }):
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// znodeState is one ZooKeeper server's answer.
type znodeState struct {
	data      []byte // nil if there is no such node
	hasParent bool
	err       error
}

func (s *Store) lookUp(znode string) (string, error) {
	quorum, parent := strings.Join(s.config.ZooKeeper, ","), s.config.ZnodeParent
	state := s.askQuorum(znode)
	switch {
	case state.err != nil:
		return "", fmt.Errorf("%w: ZooKeeper at %s: %w; check --zookeeper, and that HBase is running",
			hbasesource.ErrUnreachable, quorum, state.err)
	case !state.hasParent:
		return "", fmt.Errorf("%w: ZooKeeper at %s has no HBase under %s; check --zookeeper, "+
			"and the cluster's zookeeper.znode.parent", hbasesource.ErrUnreachable, quorum, parent)
	case len(state.data) == 0:
		return "", passing{fmt.Errorf("%w: ZooKeeper at %s names no %s", hbasesource.ErrUnreachable, quorum, znode)}
	}
	address, ok := parseAddress(state.data)
	if !ok {
		return "", fmt.Errorf("%w: %s in ZooKeeper at %s holds no server's name; check --zookeeper",
			hbasesource.ErrUnreachable, path.Join(parent, znode), quorum)
	}
	s.located.Store(znode, address)
	return address, nil
}

// askQuorum asks all servers at once, so that a dead one costs no time, and takes the first answer.
func (s *Store) askQuorum(znode string) znodeState {
	ctx, cancel := context.WithTimeout(s.life, zooKeeperPatience)
	defer cancel()
	answers := make(chan znodeState, len(s.config.ZooKeeper))
	for _, server := range s.config.ZooKeeper {
		go func() { answers <- s.ask(ctx, server, znode) }()
	}
	state := znodeState{err: errors.New("no address is set")}
	for range s.config.ZooKeeper {
		if state = <-answers; state.err == nil {
			break
		}
	}
	return state
}

func (s *Store) ask(ctx context.Context, server, znode string) znodeState {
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
		return znodeState{err: err}
	}
	answer := make(chan znodeState, 1)
	go func() {
		defer session.Close()
		answer <- readZnode(ctx, session, path.Join("/", s.config.ZnodeParent), znode)
	}()
	select {
	case state := <-answer:
		if ctx.Err() == nil {
			return state
		}
	case <-ctx.Done():
	}
	return znodeState{err: fmt.Errorf("no answer within %v", zooKeeperPatience)}
}

// readZnode reads through lost connections until ctx ends. The session paces its own reconnections.
func readZnode(ctx context.Context, session *zk.Conn, parent, znode string) (state znodeState) {
	for {
		state.data, _, state.err = session.Get(path.Join(parent, znode))
		state.hasParent = true
		if errors.Is(state.err, zk.ErrNoNode) {
			// Every HBase keeps its region servers in this node.
			state.hasParent, _, state.err = session.Exists(path.Join(parent, "rs"))
		}
		_, network := errors.AsType[net.Error](state.err)
		if ctx.Err() != nil || !network && !errors.Is(state.err, zk.ErrNoServer) && !errors.Is(state.err, zk.ErrConnectionClosed) {
			return state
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
	return net.JoinHostPort(node.Master.GetHostName(), strconv.Itoa(int(node.Master.GetPort()))), true
}
