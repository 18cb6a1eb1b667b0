// Package phoenix_test checks that tables written by real Phoenix give Phoenix's own answers.
package phoenix_test

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/hsqld/hsqld/hbasesource"
	"github.com/hsqld/hsqld/tests/fixture"
	"github.com/hsqld/hsqld/tests/localhbase"
)

//go:embed testdata/tables.sql
var script string

// answer is Phoenix's result of a query, with a line for each row.
type answer struct {
	query string
	rows  []string
}

// schema is a Phoenix schema that the script has filled.
type schema struct {
	name        string
	isNamespace bool
	site        *fixture.Site
	answers     []answer
}

func (s *schema) source(table string) hbasesource.TableName {
	if s.isNamespace {
		return hbasesource.TableName{Namespace: s.name, Name: table}
	}
	return hbasesource.TableName{Namespace: hbasesource.DefaultNamespace, Name: s.name + "." + table}
}

var tableName = regexp.MustCompile(`\$\.(\w+)`)

// inMySQL respells a statement of the script for the gateway.
func (s *schema) inMySQL(statement string) string {
	return tableName.ReplaceAllStringFunc(strings.ReplaceAll(statement, `"`, "`"), func(name string) string {
		source := s.source(name[len("$."):])
		return "`" + source.Namespace + "`.`" + source.Name + "`"
	})
}

func newSchema(t *testing.T, isNamespace bool) *schema {
	localhbase.NeedCurrent(t, "Phoenix")
	s := &schema{name: strings.ToUpper(fixture.Unique("p")), isNamespace: isNamespace, site: fixture.HBase(t)}
	var first []string
	if isNamespace {
		if err := s.site.Client().CreateNamespace(t.Context(), s.name); err != nil {
			t.Fatal(err)
		}
		first = append(first, "CREATE SCHEMA "+s.name)
	}
	t.Cleanup(func() { s.drop(t) })
	s.site.CreateExactly(t, s.source("PLAIN"), fixture.Families("f"), nil).PutAll([]fixture.Cell{
		{Key: "\x9E\x9D\x00\x00\x00\x00\x01", Column: "f:name", Value: "one"},
		{Key: "\x9E\x00\x00\x00\x00\x02", Column: "f:hits", Value: "\x00\x00\x00\x00\x00\x00\x00\x05"},
		{Key: "\x9D\x00\x00\x00\x00\x03", Column: "f:other", Value: "unmapped"},
	})
	java := localhbase.Shared(t).Java(t.Context(), "testdata/Answers.java", first...)
	var log bytes.Buffer
	java.Stdin, java.Stderr = strings.NewReader(strings.ReplaceAll(script, "$", s.name)), &log
	out, err := java.Output()
	if err != nil {
		t.Fatalf("Phoenix: %v\n%s", err, &log)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(out)), "\n\n") {
		lines := strings.Split(paragraph, "\n")
		s.answers = append(s.answers, answer{strings.ReplaceAll(lines[0], s.name, "$"), lines[1:]})
	}
	if want := strings.Count(script, "\nSELECT "); len(s.answers) != want {
		t.Fatalf("Phoenix answered %d queries of %d:\n%s", len(s.answers), want, out)
	}
	return s
}

// drop leaves the rows in Phoenix's catalog, which ends with the HBase of the tests.
func (s *schema) drop(t *testing.T) {
	tables, err := s.site.Client().Tables(context.Background())
	var group errgroup.Group
	for _, table := range tables {
		if strings.HasPrefix(table.String(), s.name) {
			group.Go(func() error { return s.site.Client().DropTable(context.Background(), table) })
		}
	}
	if err := errors.Join(err, group.Wait()); err != nil {
		t.Error(err)
	}
}
