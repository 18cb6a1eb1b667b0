package kerberos

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/credentials"
	"github.com/jcmturner/gokrb5/v8/keytab"
)

// loadKeytab returns the keys, and the principal to log in as.
func loadKeytab(options Options, conf *krb5Config) (keys *keytab.Keytab, who principal, err error) {
	data, err := os.ReadFile(options.Keytab)
	if err != nil {
		return nil, who, fmt.Errorf("cannot read the keytab: %w; check --keytab", err)
	}
	damaged := fmt.Errorf("%s is not a keytab, or is damaged; check --keytab with klist -k", options.Keytab)
	defer catch(&err, damaged)
	keys = keytab.New()
	if keys.Unmarshal(data) != nil || len(keys.Entries) == 0 { // gokrb5's error quotes the file, keys and all
		return nil, who, damaged
	}
	var held []string
	for _, entry := range keys.Entries {
		held = append(held, entry.Principal.String())
	}
	slices.Sort(held)
	held = slices.Compact(held)
	who = parsePrincipal(cmp.Or(options.Principal, held[0]), conf.LibDefaults.DefaultRealm)
	switch {
	case options.Principal == "" && len(held) > 1:
		err = fmt.Errorf("the keytab %s is for %q; choose one with --principal", options.Keytab, held)
	case !slices.Contains(held, who.String()):
		err = fmt.Errorf("the keytab %s has no key for %s, only for %q; correct --principal or --keytab", options.Keytab, who, held)
	case len(keyTypes(keys, who)) == 0:
		err = fmt.Errorf("the keytab %s has no AES key for %s, and hsqld uses no weaker kind; make it again with AES keys", options.Keytab, who)
	}
	return keys, who, err
}

// keyTypes lists the kinds of AES key that a keytab has for a principal.
func keyTypes(keys *keytab.Keytab, who principal) []int32 {
	return slices.DeleteFunc(slices.Clone(aesTypes), func(kind int32) bool {
		_, _, err := keys.GetEncryptionKey(who.parts(), who.realm, 0, kind)
		return err != nil
	})
}

// loadCache returns the login that kinit left. It is never held on to: the file may be renewed at any time.
func loadCache(options Options, conf *krb5Config) (own *ticket, err error) {
	const cure = "run kinit, or give --keytab"
	name := cmp.Or(options.Cache, os.Getenv("KRB5CCNAME"), conf.cacheName, "/tmp/krb5cc_%{uid}")
	path := strings.ReplaceAll(strings.TrimPrefix(name, "FILE:"), "%{uid}", strconv.Itoa(os.Getuid()))
	if kind, _, typed := strings.Cut(path, ":"); typed && len(kind) > 1 && !strings.Contains(kind, "/") {
		return nil, fmt.Errorf("the ticket cache %s is not a file; set KRB5CCNAME=FILE:PATH and %s", path, cure)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("there is no Kerberos ticket (%w); %s", err, cure)
	}
	damaged := fmt.Errorf("%s is not a ticket cache, or is damaged; %s", path, cure)
	defer catch(&err, damaged)
	var cache credentials.CCache
	if cache.Unmarshal(slices.Clip(data)) != nil {
		return nil, damaged
	}
	who := principal{cache.GetClientPrincipalName().PrincipalNameString(), cache.GetClientRealm()}
	entry, found := cache.GetEntry(granter(who.realm, who.realm).parts())
	switch {
	case options.Principal != "" && parsePrincipal(options.Principal, conf.LibDefaults.DefaultRealm) != who:
		return nil, fmt.Errorf("the ticket in %s is for %s, not for --principal %s; %s", path, who, options.Principal, cure)
	case !found:
		return nil, damaged
	case time.Now().After(entry.EndTime):
		return nil, fmt.Errorf("the ticket of %s in %s has expired; %s", who, path, cure)
	}
	own = &ticket{key: entry.Key, owner: who}
	if own.Unmarshal(entry.Ticket) != nil {
		return nil, damaged
	}
	return own, nil
}
