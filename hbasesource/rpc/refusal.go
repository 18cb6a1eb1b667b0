package rpc

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"
)

// refusal is a connection that one end will not have. It names its cure.
type refusal struct{ error }

func refuse(format string, args ...any) error { return refusal{fmt.Errorf(format, args...)} }

// IsRefusal reports whether a call failed, with no effect, for a reason that lies in the settings
// of the two ends, so that trying again cannot help.
func IsRefusal(err error) bool {
	_, ok := errors.AsType[refusal](err)
	return ok
}

// explainFatal explains an exception that ends a connection.
func explainFatal(remote *RemoteError) error {
	switch {
	case strings.Contains(remote.Message, "Authentication is required"):
		return refuse("the server requires Kerberos; give the cluster's --hbase-site, and --principal and --keytab")
	case remote.Class == "UnknownServiceException":
		return refuse("the server does not offer %s; with HBase 2.4, give --bootstrap only masters", remote.Message)
	}
	return remote
}

// explainTLS explains a failure of TLS, and returns any other error as it is.
func explainTLS(to Endpoint, err error) error {
	if wrong, ok := errors.AsType[x509.HostnameError](err); ok {
		return refuse("the server's certificate is for another host: it names %q, not %s; "+
			"give the server a certificate with that name among its alternative names", wrong.Certificate.DNSNames, to.host())
	}
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return refuse("the server's certificate is signed by an unknown authority; give --hbase-ca that authority's certificate in PEM")
	}
	if invalid, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return refuse("the server's certificate is not valid (%w); renew it, or correct this machine's clock", invalid.Err)
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return refuse("the server does not speak TLS; turn on its hbase.server.netty.tls.enabled, or connect without TLS")
	}
	switch alert := alertIn(err); {
	case strings.Contains(alert, "certificate"):
		return refuse("the server wants a client certificate that it trusts and that names this machine (%s); "+
			"give one with --hbase-cert and --hbase-key", alert)
	case strings.Contains(alert, "handshake failure"), strings.Contains(alert, "protocol version"):
		return refuse("the server broke off TLS (%s); it must offer TLS 1.2 or later and a current cipher, "+
			"and may want --hbase-cert and --hbase-key", alert)
	}
	return err
}

// alertIn returns the TLS alert that the server sent, if err is one.
func alertIn(err error) string {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "remote error" {
		return op.Err.Error()
	}
	return ""
}

func answersTLS(ctx context.Context, socket net.Conn, to Endpoint) bool {
	err := tls.Client(socket, &tls.Config{ServerName: to.host(), RootCAs: x509.NewCertPool()}).HandshakeContext(ctx)
	_, certified := errors.AsType[*tls.CertificateVerificationError](err)
	return certified
}
