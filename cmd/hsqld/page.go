package main

import (
	"crypto/tls"
	"net"
	"strconv"

	"github.com/hsqld/hsqld/cmd/hsqld/internal/web"
)

// pageFlags say how browsers on other machines reach the page.
type pageFlags struct {
	HTTPHost    []string `name:"http-host" placeholder:"NAME" help:"Host names of the page, beside localhost and those in --tls-cert."`
	BehindProxy bool     `help:"Serve the page without TLS, to a proxy that provides it and sets X-Forwarded-For."`
}

// openPage makes the page, and wraps the listeners for it. Away from loopback, --http speaks TLS
// if the user gave a certificate.
func (g *gateway) openPage(certificate *tls.Certificate) {
	door := web.NewDoor(g.mysql, reachableAddress(g.mysql))
	config := web.Config{Dial: door.Dial, Hosts: g.flags.Page.HTTPHost, BehindProxy: g.flags.Page.BehindProxy}
	scheme := "http"
	if certificate != nil && !config.BehindProxy && !g.http.Addr().(*net.TCPAddr).IP.IsLoopback() {
		scheme, config.Certificate = "https", certificate.Leaf
		g.http = tls.NewListener(g.http, &tls.Config{Certificates: []tls.Certificate{*certificate}, MinVersion: tls.VersionTLS12})
	}
	g.mysql, g.page, g.pageURL = door, web.New(config), scheme+"://"+reachableAddress(g.http)+"/"
}

func reachableAddress(listener net.Listener) string {
	host, port := reachable(listener)
	return net.JoinHostPort(host, strconv.Itoa(port))
}
