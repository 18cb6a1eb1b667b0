package discovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/hbasesource/span"
)

var oneCheck = quota{rows: 500, bytes: 1 << 20}

// CheckEncoding reads a table's first rows through a new mapping, and refuses the mapping if it
// would take text for binary numbers, or if it does not fit most of the keys.
func CheckEncoding(ctx context.Context, client *hbasesource.Client, table *mapping.Table) error {
	scan := hbasesource.Scan{Table: table.Source, Keys: span.All(), Families: table.Families}
	for _, c := range table.Columns {
		if c.EncodingAssumed && c.Role == mapping.CellValue && !slices.Contains(scan.Cells, c.Cell) {
			scan.Cells = append(scan.Cells, c.Cell)
		}
	}
	head, err := readHead(ctx, client, scan, oneCheck)
	if errors.Is(err, hbasesource.ErrNoFamily) {
		err = explainFamily(table, listFamilies(ctx, client, table.Source), err)
	}
	if err == nil {
		err = checkRows(table, head.rows)
	}
	if err != nil {
		return fmt.Errorf("mapping of %s: %w", table, err)
	}
	return nil
}

func explainFamily(table *mapping.Table, families []string, cause error) error {
	for _, c := range table.Columns {
		if c.Role != mapping.KeyPart && len(families) > 0 && !slices.Contains(families, c.Cell.Family) {
			return fmt.Errorf("column %s: %w %s in the HBase table %s; its families are %s", c.Name, hbasesource.ErrNoFamily,
				shown(c.Cell.Family), table.Source, span.Escape([]byte(strings.Join(families, ", "))))
		}
	}
	return cause
}

func checkRows(table *mapping.Table, rows []row) error {
	parts, err := splitKeys(table, rows)
	if err != nil {
		return err
	}
	for _, c := range table.Columns {
		switch {
		case !c.EncodingAssumed || c.Slot != 0:
		case c.Role == mapping.KeyPart:
			err = checkNotText(c, parts[c.Part])
		default:
			err = checkNotText(c, valuesOf(rows, c.Cell))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// splitKeys returns the bytes found for each key part, or an error if most keys do not split.
func splitKeys(table *mapping.Table, rows []row) ([][]string, error) {
	values, parts := make([][]string, len(table.KeyColumns)), make([][]byte, len(table.KeyColumns))
	var misfits []string
	var cause error
	for _, r := range rows {
		err, refused := table.Key.Split([]byte(r.key), parts), false
		for i, part := range parts {
			if part != nil {
				values[i] = append(values[i], string(part))
			} else if c := table.Columns[table.KeyColumns[i]]; !c.InvalidNull && !refused {
				if refused, misfits = true, append(misfits, r.key); cause == nil {
					cause = fmt.Errorf("column %s: %w", c.Name, err)
				}
			}
		}
	}
	if 2*len(misfits) <= len(rows) {
		return values, nil
	}
	return nil, fmt.Errorf("%d of the first %d row keys do not fit the PRIMARY KEY, such as %s (%w). %s",
		len(misfits), len(rows), shown(misfits[0]), cause, keyCure(table, misfits))
}

func keyCure(table *mapping.Table, keys []string) string {
	var options []string
	if separator := findSeparator(keys); separator != "" && len(table.KeyColumns) > 1 {
		options = []string{"separator", separator}
	}
	if all(keys, isText) && slices.ContainsFunc(table.KeyColumns, func(i int) bool { return table.Columns[i].EncodingAssumed }) {
		options = append(options, "encoding", "text")
	}
	const infer = "hsqld infer suggests a mapping that fits"
	if len(options) == 0 {
		return infer
	}
	return fmt.Sprintf("They look like '%s'; %s", mapping.Comment(options...), infer)
}

func checkNotText(c *mapping.Column, values []string) error {
	values = slices.DeleteFunc(values, func(value string) bool { return value == "" })
	texts := slices.DeleteFunc(slices.Clone(values), func(value string) bool {
		// One or two bytes of a true number are often letters by chance.
		byChance := len(value) <= 2 && len(value) == c.Codec.Width() && !isDigits(strings.TrimPrefix(value, "-"))
		return byChance || !isText(value)
	})
	if 2*len(texts) <= len(values) {
		return nil
	}
	return fmt.Errorf("column %s: %d of %d sampled values look like text, such as %s, but would be read as binary; "+
		"add encoding=text to the comment of the column or the table, or encoding=bytes to insist",
		c.Name, len(texts), len(values), shown(texts[0]))
}

func isDigits(value string) bool { return value != "" && strings.Trim(value, "0123456789") == "" }

// shown spells the start of stored bytes in printable ASCII.
func shown(value string) string {
	const most = 40
	if len(value) > most {
		return span.Quote([]byte(value[:most])) + "..."
	}
	return span.Quote([]byte(value))
}
