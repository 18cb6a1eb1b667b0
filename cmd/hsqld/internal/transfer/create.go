package transfer

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hsqld/hsqld/internal/sqltext"
)

const (
	shortText = 255
	// The longest VARCHAR and VARBINARY that a row key holds.
	longKeyText, longKeyBytes = 8191, 32767

	bigintDigits                = 18
	maxPrecision, maxScale      = 65, 30
	maxFractionDigits, minWhole = 6, 12
)

var totalLabel = regexp.MustCompile(`(?i)^"\s*((grand |sub)?totals?|sum):?\s*"$`)

// createTable makes the table that the survey found, and shows its DDL.
func (im *importer) createTable(ctx context.Context, conn *sql.Conn) error {
	key, err := im.chooseKey()
	if err != nil {
		return err
	}
	var lines []string
	for _, c := range im.columns {
		if c.key && c.firstNull != nil {
			return c.firstNull.because("is no value, and a part of the key needs one")
		}
		if c.spoiler != nil && totalLabel.MatchString(c.spoiler.text) {
			return c.spoiler.because("seems to label a row of totals: remove that row, or create the table first")
		}
		typeName := c.chooseType()
		if im.Files && !c.key {
			typeName = map[bool]string{false: "LONGTEXT", true: "LONGBLOB"}[c.binary]
		}
		if c.domain, err = domainOf(ctx, typeName); err != nil {
			return err
		}
		if c.spoiler != nil {
			im.Note(c.spoiler.because("keeps the column as text").Error())
		}
		lines = append(lines, sqltext.Name(c.name)+" "+typeName)
	}
	if len(key) > 0 {
		lines = append(lines, "PRIMARY KEY ("+strings.Join(key, ", ")+")")
	}
	statement := fmt.Sprintf("CREATE TABLE %s (\n  %s\n)", im.table.quoted(), strings.Join(lines, ",\n  "))
	if slices.Contains(im.Columns, rowKeyField) {
		statement += " COMMENT 'hbase: encoding=text'"
	}
	im.Note(statement + ";")
	_, err = conn.ExecContext(ctx, statement)
	return err
}

// chooseKey marks the key's columns, and returns their quoted names.
func (im *importer) chooseKey() (quoted []string, err error) {
	names := im.Key
	if len(names) == 0 && im.Files {
		names = []string{im.columns[0].name}
	} else if len(names) == 0 {
		names = im.table.keyNames()
	}
	for _, name := range names {
		c, err := im.table.column(name, false, im.Spelling)
		if err != nil {
			return nil, fmt.Errorf("--key: %w", err)
		}
		c.key = true
		quoted = append(quoted, sqltext.Name(c.name))
	}
	return quoted, nil
}

// chooseType returns a type that holds every value that was seen, with room for more.
func (c *column) chooseType() string {
	if c.reading != nil {
		if name := c.reading.chooseType(); name != "" {
			return name
		}
	}
	c.reading = nil
	varying, long, longKey := "VARCHAR", "LONGTEXT", longKeyText
	if c.binary {
		varying, long, longKey = "VARBINARY", "LONGBLOB", longKeyBytes
	}
	switch {
	case c.longest <= shortText:
		return fmt.Sprintf("%s(%d)", varying, shortText)
	case c.key:
		return fmt.Sprintf("%s(%d)", varying, longKey)
	}
	return long
}

func (r *reading) chooseType() string {
	switch {
	case r.class == dateClass && !r.hasClock:
		return "DATE"
	case r.class == dateClass && r.scale == 0:
		return "DATETIME"
	case r.class == dateClass && r.scale <= maxFractionDigits:
		return fmt.Sprintf("DATETIME(%d)", (r.scale+2)/3*3)
	case r.class == dateClass:
		return ""
	case r.scale == 0 && !r.pastBigint:
		return "BIGINT"
	case r.scale <= maxScale && r.whole+r.scale <= maxPrecision:
		return fmt.Sprintf("DECIMAL(%d,%d)", max(r.whole, minWhole)+r.scale, r.scale)
	case !r.pastDouble:
		return "DOUBLE"
	}
	return ""
}
