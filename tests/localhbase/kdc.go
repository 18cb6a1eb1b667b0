package localhbase

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Realm is the name of every KDC's realm.
const Realm = "HSQLD.TEST"

// krb5Conf serves clients and the KDC both.
const krb5Conf = `[libdefaults]
default_realm = ` + Realm + `
dns_lookup_kdc = false
dns_canonicalize_hostname = false
udp_preference_limit = 1
[realms]
` + Realm + ` = {
  kdc = %[1]s
  database_name = %[2]s/principal
  key_stash_file = %[2]s/stash
  supported_enctypes = aes256-cts:normal aes128-cts:normal aes256-sha2:normal aes128-sha2:normal
}
[kdcdefaults]
kdc_listen = %[1]s
kdc_tcp_listen = %[1]s
[logging]
kdc = STDERR
`

// KDC is an MIT Kerberos server with the principal hbase/localhost.
type KDC struct {
	*process
	Address string
	Config  string // the path of krb5.conf, for KRB5_CONFIG
	folder  string
}

// CheckKerberosTools says what this machine lacks to run a KDC, or returns nil.
func CheckKerberosTools() error {
	for _, tool := range []string{"krb5kdc", "kdb5_util", "kadmin.local", "kinit"} {
		if _, err := exec.LookPath(kerberosTool(tool)); err != nil {
			return fmt.Errorf("a local KDC needs %s (on Debian: apt-get install krb5-kdc krb5-admin-server krb5-user)", tool)
		}
	}
	return nil
}

func kerberosTool(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	return "/usr/sbin/" + name // which is often only on root's PATH
}

// StartKDC starts a KDC on a free port. The caller must Stop it, which also removes its keytabs.
func StartKDC(ctx context.Context) (*KDC, error) {
	port, err := FreePort(0)
	if err = errors.Join(err, CheckKerberosTools()); err != nil {
		return nil, err
	}
	k := &KDC{Address: Loopback(port)}
	if k.folder, err = os.MkdirTemp("", "hsqld-kdc-"); err != nil {
		return nil, err
	}
	k.Config = filepath.Join(k.folder, "krb5.conf")
	err = errors.Join(
		os.WriteFile(k.Config, fmt.Appendf(nil, krb5Conf, k.Address, k.folder), 0o644),
		k.Run(ctx, "kdb5_util", "create", "-s", "-P", "throwaway"),
		k.Add(ctx, "hbase/localhost"),
	)
	if err == nil {
		k.process, err = startProcess(ctx, "KDC", k.folder, "commencing operation", k.command("krb5kdc", "-n"))
	}
	if err != nil {
		os.RemoveAll(k.folder)
		return nil, err
	}
	return k, nil
}

func (k *KDC) command(tool string, args ...string) []string {
	return append([]string{"env", "KRB5_CONFIG=" + k.Config, "KRB5_KDC_PROFILE=" + k.Config, kerberosTool(tool)}, args...)
}

// Run runs one of Kerberos's tools, such as kinit or kadmin.local, on this realm.
func (k *KDC) Run(ctx context.Context, tool string, args ...string) error {
	command := k.command(tool, args...)
	if out, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", tool, err, out)
	}
	return nil
}

// Add makes a principal, with further options for kadmin's addprinc, and its Keytab.
func (k *KDC) Add(ctx context.Context, name string, options ...string) error {
	args := append([]string{"addprinc", "-randkey", "+requires_preauth"}, options...)
	if err := k.Run(ctx, "kadmin.local", append(args, name)...); err != nil {
		return err
	}
	return k.Run(ctx, "kadmin.local", "ktadd", "-norandkey", "-k", k.Keytab(name), name)
}

// Keytab returns the path of a principal's keytab.
func (k *KDC) Keytab(name string) string {
	return filepath.Join(k.folder, strings.ReplaceAll(name, "/", "-")+".keytab")
}

// Secure returns o for an HBase that requires Kerberos, and offers a list of levels of protection.
func (k *KDC) Secure(o Options, protection string) Options {
	o = o.With(map[string]string{"hbase.security.authentication": "kerberos", "hbase.rpc.protection": protection})
	for _, server := range []string{"master", "regionserver"} {
		o.Site["hbase."+server+".kerberos.principal"] = "hbase/_HOST@" + Realm
		o.Site["hbase."+server+".keytab.file"] = k.Keytab("hbase/localhost")
	}
	o.CoreSite = map[string]string{"hadoop.security.authentication": "kerberos"} // Hadoop looks nowhere else
	o.JVMFlags = append(k.JVMFlags(), o.JVMFlags...)
	return o
}

// JVMFlags are what a Java server or client needs to use this realm.
func (k *KDC) JVMFlags() []string {
	return []string{"-Djava.security.krb5.conf=" + k.Config, "--add-exports=java.security.jgss/sun.security.krb5=ALL-UNNAMED"}
}

// Log returns the KDC's log, which has a line for each request.
func (k *KDC) Log() string { return string(k.readLog()) }
