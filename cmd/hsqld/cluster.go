package main

import (
	"context"
	"os"

	"github.com/hsqld/hsqld/hbasesource/site"
	"github.com/hsqld/hsqld/internal/doctor"
)

// clusterFlags say how to reach HBase. They convert to site.Flags.
type clusterFlags struct {
	File            string   `name:"hbase-site" placeholder:"FILE" help:"The cluster's hbase-site.xml. The other flags win over it."`
	ZooKeeper       []string `name:"zookeeper" placeholder:"HOST:PORT" help:"The cluster's ZooKeeper servers, as in hbase.zookeeper.quorum."`
	ZnodeParent     string   `placeholder:"PATH" help:"HBase's path in ZooKeeper, as in zookeeper.znode.parent; by default /hbase."`
	Bootstrap       []string `placeholder:"HOST:PORT" help:"Masters or region servers to ask instead of ZooKeeper."`
	Authentication  string   `name:"hbase-auth" placeholder:"METHOD" help:"simple or kerberos. Any of the next four flags implies kerberos."`
	Principal       string   `placeholder:"NAME" help:"The gateway's Kerberos principal; by default that of the keytab or the ticket cache."`
	Keytab          string   `placeholder:"FILE" help:"The keytab to log in with. Without one, the ticket cache that kinit fills is used."`
	ServerPrincipal string   `name:"hbase-principal" placeholder:"NAME" help:"The principal of HBase's servers; by default hbase/_HOST."`
	Protection      string   `name:"hbase-protection" placeholder:"LEVEL" help:"authentication, integrity or privacy, and never less; by default the strongest on offer."`
	TLS             *bool    `name:"hbase-tls" help:"Use TLS to HBase. Any of the next three flags implies it."`
	CA              string   `name:"hbase-ca" placeholder:"FILE" help:"The PEM authority of HBase's certificates; by default this machine's authorities."`
	Cert            string   `name:"hbase-cert" placeholder:"FILE" help:"The PEM certificate chain shown to HBase."`
	Key             string   `name:"hbase-key" placeholder:"FILE" help:"The PEM private key of --hbase-cert."`
}

type doctorCommand struct {
	Cluster clusterFlags `embed:""`
}

func (*doctorCommand) Help() string {
	return `It takes the flags with which serve reaches HBase, and writes nothing.

Examples:

  hsqld doctor --zookeeper 127.0.0.1:2181
  hsqld doctor --hbase-site /etc/hbase/conf/hbase-site.xml --keytab hsqld.keytab`
}

func (c *doctorCommand) Run(ctx context.Context) error {
	return doctor.Run(ctx, site.Flags(c.Cluster), os.Stdout)
}
