// Package kerberos logs in from a keytab or a ticket cache, proves both ends of a connection to each
// other (SASL's GSSAPI mechanism, RFC 4752), and signs or encrypts what they then send (RFC 4121).
//
// Files are read again whenever a ticket is needed, so keys can change under a running gateway.
// Errors name their cure, and hold no key and no ticket.
package kerberos

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jcmturner/gokrb5/v8/client"
	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/iana/nametype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
	"golang.org/x/sync/singleflight"
)

// Options say who logs in.
type Options struct {
	Principal string // by default the keytab's only one, or the cache's
	Keytab    string // if empty, tickets come from the cache
	Cache     string // by default KRB5CCNAME, or else where kinit puts it
	Config    string // by default KRB5_CONFIG, or else /etc/krb5.conf
}

// Login gets tickets as they are needed. It is safe for concurrent use.
type Login struct {
	options Options
	flights singleflight.Group
	tickets sync.Map // from a service's principal, or from ownTicket, to a *ticket
}

// ownTicket is the key of the ticket that gets other tickets.
const ownTicket = ""

type principal struct{ name, realm string }

func parsePrincipal(text, defaultRealm string) principal {
	name, realm, _ := strings.Cut(text, "@")
	return principal{name, cmp.Or(realm, defaultRealm)}
}

func (p principal) String() string { return p.name + "@" + p.realm }

func (p principal) parts() types.PrincipalName {
	return types.NewPrincipalName(nametype.KRB_NT_PRINCIPAL, p.name)
}

func (p principal) credentials() *credentials.Credentials { return credentials.New(p.name, p.realm) }

// granter returns the service in a realm that gives tickets for another realm, or for its own.
func granter(of, in string) principal { return principal{"krbtgt/" + of, in} }

type ticket struct {
	messages.Ticket
	key     types.EncryptionKey
	owner   principal
	renewAt time.Time
}

func newTicket(owner principal, reply messages.KDCRepFields) *ticket {
	granted := reply.DecryptedEncPart
	life := time.Until(granted.EndTime)
	return &ticket{reply.Ticket, granted.Key, owner, granted.EndTime.Add(-min(life/2, 10*time.Minute))}
}

// NewLogin checks krb5.conf and the keytab. It does not call the KDC.
func NewLogin(options Options) (*Login, error) {
	conf, err := loadConfig(options.Config)
	if err == nil && options.Keytab != "" {
		_, _, err = loadKeytab(options, conf)
	}
	if err != nil {
		return nil, err
	}
	return &Login{options: options}, nil
}

// Check logs in, and returns the principal.
func (l *Login) Check(ctx context.Context) (string, error) {
	own, err := l.ticket(ctx, ownTicket, l.logIn)
	if err != nil {
		return "", err
	}
	return own.owner.String(), nil
}

// Forget drops a service's ticket, which a new key of the service's may have made useless.
func (l *Login) Forget(service string) { l.tickets.Delete(service) }

// ticket returns a ticket that is held, or else fetches one. The KDC's calls cannot be cancelled,
// but end within seconds.
func (l *Login) ticket(ctx context.Context, service string, fetch func() (*ticket, error)) (*ticket, error) {
	if held, ok := l.tickets.Load(service); ok && time.Now().Before(held.(*ticket).renewAt) {
		return held.(*ticket), nil
	}
	flight := l.flights.DoChan(service, func() (fetched any, err error) {
		defer catch(&err, errors.New("the KDC's reply is malformed; check the kdc lines of krb5.conf"))
		if fetched, err = fetch(); err == nil {
			l.tickets.Store(service, fetched)
		}
		return fetched, err
	})
	select {
	case result := <-flight:
		fetched, _ := result.Val.(*ticket)
		return fetched, result.Err
	case <-ctx.Done():
		return nil, fmt.Errorf("no answer from the KDC; check the kdc lines of krb5.conf: %w", ctx.Err())
	}
}

// catch turns a panic into an error: gokrb5 indexes past the end of input that is cut short.
func catch(err *error, instead error) {
	if recover() != nil {
		*err = instead
	}
}

func (l *Login) logIn() (*ticket, error) {
	conf, err := loadConfig(l.options.Config)
	if err != nil {
		return nil, err
	}
	if l.options.Keytab == "" {
		return loadCache(l.options, conf)
	}
	keys, who, err := loadKeytab(l.options, conf)
	if err != nil {
		return nil, err
	}
	request, err := messages.NewASReqForTGT(who.realm, conf.Config, who.parts())
	if err != nil {
		return nil, err
	}
	request.ReqBody.EType = keyTypes(keys, who)
	// Active Directory does not answer the offer of FAST as gokrb5 expects.
	kdc := client.NewWithKeytab(who.name, who.realm, keys, conf.Config, client.DisablePAFXFAST(true))
	reply, err := kdc.ASExchange(who.realm, request, 0)
	if err != nil {
		return nil, fmt.Errorf("cannot log in as %s: %w", who, explainKDC(err))
	}
	return newTicket(who, reply.KDCRepFields), nil
}

func (l *Login) serviceTicket(ctx context.Context, service string) (*ticket, error) {
	return l.ticket(ctx, service, func() (*ticket, error) {
		conf, err := loadConfig(l.options.Config)
		if err != nil {
			return nil, err
		}
		current, err := l.ticket(context.Background(), ownTicket, l.logIn)
		if err != nil {
			return nil, err
		}
		home := current.owner.realm
		server := parsePrincipal(service, cmp.Or(conf.ResolveRealm(service[strings.LastIndex(service, "/")+1:]), home))
		if server.realm != home {
			current, err = current.exchange(conf, granter(server.realm, home))
		}
		if err == nil {
			current, err = current.exchange(conf, server)
		}
		if err != nil {
			l.Forget(ownTicket) // the KDC may no longer honour it
		}
		return current, err
	})
}

// exchange shows t to a KDC, and gets a ticket for a service of that KDC's realm.
func (t *ticket) exchange(conf *krb5Config, service principal) (*ticket, error) {
	kdc := client.NewWithKeytab(t.owner.name, t.owner.realm, nil, conf.Config)
	defer kdc.Destroy() // a referral starts a goroutine
	_, reply, err := kdc.TGSREQGenerateAndExchange(service.parts(), service.realm, t.Ticket, t.key, false)
	if err != nil {
		return nil, fmt.Errorf("cannot get a ticket for %s: %w", service, explainKDC(err))
	}
	return newTicket(t.owner, reply.KDCRepFields), nil
}
