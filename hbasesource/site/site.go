// Package site works out how to reach a cluster, from its hbase-site.xml and from flags, which win.
// It reads only local files, and refuses a setting that it cannot honour rather than connect with less.
package site

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"

	"github.com/hsqld/hsqld/hbasesource/cluster"
	"github.com/hsqld/hsqld/hbasesource/kerberos"
	"github.com/hsqld/hsqld/hbasesource/rpc"
)

// Flags are what a user said, on the command line or elsewhere. An empty field leaves the choice to the file.
type Flags struct {
	File            string
	ZooKeeper       []string
	ZnodeParent     string
	Bootstrap       []string
	Authentication  string
	Principal       string
	Keytab          string
	ServerPrincipal string
	Protection      string
	TLS             *bool
	CA, Cert, Key   string
}

// Config returns the way to the cluster. It makes no connection.
func (f Flags) Config() (config cluster.Config, err error) {
	file := &properties{values: map[string]string{}, final: map[string]bool{}}
	if f.File != "" {
		if err := file.read(f.File); err != nil {
			return config, fmt.Errorf("--hbase-site must name the cluster's hbase-site.xml: %w", err)
		}
	}
	config.ZnodeParent = cmp.Or(f.ZnodeParent, file.get("zookeeper.znode.parent"), "/hbase")
	if config.ZooKeeper, config.Bootstrap = f.servers(file); len(config.ZooKeeper)+len(config.Bootstrap) == 0 {
		return config, errors.New("no cluster is named: give --zookeeper HOST:PORT, --bootstrap HOST:PORT, " +
			"or an --hbase-site that sets hbase.zookeeper.quorum")
	}
	if config.Security.Kerberos, err = f.kerberos(file); err == nil {
		config.Security.TLS, err = f.tls(file)
	}
	return config, err
}

// servers returns either ZooKeeper's servers or the registry's.
func (f Flags) servers(file *properties) (zooKeeper, bootstrap []string) {
	masterPort := cmp.Or(file.get("hbase.master.port"), "16000")
	if bootstrap = withPort(strings.Join(f.Bootstrap, ","), masterPort); bootstrap != nil {
		return nil, bootstrap
	}
	quorum := strings.Join(f.ZooKeeper, ",")
	if registry := file.get("hbase.client.registry.impl"); quorum == "" && !strings.HasSuffix(registry, ".ZKConnectionRegistry") {
		bootstrap = withPort(file.get("hbase.client.bootstrap.servers", "hbase.masters"), masterPort)
		if bootstrap != nil && (registry != "" || file.get("hbase.zookeeper.quorum") == "") {
			return nil, bootstrap
		}
	}
	quorum = cmp.Or(quorum, file.get("hbase.client.zookeeper.quorum", "hbase.zookeeper.quorum"))
	port := file.get("hbase.client.zookeeper.property.clientPort", "hbase.zookeeper.property.clientPort")
	return withPort(quorum, cmp.Or(port, "2181")), nil
}

func withPort(list, port string) (addresses []string) {
	for _, address := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		if _, _, err := net.SplitHostPort(address); err != nil {
			address = net.JoinHostPort(strings.Trim(address, "[]"), port)
		}
		addresses = append(addresses, address)
	}
	return addresses
}

func (f Flags) usesKerberos(file *properties) (bool, error) {
	implied := f.Principal+f.Keytab+f.ServerPrincipal+f.Protection != ""
	switch method := strings.ToLower(cmp.Or(f.Authentication, file.get("hbase.security.authentication"), "simple")); {
	case method != "simple" && method != "kerberos":
		return false, fmt.Errorf("the authentication %q is not supported; set --hbase-auth to kerberos or simple", method)
	case method == "simple" && f.Authentication != "" && implied:
		return false, errors.New("--hbase-auth simple contradicts --principal, --keytab, --hbase-principal and --hbase-protection; leave one side out")
	default:
		return implied || method == "kerberos", nil
	}
}

func (f Flags) kerberos(file *properties) (*rpc.Kerberos, error) {
	if on, err := f.usesKerberos(file); !on {
		return nil, err
	}
	const master, regionServer, usual = "hbase.master.kerberos.principal", "hbase.regionserver.kerberos.principal", "hbase/_HOST"
	protection, err := kerberos.ParseProtection(cmp.Or(f.Protection, file.get("hbase.rpc.protection")))
	if err != nil {
		return nil, fmt.Errorf("--hbase-protection or hbase.rpc.protection: %w", err)
	}
	who := kerberos.Options{Principal: f.Principal, Keytab: f.Keytab}
	if who.Keytab == "" {
		who.Principal = cmp.Or(who.Principal, file.get("hbase.client.keytab.principal"))
		who.Keytab = file.get("hbase.client.keytab.file")
	}
	if host, err := os.Hostname(); err == nil {
		who.Principal = strings.Replace(who.Principal, "/_HOST", "/"+strings.ToLower(host), 1)
	}
	login, err := kerberos.NewLogin(who)
	if err != nil {
		return nil, err
	}
	return &rpc.Kerberos{
		Login: login, Protection: protection,
		Master:       cmp.Or(f.ServerPrincipal, file.get(master, regionServer), usual),
		RegionServer: cmp.Or(f.ServerPrincipal, file.get(regionServer, master), usual),
	}, nil
}
