package main

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/hsqld/hsqld/internal/sample"
)

// relation is a TPC-H table. Its key is its first columns, which are integers.
type relation struct {
	name     string
	columns  []string // each a name and a type
	keyParts int
	splits   []int // of the first column
	rows     iter.Seq[[]any]
}

func (scale tpch) relations() []relation {
	var splits []int
	for region := 1; region < regionsPerTable; region++ {
		splits = append(splits, orderKey(scale.orderCount()*region/regionsPerTable))
	}
	columns := func(list string) []string { return strings.Split(strings.Join(strings.Fields(list), " "), ", ") }
	return []relation{
		{"PART", columns(`p_partkey INTEGER, p_name VARCHAR(55), p_mfgr VARCHAR(25), p_brand VARCHAR(10), p_type VARCHAR(25),
			p_size INTEGER, p_container VARCHAR(10), p_retailprice DECIMAL(15,2), p_comment VARCHAR(23)`), 1, nil, scale.parts},
		{"CUSTOMER", columns(`c_custkey INTEGER, c_name VARCHAR(25), c_address VARCHAR(40), c_nationkey INTEGER, c_phone VARCHAR(15),
			c_acctbal DECIMAL(15,2), c_mktsegment VARCHAR(10), c_comment VARCHAR(117)`), 1, nil, scale.customers},
		{"ORDERS", columns(`o_orderkey INTEGER, o_custkey INTEGER, o_orderstatus CHAR(1), o_totalprice DECIMAL(15,2), o_orderdate DATE,
			o_orderpriority VARCHAR(15), o_clerk VARCHAR(15), o_shippriority INTEGER, o_comment VARCHAR(79)`), 1, splits, scale.orders},
		{"LINEITEM", columns(`l_orderkey INTEGER, l_linenumber INTEGER, l_partkey INTEGER, l_suppkey INTEGER, l_quantity DECIMAL(15,2),
			l_extendedprice DECIMAL(15,2), l_discount DECIMAL(15,2), l_tax DECIMAL(15,2), l_returnflag CHAR(1), l_linestatus CHAR(1),
			l_shipdate DATE, l_commitdate DATE, l_receiptdate DATE, l_shipinstruct VARCHAR(25), l_shipmode VARCHAR(10),
			l_comment VARCHAR(44)`), 2, splits, scale.lines},
	}
}

const regionsPerTable = hosts / hostsPerRegion

// tables returns the relations in one layout. A query names each as NAME_$T.
func (scale tpch) tables(layout string, lay func(r relation, name string) table) table {
	all := table{hbaseName: fmt.Sprintf("TPCH_%s_%d", layout, scale.orderCount())}
	for _, r := range scale.relations() {
		member := lay(r, r.name+"_"+all.hbaseName)
		all.members, all.mapping = append(all.members, member), member.mapping
	}
	return all
}

func (r relation) names() (names []string) {
	for _, column := range r.columns {
		names = append(names, strings.Fields(column)[0])
	}
	return names
}

func (r relation) primaryKey() string {
	return "PRIMARY KEY (" + strings.Join(r.names()[:r.keyParts], ", ") + ")"
}

// plain lays the rows out as a Java program does with Bytes.toBytes, with the columns' names as qualifiers.
func (r relation) plain(name string) table {
	names, columns := r.names(), slices.Clone(r.columns)
	for i := r.keyParts; i < len(columns); i++ {
		columns[i] += fmt.Sprintf(" COMMENT 'hbase: cell=%s:%s'", family, names[i])
	}
	t := sample.Table{Name: name, Families: []string{family}, Rows: func(yield func(sample.Row) bool) {
		for values := range r.rows {
			var row sample.Row
			for i, v := range values {
				if i < r.keyParts {
					row.Key = append(row.Key, javaBytes(v)...)
				} else {
					row.Cells = append(row.Cells, sample.Cell{Family: family, Qualifier: names[i], Value: javaBytes(v)})
				}
			}
			if !yield(row) {
				return
			}
		}
	}}
	for _, split := range r.splits {
		t.Splits = append(t.Splits, javaBytes(split))
	}
	mapping := fmt.Sprintf("(%s, %s) COMMENT 'hbase: table=%s encoding=bytes'", strings.Join(columns, ", "), r.primaryKey(), name)
	return table{hbaseName: name, mapping: mapping, load: loadPlain(t)}
}

func javaBytes(v any) []byte {
	switch v := v.(type) {
	case int:
		return binary.BigEndian.AppendUint32(nil, uint32(v))
	case time.Time:
		return binary.BigEndian.AppendUint64(nil, uint64(v.UnixMilli()))
	case cents: // the scale, and the fewest bytes that hold the number and its sign
		size := bits.Len(uint(max(v, ^v)))/8 + 1
		return append(javaBytes(2), binary.BigEndian.AppendUint64(nil, uint64(v))[8-size:]...)
	}
	return []byte(v.(string))
}

// inPhoenix has Phoenix create and write the table, with its defaults.
func (r relation) inPhoenix(name string) table {
	columns := slices.Clone(r.columns)
	for i := range r.keyParts {
		columns[i] += " NOT NULL"
	}
	create := fmt.Sprintf("CREATE TABLE IF NOT EXISTS %s (%s CONSTRAINT pk %s)", name, strings.Join(columns, ", "), r.primaryKey())
	if r.splits != nil {
		create += " SPLIT ON (" + strings.ReplaceAll(strings.Trim(fmt.Sprint(r.splits), "[]"), " ", ", ") + ")"
	}
	return table{hbaseName: name, load: func(_ context.Context, b *bench) error {
		if _, err := b.phoenix.call("execute", create); err != nil {
			return err
		}
		b.phoenix.send("upsert", "UPSERT INTO "+name+" VALUES (?"+strings.Repeat(", ?", len(columns)-1)+")")
		for values := range r.rows {
			for i, v := range values {
				if day, ok := v.(time.Time); ok {
					values[i] = day.Format(time.DateOnly)
				}
			}
			b.phoenix.send(asText(values...)...)
		}
		_, err := b.phoenix.call()
		return err
	}}
}
