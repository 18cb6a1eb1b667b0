package sample

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hsqld/hsqld/catalog/mapping"
)

// dailyCounts has a count for each of three customers and 319 days, under a key such as
// "c41e4:1:20130201". Every month has 29 days, so one of them is no date.
func dailyCounts() Table {
	var rows []Row
	for i, hash := range []string{"c41e4", "d07b9", "e5a23"} {
		customer := i + 1
		for month := 1; month <= 11; month++ {
			for day := 1; day <= 29; day++ {
				count := 100*customer*customer + (day-1)*month
				rows = append(rows, Row{
					Key:   fmt.Appendf(nil, "%s:%d:2013%02d%02d", hash, customer, month, day),
					Cells: []Cell{{"stats", "count", []byte(strconv.Itoa(count))}},
				})
			}
		}
	}
	return Table{Name: "test_table", Families: []string{"stats"}, Rows: slices.Values(rows)}
}

func greetings() Table {
	return folder("files", file("file01", "Hello world Bye world\n"), file("file02", "Hello Hadoop Bye Hadoop\n"))
}

func sources() Table {
	return folder("sources",
		file("Count.java", "for (Result row : table.getScanner(scan)) {\n\tcounts[0]++;\n}\n"),
		file("Lookup.java", "Result row = table.get(new Get(key));\nlog.info(\"row {}\", row);\n"),
		file("notes.txt", "A table holds rows, and a row holds cells.\n"),
	)
}

func file(name, body string) Row {
	return Row{Key: []byte(name), Cells: []Cell{{"d", "body", []byte(body)}}}
}

// folder is a table with the columns that "hsqld import --files" makes.
func folder(name string, files ...Row) Table {
	return Table{Name: name, Families: []string{"d"}, Rows: slices.Values(files), Mapping: &mapping.Definition{
		Columns: []mapping.ColumnDefinition{
			{Name: "name", Type: "varchar(255)", NotNull: true},
			{Name: "body", Type: "longtext", Comment: "hbase: cell=d:body"},
		},
		Key:     []string{"name"},
		Comment: "hbase: table=" + name,
	}}
}
