package kerberos

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const (
	wrongKey = "the keytab's key is not the one that the KDC has; " +
		"give --keytab the newest keytab, since each ktadd or change of password makes older ones useless"
	wrongClock = "this machine's clock and the KDC's differ by more than Kerberos allows (five minutes by default); set both by NTP"
	wrongRealm = "check the realm's name and its kdc lines in krb5.conf"
)

// kdcFailures is searched in order. gokrb5 keeps only the text of a cause.
var kdcFailures = []struct{ sign, words string }{
	{"KDC_ERR_C_PRINCIPAL_UNKNOWN", "the KDC does not know that principal; check --principal, and its realm"},
	{"KDC_ERR_S_PRINCIPAL_UNKNOWN", "the KDC does not know that principal; give the cluster's own --hbase-site, " +
		"or set --hbase-principal to its hbase.regionserver.kerberos.principal"},
	{"KRB_AP_ERR_SKEW", wrongClock},
	{"KRB_AP_ERR_TKT_NYV", wrongClock},
	{"KDC_ERR_NEVER_VALID", wrongClock},
	{"clock skew", wrongClock},
	{"KDC_ERR_PREAUTH_FAILED", wrongKey},
	{"error decrypting EncPart of AS_REP", wrongKey},
	{"matching key not found", wrongKey},
	{"KDC_ERR_CLIENT_REVOKED", "the account is locked or disabled; ask the KDC's administrator to unlock it"},
	{"KDC_ERR_NAME_EXP", "the account has expired; ask the KDC's administrator to extend it"},
	{"KDC_ERR_KEY_EXPIRED", "the account's key has expired; get a new keytab"},
	{"KRB_AP_ERR_TKT_EXPIRED", "the login has expired; run kinit again, or give --keytab"},
	{"KDC_ERR_ETYPE_NOSUPP", "the KDC has no AES key for that principal, and hsqld uses no weaker kind; give the principal AES keys"},
	{"no KDC", "no KDC is known for the realm; " + wrongRealm},
	{"any defined KDCs", "no KDC is known for the realm; " + wrongRealm},
}

var kdcCode = regexp.MustCompile(`K(DC|RB)_\w*ERR_\w+[^<]*`)

// explainKDC puts gokrb5's error into plain words. It passes on only parts that can hold no secret.
func explainKDC(err error) error {
	text := err.Error()
	for _, known := range kdcFailures {
		if strings.Contains(text, known.sign) {
			return errors.New(known.words)
		}
	}
	if code := kdcCode.FindString(text); code != "" {
		return fmt.Errorf("the KDC refused with %.200q; its log says why", code)
	}
	if strings.Contains(text, "Networking_Error") {
		return fmt.Errorf("the KDC cannot be reached (%s); %s", text[strings.LastIndex(text, ": ")+2:], wrongRealm)
	}
	return errors.New("the KDC's reply is not valid; " + wrongRealm)
}
