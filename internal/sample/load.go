package sample

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hsqld/hsqld/catalog"
	"github.com/hsqld/hsqld/hbasesource"
)

const rowsPerBatch = 10_000

// Load creates the Tables and writes their rows. It never writes to a table that was there before.
func Load(ctx context.Context, client *hbasesource.Client) error {
	for _, table := range Tables() {
		if err := table.Load(ctx, client); err != nil {
			return fmt.Errorf("loading the sample table %s: %w", table.Name, err)
		}
	}
	return nil
}

// Load creates the table, writes its rows and stores its mapping.
func (t Table) Load(ctx context.Context, client *hbasesource.Client) error {
	name := hbasesource.TableName{Namespace: cmp.Or(t.Namespace, hbasesource.DefaultNamespace), Name: t.Name}
	var descriptor hbasesource.Descriptor
	for _, family := range t.Families {
		descriptor.Families = append(descriptor.Families, hbasesource.Family{Name: family})
	}
	if err := client.CreateTable(ctx, name, descriptor, t.Splits); err != nil {
		return err
	}
	var batch []hbasesource.Mutation
	for row := range t.Rows {
		if len(batch) == rowsPerBatch {
			if _, err := client.Mutate(ctx, name, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
		batch = append(batch, row.mutation())
	}
	if _, err := client.Mutate(ctx, name, batch); err != nil || t.Mapping == nil {
		return err
	}
	return catalog.New(client).CreateTable(ctx, catalog.Name{Database: name.Namespace, Table: name.Name}, *t.Mapping)
}

func (r Row) mutation() hbasesource.Mutation {
	puts := make([]hbasesource.Put, len(r.Cells))
	for i, c := range r.Cells {
		puts[i] = hbasesource.Put{Column: hbasesource.Column{Family: c.Family, Qualifier: c.Qualifier}, Value: c.Value}
	}
	return hbasesource.Mutation{Key: r.Key, Puts: puts}
}
