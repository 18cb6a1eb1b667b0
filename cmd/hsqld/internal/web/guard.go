package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

var protectiveHeaders = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
	"Cache-Control":                "no-store",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
}

// unknownBrowser stands for an address that cannot be told. No account on localhost matches it.
var unknownBrowser = netip.IPv4Unspecified()

// admit refuses a request that is for an unknown name, is unencrypted from afar, or comes from
// another site. Another site may only link to the page.
func (p *Page) admit(r *http.Request) error {
	if host := hostOf(r); !p.knows(host) {
		return fmt.Errorf("the page does not answer to the name %q: if that is its name, add it to --http-host", host)
	}
	if r.TLS == nil && !p.config.BehindProxy && (!peerOf(r).IsLoopback() || isForwarded(r)) {
		return errors.New("from other machines the page needs TLS: start hsqld with --tls-cert and --tls-key, " +
			"or with --behind-proxy if a proxy provides TLS")
	}
	isLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	if site := r.Header.Get("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && !isLink {
		return errors.New("requests from other sites are refused")
	}
	return nil
}

// knows keeps out a site that has pointed its own name at this machine. An address is no such name.
func (p *Page) knows(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil || host == "localhost" {
		return true
	}
	return slices.ContainsFunc(p.config.Hosts, func(known string) bool { return strings.EqualFold(known, host) }) ||
		p.config.Certificate != nil && p.config.Certificate.VerifyHostname(host) == nil
}

// browserOf returns the address that the gateway is to see. What a proxy passes on is never local.
func (p *Page) browserOf(r *http.Request) netip.Addr {
	if p.config.BehindProxy {
		// Only the last entry is the proxy's own word.
		hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
		last, err := netip.ParseAddr(strings.TrimSpace(hops[len(hops)-1]))
		if last = last.Unmap().WithZone(""); err != nil || last.IsLoopback() {
			return unknownBrowser
		}
		return last
	}
	peer := peerOf(r)
	if peer.IsLoopback() && isForwarded(r) {
		return unknownBrowser
	}
	return peer
}

func isForwarded(r *http.Request) bool {
	return slices.ContainsFunc([]string{"Forwarded", "X-Forwarded-For", "X-Real-Ip", "Via"},
		func(name string) bool { return r.Header.Get(name) != "" })
}

func hostOf(r *http.Request) string { return strings.ToLower((&url.URL{Host: r.Host}).Hostname()) }

func peerOf(r *http.Request) netip.Addr {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return unknownBrowser
	}
	return peer.Addr().Unmap().WithZone("")
}
