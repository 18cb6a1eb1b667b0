package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	stdlog "log"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"
	"golang.org/x/term"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/client"
	"github.com/hsqld/hsqld/cmd/hsqld/internal/web"
	"github.com/hsqld/hsqld/engine"
	"github.com/hsqld/hsqld/engine/wire"
	"github.com/hsqld/hsqld/hbasesource"
)

const httpTimeout = 10 * time.Second

// gatewayFlags are the flags that serve and demo share.
type gatewayFlags struct {
	Listen         string `placeholder:"HOST:PORT" help:"Where MySQL clients connect; by default ${listen}."`
	HTTP           string `name:"http" placeholder:"HOST:PORT" help:"Where the page and /healthz are served; by default ${http}."`
	TLSCert        string `name:"tls-cert" placeholder:"FILE" help:"The PEM certificate chain offered to MySQL clients and remote browsers; by default one is generated, for MySQL only."`
	TLSKey         string `name:"tls-key" placeholder:"FILE" help:"The PEM private key of --tls-cert."`
	AllowPlaintext bool   `help:"Let clients on other machines connect without TLS."`
	CacheMemory    *size  `placeholder:"SIZE" help:"The most memory for the cache; by default 512MiB, or an eighth of a small machine. 0 turns it off."`
	LogLevel       string `enum:"debug,info,warn,error" default:"info" help:"The least level that is logged: ${enum}."`

	Limits limitFlags `embed:"" group:"Limits"`

	Page pageFlags `embed:""`
}

// logger writes to standard error: text for a terminal, JSON lines otherwise.
func (f *gatewayFlags) logger() zerolog.Logger {
	var out io.Writer = os.Stderr
	if term.IsTerminal(int(os.Stderr.Fd())) {
		out = zerolog.ConsoleWriter{Out: os.Stderr, TimeFormat: time.TimeOnly}
	}
	level, _ := zerolog.ParseLevel(f.LogLevel) // kong has checked it
	return zerolog.New(out).Level(level).With().Timestamp().Logger()
}

func (f *gatewayFlags) certificate() (*tls.Certificate, error) {
	if f.TLSCert == "" && f.TLSKey == "" {
		return nil, nil
	}
	if f.TLSCert == "" || f.TLSKey == "" {
		return nil, errors.New("--tls-cert and --tls-key go together: give both, or neither to have a certificate generated")
	}
	certificate, err := tls.LoadX509KeyPair(f.TLSCert, f.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key must name a PEM certificate and its key: %w", err)
	}
	return &certificate, nil
}

// gateway is an engine over one store, with its two listeners.
type gateway struct {
	flags       *gatewayFlags
	source      *hbasesource.Client
	password    rootPassword
	log         zerolog.Logger
	anyFreePort bool
	options     engine.Options

	mysql, http net.Listener
	monitor     *monitor
	page        *web.Page
	pageURL     string
}

// run serves until ctx ends or a part fails. It calls ready once clients can connect.
func (g *gateway) run(ctx context.Context, ready func(context.Context) error) (err error) {
	config := wire.Config{RootPassword: g.password.text, AllowPlaintext: g.flags.AllowPlaintext, Release: version(), Log: g.log}
	if config.Certificate, err = g.flags.certificate(); err != nil {
		return err
	}
	if g.mysql, err = (endpoint{"--listen", g.flags.Listen, defaultListen}).listen(g.anyFreePort); err != nil {
		return err
	}
	defer g.mysql.Close()
	if g.http, err = (endpoint{"--http", g.flags.HTTP, defaultHTTP}).listen(g.anyFreePort); err != nil {
		return err
	}
	defer g.http.Close()
	g.openPage(config.Certificate)
	defer g.page.Close()

	g.options.Log, g.options.CacheBytes = g.log, g.flags.CacheMemory.or(min(defaultCacheBytes, availableMemory()/8))
	if config.Limits, err = g.flags.Limits.limits(g.options.CacheBytes); err != nil {
		return err
	}
	g.monitor = newMonitor(g.source, g.log, g.flags.Limits.SlowQuery)
	config.Observe = g.monitor.observe
	tables, err := engine.New(g.source, g.options)
	if err != nil {
		return err
	}
	defer tables.Close()
	config.FindAccount, config.NewSession, config.Repair, config.Shortcut = tables.FindAccount, tables.NewSession, tables.Repair, tables.PlanLookup
	server, err := wire.New(tables.SQL, g.mysql, config)
	if err != nil {
		return err
	}
	g.monitor.watch(server, config.Limits.Memory)
	return g.serve(ctx, server, ready)
}

func (g *gateway) serve(parent context.Context, server *wire.Server, ready func(context.Context) error) error {
	routes := http.NewServeMux()
	g.monitor.route(routes)
	routes.Handle("/", g.page)
	site := &http.Server{Handler: routes, ReadTimeout: httpTimeout, WriteTimeout: httpTimeout, ErrorLog: stdlog.New(g.log, "", 0)}

	group, ctx := errgroup.WithContext(parent)
	group.Go(server.Serve)
	group.Go(func() error { return site.Serve(g.http) })
	group.Go(func() error { return ready(ctx) })
	<-ctx.Done()
	g.monitor.drain(server, g.flags.Limits.ShutdownTimeout)
	closeErr := errors.Join(server.Close(), site.Close())
	if err := group.Wait(); parent.Err() == nil {
		return err
	}
	return closeErr
}

func (g *gateway) printHowToConnect() {
	host, port := reachable(g.mysql)
	var unverified string
	if !client.IsLoopback(host) && g.flags.TLSCert == "" {
		unverified = " --tls-unverified"
	}
	fmt.Printf("Connect as root with any MySQL client:\n\n"+
		"  mysql -h %[1]s -P %[2]d -u root -p%[3]s\n"+
		"  HSQLD_PASSWORD=%[3]s hsqld sql --host %[1]s --port %[2]d%[4]s \"SHOW TABLES\"\n\n",
		host, port, g.password.inShell(), unverified)
	if g.password.generated {
		fmt.Printf("This password is new at each start. Set %s to choose one.\n", rootPasswordVariable)
	}
}
