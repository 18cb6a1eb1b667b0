// Package web is the analyst's page: its files, and the requests that its scripts make.
//
// It is a client of the gateway. Every answer comes from SQL over a MySQL connection that is logged
// in as the page's user, from the browser's address. Only the SQL box runs text from the browser as
// SQL; other requests name a table, columns and a value, and only read.
package web

import (
	"context"
	"crypto/x509"
	"embed"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
)

//go:embed static
var embedded embed.FS

// Config holds a Page's settings.
type Config struct {
	// Dial connects to the gateway on behalf of a browser. See Door.
	Dial func(ctx context.Context, browser netip.Addr) (net.Conn, error)
	// Hosts are the page's names, beside localhost, IP addresses and the names in Certificate.
	Hosts []string
	// Certificate is the one that the page is served with, or nil.
	Certificate *x509.Certificate
	// BehindProxy says that a proxy provides TLS, and names the browser in X-Forwarded-For.
	BehindProxy bool
}

// Page is the handler of the page.
type Page struct {
	config      Config
	routes      http.Handler
	sessions    sessions
	invitations invitations
}

// New returns a page, which the caller closes.
func New(config Config) *Page {
	p := &Page{config: config}
	files, _ := fs.Sub(embedded, "static") // the name is valid
	routes := http.NewServeMux()
	routes.Handle("GET /", http.FileServerFS(files))
	routes.Handle("POST /api/login", endpoint(p.login))
	routes.Handle("POST /api/logout", endpoint(p.logout))
	routes.Handle("POST /api/session", answer(p, (*session).describe))
	routes.Handle("POST /api/tables", answer(p, (*session).tables))
	routes.Handle("POST /api/layout", answer(p, (*session).layout))
	routes.Handle("POST /api/mapping", answer(p, (*session).mapping))
	routes.Handle("POST /api/rows", answer(p, (*session).firstRows))
	routes.Handle("POST /api/frequency", answer(p, (*session).frequency))
	routes.Handle("POST /api/run", answer(p, (*session).run))
	routes.Handle("POST /api/progress", answer(p, (*session).progress))
	routes.Handle("POST /api/cancel", answer(p, (*session).cancel))
	routes.Handle("POST /api/download", inSession(p, (*session).download))
	p.routes = http.NewCrossOriginProtection().Handler(routes)
	return p
}

func (p *Page) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range protectiveHeaders {
		w.Header().Set(name, value)
	}
	if err := p.admit(r); err != nil {
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	p.routes.ServeHTTP(w, r)
}

// Close ends every session.
func (p *Page) Close() { p.sessions.endAll() }
