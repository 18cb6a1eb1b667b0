package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/config"
)

const maxIncludeDepth = 8

// krb5Config is what a client needs of krb5.conf. gokrb5's own reader skips includes, and refuses
// whole files over settings that a client never uses.
type krb5Config struct {
	*config.Config
	cacheName string
}

// profile holds a krb5.conf's values in order, by their path, such as "realms EXAMPLE.COM kdc".
type profile map[string][]string

// loadConfig reads a list of files as MIT Kerberos does: some may be absent, and the first value wins.
func loadConfig(list string) (*krb5Config, error) {
	list = cmp.Or(list, os.Getenv("KRB5_CONFIG"), "/etc/krb5.conf")
	values := profile{}
	for _, path := range filepath.SplitList(list) {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := values.read(path, 0); err != nil {
			return nil, fmt.Errorf("reading krb5.conf: %w", err)
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("there are no Kerberos settings in %s; copy the cluster's krb5.conf there, or set KRB5_CONFIG to its path", list)
	}
	return values.config(), nil
}

func (p profile) read(path string, depth int) error {
	if depth > maxIncludeDepth {
		return fmt.Errorf("%s includes itself; remove that line", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var scope []string
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		key, value, assigns := strings.Cut(line, "=")
		key, value = strings.TrimSpace(key), strings.Trim(value, " \t\"")
		switch words := strings.Fields(line); {
		case line == "" || line[0] == '#' || line[0] == ';':
		case len(words) > 1 && (words[0] == "include" || words[0] == "includedir"):
			if err := p.include(strings.TrimSpace(line[len(words[0]):]), words[0] == "includedir", depth+1); err != nil {
				return err
			}
		case line[0] == '[':
			scope = []string{strings.Trim(words[0], "[]*")}
		case line[0] == '}' && len(scope) > 1:
			scope = scope[:len(scope)-1]
		case value == "{":
			scope = append(scope, key)
		case assigns && value != "":
			name := strings.Join(scope, " ") + " " + key
			p[name] = append(p[name], value)
		}
	}
	return nil
}

var includedName = regexp.MustCompile(`^([\w-]+|[^.].*\.conf)$`)

func (p profile) include(path string, isFolder bool, depth int) error {
	if !isFolder {
		return p.read(path, depth)
	}
	files, err := os.ReadDir(path)
	for _, file := range files {
		if err == nil && !file.IsDir() && includedName.MatchString(file.Name()) {
			err = p.read(filepath.Join(path, file.Name()), depth)
		}
	}
	return err
}

func (p profile) setting(key string) string { return cmp.Or(p["libdefaults "+key]...) }

func (p profile) config() *krb5Config {
	conf := config.New()
	defaults := &conf.LibDefaults
	defaults.DefaultRealm, defaults.DefaultTGSEnctypeIDs = p.setting("default_realm"), aesTypes
	defaults.DNSLookupKDC = !slices.Contains([]string{"false", "no", "n", "off", "nil", "0"}, strings.ToLower(p.setting("dns_lookup_kdc")))
	if limit, err := strconv.Atoi(p.setting("udp_preference_limit")); err == nil {
		defaults.UDPPreferenceLimit = max(limit, 1)
	}
	if skew, err := time.ParseDuration(p.setting("clockskew") + "s"); err == nil {
		defaults.Clockskew = skew
	}
	for _, name := range slices.Sorted(maps.Keys(p)) {
		switch path := strings.Fields(name); {
		case len(path) == 2 && path[0] == "domain_realm":
			conf.DomainRealm[strings.ToLower(path[1])] = p[name][0]
		case len(path) == 3 && path[0] == "realms" && path[2] == "kdc":
			realm := config.Realm{Realm: path[1]}
			for _, kdc := range p[name] {
				kdc, _, _ = strings.Cut(kdc, " ")
				if _, _, err := net.SplitHostPort(kdc); err != nil {
					kdc += ":88"
				}
				realm.KDC = append(realm.KDC, kdc)
			}
			conf.Realms = append(conf.Realms, realm)
		}
	}
	return &krb5Config{conf, p.setting("default_ccache_name")}
}
