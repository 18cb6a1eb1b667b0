package main

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/hsqld/hsqld/internal/sample"
	"github.com/hsqld/hsqld/tests/localhbase"
)

// secureContenders are gateways that differ only in how their connections to HBase are protected.
func secureContenders(traffic sample.Traffic) []contender {
	plain := plainTable("PLAIN", traffic, bytesRow, "encoding=bytes")
	return []contender{
		{name: "hsqld", kind: hsqldServe, table: plain},
		{name: "hsqld-integrity", kind: hsqldServe, table: plain, protection: "integrity"},
		{name: "hsqld-privacy", kind: hsqldServe, table: plain, protection: "privacy"},
	}
}

// addKerberos makes an HBase take clients with Kerberos as well as without, and lets this process's children log in.
func addKerberos(ctx context.Context, o localhbase.Options) (_ localhbase.Options, stop func(), err error) {
	kdc, err := localhbase.StartKDC(ctx)
	if err != nil {
		return o, nil, err
	}
	const user = "hbase/localhost"
	cache := kdc.Keytab(user) + ".cache"
	err = errors.Join(
		os.Setenv("KRB5_CONFIG", kdc.Config),
		os.Setenv("KRB5CCNAME", cache),
		os.Setenv("JDK_JAVA_OPTIONS", strings.Join(kdc.JVMFlags(), " ")),
		kdc.Run(ctx, "kinit", "-k", "-t", kdc.Keytab(user), user),
	)
	if err != nil {
		kdc.Stop()
		return o, nil, err
	}
	return kdc.Secure(o, "authentication,integrity,privacy").With(map[string]string{
		"hbase.ipc.server.fallback-to-simple-auth-allowed": "true",
	}), kdc.Stop, nil
}
