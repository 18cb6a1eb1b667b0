package wire

import (
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestLogin(t *testing.T) {
	f := start(t)
	for _, options := range []string{"", "?tls=skip-verify"} {
		f.want(f.connect(options), "root@127.0.0.1", "SELECT USER()")
		for _, account := range []string{"root", "root:wrong", "nobody:" + password, ""} {
			f.wantError(f.open(account, options).Ping(), "1045 (28000)")
		}
	}
	f.want(f.connect("feed"), "feed", "SELECT DATABASE()")
	f.wantError(f.open("root:"+password, "absent").Ping(), "1049 (42000)")
	if _, err := New(f.engine, nil, Config{}); err == nil {
		t.Error("an empty root password was accepted")
	}
}

// distantListener makes loopback clients look as if they were on another machine.
type distantListener struct{ net.Listener }

type distantConn struct{ net.Conn }

func (l distantListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return distantConn{conn}, err
}

func (distantConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestDistantClientsNeedTLS(t *testing.T) {
	distant := func(s *Server) { s.listener = distantListener{s.listener} }
	f := start(t, distant)
	f.wantError(f.open("root:"+password, "").Ping(), "3159")
	f.want(f.connect("?tls=skip-verify"), "1", "SELECT 1")

	f = start(t, distant, func(s *Server) { s.config.AllowPlaintext = true })
	f.want(f.connect(""), "1", "SELECT 1")
}

func TestShellLogsInByEitherMethod(t *testing.T) {
	if _, err := exec.LookPath("mariadb"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("the mariadb shell is not installed")
	}
	host, port, _ := net.SplitHostPort(start(t).address)
	for _, method := range []string{nativeMethod, sha2Method} {
		for _, security := range []string{"--ssl", "--skip-ssl"} {
			for given, want := range map[string]string{password: "1000000\n", "wrong": "ERROR 1045"} {
				out, _ := exec.Command("mariadb", "--no-defaults", "-h", host, "-P", port, "-uroot", "-p"+given, security,
					"--skip-ssl-verify-server-cert", "--default-auth="+method, "-Ne", "SELECT 1e6").CombinedOutput()
				if !strings.Contains(string(out), want) {
					t.Errorf("%s %s: got %q, want %q", method, security, out, want)
				}
			}
		}
	}
}
