package value

import (
	"bytes"
	"encoding/hex"
	"strings"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/zeebo/xxh3"
)

// Key returns a 128-bit digest, in hexadecimal, that is the same for rows that are not distinct.
func Key(ctx *sql.Context, row sql.Row, types []sql.Type) (string, error) {
	const longKey = 64 << 10
	var key []byte
	for i, v := range row {
		var err error
		if key, err = AppendKey(ctx, key, v, types[i]); err != nil {
			return "", err
		}
		if len(key) > longKey { // one large value may stand in any number of columns
			digest := xxh3.Hash128(key).Bytes()
			key = append(key[:0], digest[:]...)
		}
	}
	digest := xxh3.Hash128(key).Bytes()
	return hex.EncodeToString(digest[:]), nil
}

func canonical(ctx *sql.Context, v any, t sql.Type) (string, error) {
	if v == 0.0 { // or -0
		return "0", nil
	} else if f, ok := v.(float32); ok {
		v = float64(f) + 0
	} else if d, ok := v.(*apd.Decimal); ok {
		v, _ = new(apd.Decimal).Reduce(d)
		t = nil
	}
	s, err := String(ctx, v, t)
	text, ok := t.(sql.StringType)
	if err != nil || !ok || text.Collation() == sql.Collation_binary || text.Collation() == sql.Collation_utf8mb4_0900_bin {
		return s, err
	}
	if text.Collation().PadAttribute() == "PAD SPACE" {
		s = strings.TrimRight(s, " ")
	}
	var weights bytes.Buffer
	err = text.Collation().WriteWeightString(&weights, s)
	return weights.String(), err
}
