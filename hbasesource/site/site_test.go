package site

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func xmlOf(settings ...string) string {
	text := "<configuration>"
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		text += "<property><name>" + name + "</name><value>\n " + value + "\n</value></property>"
	}
	return text + "</configuration>"
}

// summary returns what flags come to, or their error.
func summary(f Flags) string {
	c, err := f.Config()
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("zk=%v registry=%v %s tls=%v", c.ZooKeeper, c.Bootstrap, c.ZnodeParent, c.Security.TLS != nil)
	if k := c.Security.Kerberos; k != nil {
		return text + fmt.Sprintf(" %s %s [%s]", k.Master, k.RegionServer, k.Protection)
	}
	return text + " simple"
}

func TestFlagsAndSettings(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("KRB5_CONFIG", write(t, filepath.Join(folder, "krb5.conf"), "[libdefaults]\ndefault_realm = A"))
	const quorum = "hbase.zookeeper.quorum=a, b:1,[::1]"
	secure := []string{
		quorum, "hbase.zookeeper.property.clientPort=7", "zookeeper.znode.parent=/secure", "hbase.security.authentication=KERBEROS",
		"hbase.master.kerberos.principal=m/_HOST@A", "hbase.regionserver.kerberos.principal=r/_HOST@A",
		"hbase.rpc.protection=privacy,integrity", "hbase.server.netty.tls.enabled=true",
	}
	for _, c := range []struct {
		settings []string
		flags    Flags
		want     string
	}{
		{nil, Flags{}, "no cluster is named"},
		{nil, Flags{ZooKeeper: []string{"z"}}, "zk=[z:2181] registry=[] /hbase tls=false simple"},
		{secure, Flags{}, "zk=[a:7 b:1 [::1]:7] registry=[] /secure tls=true m/_HOST@A r/_HOST@A [integrity, privacy]"},
		{secure, Flags{Bootstrap: []string{"m"}, ZnodeParent: "/p", ServerPrincipal: "s", Protection: "privacy", TLS: new(false)},
			"zk=[] registry=[m:16000] /p tls=false s s [privacy]"},
		{secure, Flags{Authentication: "simple"}, "tls=true simple"},
		{[]string{quorum, "hbase.rpc.protection=privacy"}, Flags{}, "simple"},
		{[]string{quorum}, Flags{Protection: "privacy"}, "hbase/_HOST hbase/_HOST [privacy]"},
		{[]string{quorum, "hbase.masters=m"}, Flags{}, "registry=[]"},
		{[]string{quorum, "hbase.client.registry.impl=x.RpcConnectionRegistry", "hbase.client.bootstrap.servers=r:2"}, Flags{}, "zk=[] registry=[r:2]"},
		{[]string{"hbase.client.registry.impl=x.MasterRegistry", "hbase.masters=m"}, Flags{ZooKeeper: []string{"z"}}, "zk=[z:2181] registry=[]"},
		{[]string{quorum, "hbase.security.authentication=digest"}, Flags{}, `"digest" is not supported`},
		{secure, Flags{Protection: "secrecy"}, `"secrecy" is not a level`},
		{secure, Flags{Authentication: "simple", Keytab: "k"}, "contradicts"},
		{secure, Flags{TLS: new(false), CA: "c"}, "contradicts"},
		{secure, Flags{CA: os.Getenv("KRB5_CONFIG")}, "no certificate in PEM"},
		{secure, Flags{Cert: "c"}, "--hbase-cert and --hbase-key must name"},
		{append(secure, "hbase.client.keytab.file=absent"), Flags{}, "cannot read the keytab"},
	} {
		c.flags.File = write(t, filepath.Join(folder, "site.xml"), xmlOf(c.settings...))
		if got := summary(c.flags); !strings.Contains(got, c.want) {
			t.Errorf("%q with %+v:\ngot  %s\nwant %s", c.settings, c.flags, got, c.want)
		}
	}
}

func TestHadoopsFileFormat(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("SITE_TEST_HOST", "z")
	write(t, filepath.Join(folder, "more.xml"), xmlOf("hbase.zookeeper.quorum=${env.SITE_TEST_HOST}:${port}", "port=5"))
	const open = `<?xml version="1.0" encoding="ISO-8859-1"?><configuration xmlns:xi="http://www.w3.org/2001/XInclude">`
	for text, want := range map[string]string{
		open + `<property><name>port</name><value>9</value><final>true</final><description>caf` + "\xe9" + `</description></property>
			<xi:include href="more.xml"/><xi:include href="absent.xml"><xi:fallback/></xi:include>
			<property name="zookeeper.znode.parent" value="/p"/></configuration>`: "zk=[z:9] registry=[] /p",
		open + `<xi:include href="absent.xml"/></configuration>`: "absent.xml",
		open + `<xi:include href="site.xml"/></configuration>`:   "includes itself",
		open:      "not well-formed",
		"<html/>": "no <configuration>",
		xmlOf("hbase.zookeeper.quorum=${a}", "a=${a}${a}"): "zk=[${a}",
	} {
		if got := summary(Flags{File: write(t, filepath.Join(folder, "site.xml"), text)}); !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}
