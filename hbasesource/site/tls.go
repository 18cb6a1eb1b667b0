package site

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
)

func (f Flags) usesTLS(file *properties) (bool, error) {
	implied := f.CA+f.Cert+f.Key != ""
	switch {
	case f.TLS == nil:
		return implied || strings.EqualFold(file.get("hbase.client.netty.tls.enabled", "hbase.server.netty.tls.enabled"), "true"), nil
	case !*f.TLS && implied:
		return false, errors.New("--hbase-tls=false contradicts --hbase-ca, --hbase-cert and --hbase-key; leave one side out")
	default:
		return *f.TLS, nil
	}
}

func (f Flags) tls(file *properties) (*tls.Config, error) {
	if on, err := f.usesTLS(file); !on {
		return nil, err
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if ca := cmp.Or(f.CA, file.get("hbase.rpc.tls.truststore.location")); ca != "" {
		text, err := os.ReadFile(ca)
		if err != nil {
			return nil, fmt.Errorf("cannot read the certificate authority: %w; check --hbase-ca", err)
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(text) {
			return nil, fmt.Errorf("%s has no certificate in PEM; give --hbase-ca a file that has (keytool -list -rfc prints a Java trust store as PEM)", ca)
		}
	}
	if f.Cert == "" && f.Key == "" {
		return config, nil
	}
	// Each connection reads the files again, so that they can be renewed under a running gateway.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		certificate, err := tls.LoadX509KeyPair(f.Cert, f.Key)
		if err != nil {
			return nil, fmt.Errorf("--hbase-cert and --hbase-key must name a PEM certificate and its key, without a password: %w", err)
		}
		return &certificate, nil
	}
	_, err := config.GetClientCertificate(nil)
	return config, err
}
