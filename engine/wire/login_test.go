package wire

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/dolthub/vitess/go/mysql"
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

func TestChangeUser(t *testing.T) {
	socket, err := new(net.Dialer).DialContext(t.Context(), "tcp", start(t).address)
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	client := &conn{}
	client.attach(socket)
	send := func(packet ...[]byte) []byte {
		if packet != nil {
			client.write(bytes.Join(packet, nil)...)
		}
		reply, _ := client.exchange()
		return reply
	}
	// prove answers a request to switch methods, and returns the verdict's first byte.
	prove := func(request []byte, password string) byte {
		return send(mysql.ScrambleMysqlNativePassword(request[len(request)-21:len(request)-1], []byte(password)))[0]
	}
	command := func(text string) []byte {
		client.sequence = 0
		return send([]byte(text))
	}
	send()
	hello := appendUint(nil, mysql.CapabilityClientProtocol41|mysql.CapabilityClientPluginAuth, 4)
	verdicts := []byte{prove(send(hello, make([]byte, 28), []byte("root\x00\x00"+nativeMethod+"\x00")), password)}
	command("\x03SET @kept = 1")
	const change = "\x11root\x00\x00feed\x00\xff\x00" + nativeMethod + "\x00"
	verdicts = append(verdicts, prove(command(change), password))
	if status := command("\x09"); !bytes.HasPrefix(status, []byte("Uptime: ")) {
		t.Errorf("statistics: %q", status)
	}
	if reply := command("\x03SET time_zone = IF(@kept IS NULL AND DATABASE() = 'feed', '+00:00', NULL)"); reply[0] != mysql.OKPacket {
		t.Errorf("the session is not fresh: %q", reply)
	}
	verdicts = append(verdicts, prove(command(change), "wrong"))
	if !bytes.Equal(verdicts, []byte{mysql.OKPacket, mysql.OKPacket, mysql.ErrPacket}) || command("\x0e") != nil {
		t.Errorf("verdicts %v, or the connection outlived a wrong password", verdicts)
	}
}
