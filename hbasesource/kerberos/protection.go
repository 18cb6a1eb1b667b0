package kerberos

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Protection is one of SASL's levels, or a set of them, with the bits that SASL gives them.
type Protection byte

// The levels, from the weakest.
const (
	Authentication Protection = 1 << iota // only the login is protected
	Integrity                             // messages are signed
	Privacy                               // messages are signed and encrypted

	anyLevel = Authentication | Integrity | Privacy
)

var levelNames = []string{"authentication", "integrity", "privacy"}

// ParseProtection reads a list such as hbase.rpc.protection. An empty list gives the empty set.
func ParseProtection(list string) (set Protection, err error) {
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		level := slices.Index(levelNames, strings.ToLower(name))
		if level < 0 {
			return 0, fmt.Errorf("%q is not a level of protection; the levels are %s", name, anyLevel)
		}
		set |= 1 << level
	}
	return set, nil
}

func (p Protection) String() string {
	var names []string
	for level, name := range levelNames {
		if p&(1<<level) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

func (p Protection) strongest() Protection { return 1 << bits.Len8(uint8(p)) >> 1 }

// choose returns the strongest of the wanted levels that is offered, or else one stronger than the
// weakest of them. With none wanted, it returns the strongest offered.
func choose(wanted, offered Protection) (Protection, error) {
	offered &= anyLevel
	if both := wanted & offered; both != 0 {
		return both.strongest(), nil
	}
	if best := offered.strongest(); best > wanted&-wanted {
		return best, nil
	}
	return 0, fmt.Errorf("the server offers only the protection %q, which is weaker than %q; "+
		"raise the cluster's hbase.rpc.protection, or lower --hbase-protection", offered, wanted)
}
