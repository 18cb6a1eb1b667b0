package kerberos

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jcmturner/gokrb5/v8/config"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/krberror"
	"github.com/jcmturner/gokrb5/v8/messages"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fails(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestConfig(t *testing.T) {
	included := t.TempDir()
	write(t, filepath.Join(included, "site.conf"), "[libdefaults]\ndefault_realm = A.TEST\n[realms]\nA.TEST = {\nkdc = one.test\n}\n")
	write(t, filepath.Join(included, "old.conf.bak"), "[libdefaults]\ndefault_realm = OLD.TEST\n")
	main := write(t, filepath.Join(t.TempDir(), "krb5.conf"), "includedir "+included+`
[libdefaults]
  default_realm = B.TEST
  dns_canonicalize_hostname = fallback
  default_ccache_name = KEYRING:persistent:%{uid}
[realms]
  A.TEST = {
    auth_to_local_names = {
      kdc = root
    }
    kdc = two.test:750
  }
[domain_realm]
  .b.test = B.TEST
`)
	t.Setenv("KRB5_CONFIG", filepath.Join(included, "absent")+string(os.PathListSeparator)+main)
	t.Setenv("KRB5CCNAME", "")
	conf, err := loadConfig("")
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]config.Realm{{Realm: "A.TEST", KDC: []string{"one.test:88", "two.test:750"}}}, conf.Realms); diff != "" {
		t.Error(diff)
	}
	if conf.LibDefaults.DefaultRealm != "A.TEST" || conf.ResolveRealm("host.b.test") != "B.TEST" {
		t.Errorf("got the realms %s and %s", conf.LibDefaults.DefaultRealm, conf.ResolveRealm("host.b.test"))
	}
	_, err = loadCache(Options{}, conf)
	fails(t, err, "is not a file; set KRB5CCNAME")
	_, err = loadConfig(write(t, main, "include "+main))
	fails(t, err, "includes itself")
}

func TestBadFilesAreExplainedAndNeverQuoted(t *testing.T) {
	folder, conf := t.TempDir(), profile{"libdefaults default_realm": {"A.TEST"}}.config()
	keys := keytab.New()
	for name, kind := range map[string]int32{"new": aesTypes[0], "old": etypeID.RC4_HMAC} {
		if err := keys.AddEntry(name, "A.TEST", "password", time.Now(), 1, kind); err != nil {
			t.Fatal(err)
		}
	}
	data, _ := keys.Marshal()
	load := func(principal string, content []byte) error {
		_, _, err := loadKeytab(Options{Principal: principal, Keytab: write(t, filepath.Join(folder, "keytab"), string(content))}, conf)
		return err
	}
	fails(t, load("", data), "choose one with --principal")
	fails(t, load("old", data), "no AES key")
	for size := range data {
		err := load("absent", data[:size])
		if err == nil || strings.Contains(err.Error(), string(keys.Entries[0].Key.KeyValue[:4])) {
			t.Fatalf("a keytab cut to %d bytes: %v", size, err)
		}
		cache := write(t, filepath.Join(folder, "cache"), "\x05\x04\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x09A"[:size%18])
		_, err = loadCache(Options{Cache: cache}, conf)
		fails(t, err, "damaged")
	}
}

func TestTheKDCsCodes(t *testing.T) {
	for code, words := range map[int32]string{
		errorcode.KRB_AP_ERR_SKEW: "NTP", errorcode.KDC_ERR_CLIENT_REVOKED: "locked", errorcode.KDC_ERR_POLICY: "KDC_ERR_POLICY",
	} {
		fails(t, explainKDC(krberror.Errorf(messages.KRBError{ErrorCode: code}, krberror.KDCError, "AS Exchange Error")), words)
	}
}
