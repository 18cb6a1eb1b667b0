package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource"
)

const (
	// OwnedFamily holds the cells of an owned table, unless a column names another.
	OwnedFamily = "d"
	// MarkerQualifier names the hidden cell that keeps a row, or that INSERT tests.
	MarkerQualifier = "_hsqld"
)

var (
	familyName = regexp.MustCompile(`^\w[\w.-]{0,126}$`)
	hiddenKey  = ColumnDefinition{Name: "hidden row key ", Type: "varbinary(16)", NotNull: true}
)

// Kind returns Mapped if a user's definition names an HBase table, and else Owned.
func (d Definition) Kind() Kind {
	if shared, err := parseOptions(d.Comment, tableKeys); err == nil && !shared.has("table") {
		return Owned
	}
	return Mapped
}

// Keyless reports whether the table's key is a hidden column, which follows those of its Definition.
func (t *Table) Keyless() bool { return len(t.Definition.Key) == 0 }

// ownedCell returns the cell that a column's name stands for in an owned table.
func ownedCell(name string) string {
	if family, _, ok := strings.Cut(name, ":"); ok && familyName.MatchString(family) {
		return name
	}
	return OwnedFamily + ":" + name
}

// Settings is what an owned table asks of HBase.
type Settings struct {
	Families []hbasesource.Family
	Splits   [][]byte
}

// Digest returns a short text that differs between different settings.
func (s Settings) Digest() string { return fmt.Sprintf("%x", xxh3.HashString(fmt.Sprint(s))) }

// Settings reads an owned table's families, splits=, versions=, ttl= and compression=.
func (t *Table) Settings() (settings Settings, err error) {
	shared, err := parseOptions(t.Definition.Comment, tableKeys)
	versions, versionsErr := shared.number("versions", math.MaxInt32)
	ttl, ttlErr := shared.number("ttl", math.MaxInt32-1)
	compression, compressionErr := shared.choice("compression", "none", "gz", "snappy", "lz4", "zstd", "lzo", "bzip2", "lzma", "brotli")
	if err := cmp.Or(err, versionsErr, ttlErr, compressionErr); err != nil {
		return settings, err
	}
	names := []string{OwnedFamily}
	for _, column := range t.Columns {
		if column.Role != KeyPart {
			names = append(names, column.Cell.Family)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !familyName.MatchString(name) {
			return settings, fmt.Errorf("%q cannot name a new family; use up to 127 letters, digits, '_', '-' and '.'", name)
		}
		settings.Families = append(settings.Families, hbasesource.Family{
			Name: name, Versions: max(versions, 1), TTL: time.Duration(ttl) * time.Second, Compression: strings.ToUpper(compression),
		})
	}
	for split := range strings.SplitSeq(shared["splits"], ",") {
		settings.Splits = append(settings.Splits, []byte(unescape(split)))
	}
	if !shared.has("splits") {
		for _, bucket := range t.Key.Buckets() {
			settings.Splits = append(settings.Splits, bucket.Start)
		}
	}
	return settings, nil
}

// Plain returns the same columns and key without their mapping, as the definition of an owned table.
func (d Definition) Plain() Definition {
	d = d.Clone()
	d.Comment = withoutMapping(d.Comment)
	for i := range d.Columns {
		d.Columns[i].Comment = withoutMapping(d.Columns[i].Comment)
	}
	return d
}

func withoutMapping(comment string) string {
	if at := marker.FindStringIndex(comment); at != nil {
		return strings.TrimSpace(comment[:at[0]])
	}
	return comment
}

// Settle adds to the comment of an owned table's new or changed column what its name and type do
// not give it: a cell that no other column has or had, and a format that keeps every digit.
func (d Definition) Settle(index int) error {
	column := &d.Columns[index]
	shared, sharedErr := parseOptions(d.Comment, tableKeys)
	own, ownErr := parseOptions(column.Comment, columnKeys)
	sqlType, typeErr := column.sqlType()
	if err := cmp.Or(sharedErr, ownErr, typeErr); err != nil {
		return fmt.Errorf("column %s: %w", column.Name, err)
	}
	stored, _ := storedType(sqlType) // Compile reports a type that cannot be stored
	encoding := codec.Encoding(strings.ToLower(cmp.Or(own["encoding"], shared["encoding"])))
	fine := stored.Kind == codec.Time || stored.Kind == codec.Datetime && stored.Scale > 3 && encoding != codec.Phoenix
	if fine && encoding != codec.AsText && !own.has("format") && !own.has("timestamp") {
		column.Comment = withPair(column.Comment, "format", codec.FormatMicros)
	}
	if d.KeyPart(column.Name) >= 0 || own.has("family") || own.has("timestamp") {
		return nil
	}
	if own.has("cell") {
		if slices.Contains(d.Dropped, spell(own.bytes("cell"))) {
			return fmt.Errorf("the cell %s holds the values of a dropped column; give %s another cell=, or none", own["cell"], column.Name)
		}
		return nil
	}
	natural := ownedCell(column.Name)
	cell := natural
	for n := 2; d.isTaken(cell, index); n++ {
		cell = natural + "~" + strconv.Itoa(n)
	}
	if cell != natural {
		column.Comment = withPair(column.Comment, "cell", cell)
	}
	return nil
}

func (d Definition) isTaken(cell string, except int) bool {
	for i := range d.Columns {
		if i != except && d.cellOf(i) == cell {
			return true
		}
	}
	return slices.Contains(d.Dropped, spell(cell)) || strings.HasSuffix(cell, ":"+MarkerQualifier)
}

// cellOf returns the cell that holds the values of an owned table's column, or "".
func (d Definition) cellOf(index int) string {
	column := d.Columns[index]
	switch own, _ := parseOptions(column.Comment, columnKeys); {
	case own.has("cell"):
		return own.bytes("cell")
	case own.has("family") || own.has("timestamp") || d.KeyPart(column.Name) >= 0:
		return ""
	}
	return ownedCell(column.Name)
}

// Drop removes a column. An owned table remembers its cell, so that no later column gets it.
func (d *Definition) Drop(index int) error {
	switch name := d.Columns[index].Name; {
	case d.KeyPart(name) >= 0:
		return fmt.Errorf("%s is a part of the row key, so it cannot be dropped; create another table or mapping instead", name)
	case len(d.Columns) == 1:
		return errors.New("a table's only column cannot be dropped; use DROP TABLE")
	}
	if cell := d.cellOf(index); cell != "" && d.Kind() == Owned && !d.isTaken(cell, index) {
		d.Dropped = append(d.Dropped, spell(cell))
	}
	d.Columns = slices.Delete(d.Columns, index, index+1)
	return nil
}

// SetAbsent makes the rows that lack a column's cell read as if it held these bytes.
func (d Definition) SetAbsent(index int, cell []byte) {
	d.Columns[index].Comment = withPair(d.Columns[index].Comment, "absent", string(cell))
}

// IsLeftover reports whether a cell is the hidden marker or belongs to a dropped column.
func (t *Table) IsLeftover(cell hbasesource.Column) bool {
	return cell.Qualifier == MarkerQualifier || slices.Contains(t.Definition.Dropped, cell.String())
}
