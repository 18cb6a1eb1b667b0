package web

import (
	"context"
	"crypto/rand"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	invitationLife = time.Hour
	connectTimeout = 15 * time.Second
	// connectionLife is how soon the page notices a dropped account or a changed password.
	connectionLife = time.Minute
	maxConnections = 8 // of a session
)

type credentials struct{ User, Password string }

type loginRequest struct {
	credentials
	Token string // stands for the credentials
}

// invitations are logins that wait for their one use.
type invitations struct{ byToken sync.Map }

type invitation struct {
	credentials
	expires time.Time
}

// Invite returns a token that logs in once, within an hour, from a link that ends in #token=TOKEN.
func (p *Page) Invite(user, password string) string {
	token := rand.Text()
	p.invitations.byToken.Store(token, invitation{credentials{user, password}, time.Now().Add(invitationLife)})
	return token
}

func (i *invitations) redeem(token string) (credentials, error) {
	found, _ := i.byToken.LoadAndDelete(token)
	if invited, ok := found.(invitation); ok && time.Now().Before(invited.expires) {
		return invited.credentials, nil
	}
	return credentials{}, errors.New("this link has been used or has expired: log in as root with the password that hsqld printed")
}

func (p *Page) login(w http.ResponseWriter, r *http.Request, request loginRequest) (err error) {
	if request.Token != "" {
		if request.credentials, err = p.invitations.redeem(request.Token); err != nil {
			return err
		}
	}
	browser := p.browserOf(r)
	pool, err := p.connect(r.Context(), request.credentials, browser)
	if err != nil {
		return err
	}
	if earlier := p.sessionOf(r); earlier != nil {
		p.sessions.end(earlier)
	}
	s := p.sessions.start(request.User, browser, pool)
	http.SetCookie(w, p.cookie(r, s.id, 0))
	return writeJSON(w, identity{s.user})
}

func (p *Page) logout(w http.ResponseWriter, r *http.Request, _ nothing) error {
	if s := p.sessionOf(r); s != nil {
		p.sessions.end(s)
	}
	http.SetCookie(w, p.cookie(r, "", -1))
	return writeJSON(w, nothing{})
}

// connect logs in, and returns a pool that logs in again as needed.
func (p *Page) connect(ctx context.Context, who credentials, browser netip.Addr) (*sql.DB, error) {
	config := mysql.NewConfig()
	config.User, config.Passwd, config.Timeout, config.Logger = who.User, who.Password, connectTimeout, &mysql.NopLogger{}
	config.DialFunc = func(ctx context.Context, _, _ string) (net.Conn, error) { return p.config.Dial(ctx, browser) }
	config.TLSConfig = "skip-verify"                           // the gateway is this process, and asks TLS of remote browsers
	config.Params = map[string]string{"time_zone": "'+00:00'"} // as in exported files
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(refusalMarker{connector})
	pool.SetMaxOpenConns(maxConnections)
	pool.SetConnMaxLifetime(connectionLife)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return pool, nil
}

// loginRefusal tells a wrong password from a statement that is denied with the same code.
type loginRefusal struct{ error }

func (r loginRefusal) Unwrap() error { return r.error }

type refusalMarker struct{ driver.Connector }

func (m refusalMarker) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := m.Connector.Connect(ctx)
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok && refusal.Number == accessDenied {
		return nil, loginRefusal{err}
	}
	return conn, err
}

func (p *Page) cookie(r *http.Request, value string, maxAge int) *http.Cookie {
	return &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: r.TLS != nil || p.config.BehindProxy,
	}
}

// cookieName holds the port, since the gateways of one host share their cookies.
func cookieName(r *http.Request) string { return "hsqld" + (&url.URL{Host: r.Host}).Port() }

// sessionOf returns nil unless the request has a live session that began at its address.
func (p *Page) sessionOf(r *http.Request) *session {
	cookie, err := r.Cookie(cookieName(r))
	if err != nil {
		return nil
	}
	return p.sessions.use(cookie.Value, p.browserOf(r))
}
