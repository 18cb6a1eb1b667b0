// Package timetype is MySQL's TIME(n), for columns and expressions alike. go-mysql-server has only TIME(6).
package timetype

import (
	"fmt"
	"time"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"
	"github.com/dolthub/vitess/go/sqltypes"
)

const maxFraction = 6

// Type is TIME with so many fraction digits.
type Type struct {
	types.TimeType
	fraction int
}

// New returns TIME(fraction), or TIME(6) for more.
func New(fraction int) Type { return Type{types.Time, min(fraction, maxFraction)} }

// Parse returns the type whose String is name.
func Parse(name string) (Type, bool) {
	for fraction := range maxFraction + 1 {
		if t := New(fraction); t.String() == name {
			return t, true
		}
	}
	return Type{}, false
}

// Precision returns the number of fraction digits.
func (t Type) Precision() int { return t.fraction }

// Equals implements sql.Type.
func (t Type) Equals(other sql.Type) bool { return other == sql.Type(t) }

func (t Type) String() string {
	if t.fraction == 0 {
		return "time"
	}
	return fmt.Sprintf("time(%d)", t.fraction)
}

// SQL implements sql.Type.
func (t Type) SQL(_ *sql.Context, dest []byte, v any) (sqltypes.Value, error) {
	if v == nil {
		return sqltypes.NULL, nil
	}
	span, err := t.ConvertToTimespan(v)
	return sqltypes.MakeTrusted(sqltypes.Time, append(dest, t.Format(span.AsTimeDuration())...)), err
}

// Format prints a value, and leaves off any digits that the type lacks.
func (t Type) Format(d time.Duration) string {
	if d < 0 {
		return "-" + t.Format(-d)
	}
	seconds := int(d / time.Second)
	text := fmt.Sprintf("%02d:%02d:%02d.%06d", seconds/3600, seconds/60%60, seconds%60, (d % time.Second).Microseconds())
	if t.fraction == 0 {
		return text[:len(text)-len(".000000")]
	}
	return text[:len(text)-maxFraction+t.fraction]
}
