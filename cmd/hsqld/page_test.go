package main

import (
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// everywhere is bound to loopback, but says that it listens on every address.
type everywhere struct{ net.Listener }

func (l everywhere) Addr() net.Addr {
	return &net.TCPAddr{IP: net.IPv4zero, Port: l.Listener.Addr().(*net.TCPAddr).Port}
}

func TestPageSpeaksTLSAwayFromLoopback(t *testing.T) {
	issuer := httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer issuer.Close()
	for proxied, scheme := range map[bool]string{false: "https:", true: "http:"} {
		site := httptest.NewUnstartedServer(nil)
		g := &gateway{flags: &gatewayFlags{Page: pageFlags{BehindProxy: proxied}}, mysql: site.Listener, http: everywhere{site.Listener}}
		g.openPage(&issuer.TLS.Certificates[0])
		site.Listener, site.Config.Handler = g.http, g.page
		site.Start()
		t.Cleanup(site.Close)
		response, err := issuer.Client().Get(g.pageURL)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if !strings.HasPrefix(g.pageURL, scheme) || response.StatusCode != http.StatusOK {
			t.Errorf("behind a proxy %t: %s gave %s", proxied, g.pageURL, response.Status)
		}
	}
}
