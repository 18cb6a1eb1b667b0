package rpc

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"syscall"

	"github.com/hsqld/hsqld/hbasesource/kerberos"
)

// Security says how connections are protected. None is ever made with less.
type Security struct {
	TLS      *tls.Config // nil means plain TCP
	Kerberos *Kerberos   // nil means simple authentication
}

// Kerberos says who the two ends are. In a server's principal, _HOST stands for its host's name.
type Kerberos struct {
	Login                *kerberos.Login
	Master, RegionServer string
	Protection           kerberos.Protection // the levels to ask for; if none, the strongest offered
}

// principals lists who an endpoint may be. Masters and region servers both serve the registry.
func (k *Kerberos) principals(ctx context.Context, to Endpoint) []string {
	var names []string
	if to.Service == MasterService || to.Service == RegistryService {
		names = append(names, k.Master)
	}
	if to.Service != MasterService {
		names = append(names, k.RegionServer)
	}
	host := to.host()
	if net.ParseIP(host) != nil { // a principal never holds an address
		if found, _ := net.DefaultResolver.LookupAddr(ctx, host); len(found) > 0 {
			host = strings.TrimSuffix(found[0], ".")
		}
	}
	for i, name := range names {
		names[i] = strings.Replace(name, "/_HOST", "/"+strings.ToLower(host), 1)
	}
	return slices.Compact(names)
}

func (e Endpoint) host() string {
	host, _, _ := net.SplitHostPort(e.Address)
	return host
}

// open returns a stream that is ready for calls.
func (p *Pool) open(to Endpoint) (stream net.Conn, err error) {
	ctx, cancel := context.WithTimeout(p.life, p.config.Timeout)
	defer cancel()
	if p.config.Kerberos == nil {
		return p.openAs(ctx, to, "")
	}
	for _, principal := range p.config.Kerberos.principals(ctx, to) {
		if stream, err = p.openAs(ctx, to, principal); !IsRefusal(err) {
			break
		}
	}
	return stream, err
}

func (p *Pool) dial(ctx context.Context, to Endpoint) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return p.config.Dial(ctx, "tcp", to.Address)
}

func (p *Pool) openAs(ctx context.Context, to Endpoint, principal string) (net.Conn, error) {
	socket, err := p.dial(ctx, to)
	if err != nil {
		return nil, err
	}
	stop := context.AfterFunc(ctx, func() { _ = socket.Close() })
	stream, err := p.handshake(ctx, socket, to, principal)
	if !stop() && !IsRefusal(err) {
		err = errors.New("the server did not finish the handshake in time")
	}
	if err != nil {
		_ = socket.Close()
		return nil, p.explainSilence(ctx, to, explainTLS(to, err))
	}
	return stream, nil
}

func (p *Pool) handshake(ctx context.Context, stream net.Conn, to Endpoint, principal string) (net.Conn, error) {
	if p.config.TLS != nil {
		config := p.config.TLS.Clone()
		config.ServerName = to.host()
		stream = tls.Client(stream, config) // it shakes hands at the first write
	}
	if p.config.Kerberos == nil {
		return stream, writeHeader(stream, preamble, to.Service, &p.config.User)
	}
	stream, err := p.config.Kerberos.authenticate(ctx, stream, principal)
	if err != nil {
		return nil, err
	}
	return stream, writeHeader(stream, "", to.Service, nil) // any name here would ask to impersonate
}

// explainSilence looks into a server that hung up on a plain client without a word, as one that
// takes only TLS does. It asks for the server's certificate, trusts none, and so sends nothing more.
func (p *Pool) explainSilence(ctx context.Context, to Endpoint, cause error) error {
	hungUp := errors.Is(cause, io.EOF) || errors.Is(cause, syscall.ECONNRESET) || errors.Is(cause, syscall.EPIPE)
	if p.config.TLS != nil || !hungUp {
		return cause
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	socket, err := p.dial(ctx, to)
	if err != nil {
		return cause
	}
	defer socket.Close()
	if !answersTLS(ctx, socket, to) {
		return cause
	}
	return refuse("the server takes only TLS; give --hbase-ca, and --hbase-cert and --hbase-key if it asks clients for a certificate")
}
