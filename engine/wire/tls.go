package wire

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net"
	"time"
)

func newTLSConfig(certificate *tls.Certificate) (*tls.Config, error) {
	if certificate == nil {
		var err error
		if certificate, err = selfSigned(); err != nil {
			return nil, err
		}
	}
	return &tls.Config{Certificates: []tls.Certificate{*certificate}, MinVersion: tls.VersionTLS12}, nil
}

// selfSigned makes a certificate that lives only in this process. It encrypts, but proves
// nothing about who the server is.
func selfSigned() (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "hsqld generated certificate"},
		NotBefore:   time.Now().AddDate(0, 0, -1),
		NotAfter:    time.Now().AddDate(10, 0, 0),
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, nil
}

// bufferedConn reads through the buffer that may already hold the start of a TLS handshake.
type bufferedConn struct {
	net.Conn
	read func([]byte) (int, error)
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.read(p) }

// startTLS moves the packet stream onto TLS.
func (p *packets) startTLS(config *tls.Config) {
	p.attach(tls.Server(bufferedConn{p.socket, p.in.Read}, config))
}
