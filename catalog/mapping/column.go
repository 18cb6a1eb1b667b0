package mapping

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/hsqld/hsqld/catalog/codec"
	"github.com/hsqld/hsqld/hbasesource"
)

// Role says which piece of an HBase row a column shows.
type Role uint8

// The roles.
const (
	KeyPart     Role = iota
	CellValue        // the value of Cell
	CellTime         // when Cell was written
	WholeFamily      // the cells of Cell.Family, as a JSON object
	RawRow           // the row's key and its Wanted cells, as hbasesource.Row.Bytes gives them
)

// Column is a compiled ColumnDefinition.
type Column struct {
	Name  string
	Type  sql.Type
	Codec *codec.Codec
	Role  Role
	Part  int                // a KeyPart's place in the key
	Cell  hbasesource.Column // of the other roles
	Slot  int                // if not 0, the value is in this slot of a cell that Phoenix packed

	Wanted Wanted // of a RawRow

	Absent      codec.Value // what a missing cell reads as
	Nullable    bool
	InvalidNull bool
	// Native columns compare in SQL as their codec.Values do, so HBase and the batch code may
	// filter, group and sort them. The others are left to the SQL engine's own comparisons.
	Native bool
	// EncodingAssumed is set where neither the column nor the table says how a number is stored.
	EncodingAssumed bool

	spec   codec.Spec
	member func(codec.Value) error
}

func compileColumn(definition ColumnDefinition, part int, shared options, kind Kind) (*Column, error) {
	own, err := parseOptions(definition.Comment, columnKeys)
	if err != nil {
		return nil, err
	}
	c := &Column{Name: definition.Name, Part: part, Absent: codec.Value{Null: true}}
	if c.Type, err = definition.sqlType(); err != nil {
		return nil, err
	}
	invalid, err := own.choice("invalid", "null")
	if err != nil {
		return nil, err
	}
	c.InvalidNull = invalid == "null"
	c.Nullable = c.InvalidNull || !definition.NotNull && part < 0
	if c.InvalidNull && definition.NotNull && part < 0 {
		return nil, errors.New("invalid=null contradicts NOT NULL; remove one")
	}
	c.Native, c.member = comparesAsStored(c.Type), memberTest(c.Type)
	if err := c.place(own, kind); err != nil {
		return nil, err
	}
	if err := c.chooseCodec(own, shared); err != nil {
		return nil, err
	}
	// Phoenix's key parts of variable length can be NULL, and all of OrderedBytes', whatever is declared.
	if nulls := c.Codec.NullCells(); part >= 0 && !nulls.Empty() && (c.Codec.Width() == 0 || !nulls.Contains(nil)) {
		c.Nullable = true
	}
	return c, c.readExtras(own)
}

// place finds the column's role and cell.
func (c *Column) place(own options, kind Kind) error {
	var given []string
	for _, key := range []string{"cell", "family", "timestamp"} {
		if own.has(key) {
			given = append(given, key)
		}
	}
	switch {
	case c.Part >= 0 && len(given) > 0:
		return fmt.Errorf("a key part lies in the row key and in no cell; remove %s=", given[0])
	case c.Part >= 0:
		return nil
	case len(given) > 1:
		return fmt.Errorf("%s= and %s= exclude each other; keep one", given[0], given[1])
	case own.has("order"):
		return errors.New("order= applies only to key parts; remove it")
	case own.has("family"):
		if c.Role, c.Cell.Family = WholeFamily, strings.TrimSuffix(own.bytes("family"), ":"); !types.IsJSON(c.Type) {
			return errors.New("family= gives a JSON object; declare the column JSON")
		}
		return nil
	case own.has("timestamp"):
		c.Role = CellTime
		return c.placeAt(own.bytes("timestamp"))
	case own.has("cell"):
		c.Role = CellValue
		return c.placeAt(own.bytes("cell"))
	case kind == Owned:
		c.Role = CellValue
		return c.placeAt(ownedCell(c.Name))
	}
	if c.Role = CellValue; c.placeAt(c.Name) != nil {
		return fmt.Errorf("it names no cell; add COMMENT 'hbase: cell=FAMILY:%s', or put it in the PRIMARY KEY", c.Name)
	}
	return nil
}

func (c *Column) placeAt(cell string) error {
	family, qualifier, ok := strings.Cut(cell, ":")
	if !ok || family == "" {
		return fmt.Errorf("%q is not a cell; write family:qualifier, or family: for the empty qualifier", cell)
	}
	c.Cell = hbasesource.Column{Family: family, Qualifier: qualifier}
	return nil
}

func (c *Column) chooseCodec(own, shared options) error {
	stored, err := storedType(c.Type)
	if err != nil {
		return err
	}
	encodings := []string{string(codec.Bytes), string(codec.AsText), string(codec.Phoenix), string(codec.Ordered)}
	ownEncoding, ownErr := own.choice("encoding", encodings...)
	sharedEncoding, sharedErr := shared.choice("encoding", encodings...)
	order, orderErr := own.choice("order", "asc", "desc")
	if err := cmp.Or(ownErr, sharedErr, orderErr); err != nil {
		return err
	}
	spec := codec.Spec{
		Type:       stored,
		Encoding:   codec.Encoding(cmp.Or(ownEncoding, sharedEncoding, string(codec.Bytes))),
		Format:     own.bytes("format"),
		Descending: order == "desc",
	}
	if spec.Format == "canonical" {
		spec.Format, spec.Canonical = "", true
	}
	switch {
	case c.Role == CellTime && stored.Kind != codec.Datetime && stored != (codec.Type{Kind: codec.Int, Size: 8}):
		return errors.New("timestamp= gives milliseconds; declare the column DATETIME(3), TIMESTAMP(3) or BIGINT")
	case c.Role == CellTime || c.Role == WholeFamily:
		spec.Encoding = codec.Bytes
	case stored.Kind != codec.Text && stored.Kind != codec.Binary:
		c.EncodingAssumed = ownEncoding+sharedEncoding == "" && !strings.Contains(spec.Format, "%")
	}
	c.spec = spec
	c.Codec, err = codec.New(spec)
	return err
}

// readExtras reads the keys with which a mapping spells out Phoenix's packed cells and defaults.
func (c *Column) readExtras(own options) (err error) {
	if c.Role != CellValue && (own.has("slot") || own.has("absent")) {
		return errors.New("slot= and absent= apply only to a cell's value; remove them")
	}
	if c.Slot, err = own.number("slot", math.MaxInt32); err != nil || !own.has("absent") {
		return err
	}
	if c.Absent, err = c.Codec.Decode([]byte(own.bytes("absent")), new([]byte)); err != nil {
		return fmt.Errorf("absent=: %w", err)
	}
	return nil
}
