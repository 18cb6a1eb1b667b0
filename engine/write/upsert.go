package write

import (
	"bytes"
	"slices"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/vitess/go/mysql"

	"github.com/hsqld/hsqld/catalog/mapping"
	"github.com/hsqld/hsqld/hbasesource"
)

// upserter runs ON DUPLICATE KEY UPDATE. Its expressions read the old row followed by the new one.
type upserter struct {
	*inserter
	assignments      []assignment
	oldRead, newRead []int // columns
	tested           mapping.Wanted
	converter        converter
}

// fold is all that some rows of one key do to it.
type fold struct {
	change
	rows                 []hbasesource.Mutation
	affected, duplicates int64
}

func (in *inserter) newUpserter(ctx *sql.Context) (u *upserter, err error) {
	u = &upserter{inserter: in, converter: in.converter}
	u.assignments, err = assignmentsOf(in.table, in.OnDuplicate)
	for _, a := range u.assignments {
		u.tested.Add(a.column)
		eachField(ctx, a.value, func(field *expression.GetField) {
			switch index, width := field.Index(), len(in.Schema); {
			case index >= 0 && index < width:
				u.oldRead = append(u.oldRead, index)
				u.tested.Add(in.table.Columns[index])
			case index >= width && index < 2*width:
				u.newRead = append(u.newRead, index-width)
			}
		})
	}
	return u, err
}

// upsert reads the batch's keys, folds each key's rows into one conditional mutation, and starts over for those that lose a race.
func (in *inserter) upsert(ctx *sql.Context, rows []hbasesource.Mutation) error {
	u, err := in.newUpserter(ctx)
	for attempt := 0; err == nil && len(rows) > 0; attempt++ {
		before := len(rows)
		if rows, err = u.attempt(ctx, rows); len(rows) < before {
			attempt = 0
		}
		if err == nil {
			err = pause(ctx, attempt)
		}
	}
	return err
}

func (u *upserter) attempt(ctx *sql.Context, rows []hbasesource.Mutation) (left []hbasesource.Mutation, err error) {
	folds, left, err := u.foldAll(ctx, rows)
	if err != nil {
		return nil, err
	}
	var changes []change
	folds = slices.DeleteFunc(folds, func(f *fold) bool {
		idle := len(f.Mutation.Puts) == 0 && !f.Mutation.Deletes() && f.NewKey == nil
		if idle {
			u.count(f)
		} else {
			changes = append(changes, f.change)
		}
		return idle
	})
	outcomes, err := u.commit(ctx, changes, u.Ignore)
	var lost []hbasesource.Mutation
	for i, result := range outcomes {
		switch result {
		case stale:
			lost = append(lost, folds[i].rows...)
		case done:
			u.count(folds[i])
		}
	}
	return append(lost, left...), err
}

func (u *upserter) count(f *fold) {
	u.affected.Add(f.affected)
	u.duplicates.Add(f.duplicates)
}

// foldAll stops at a row that changes a key, since the later ones must see that.
func (u *upserter) foldAll(ctx *sql.Context, rows []hbasesource.Mutation) (folds []*fold, left []hbasesource.Mutation, err error) {
	stored, err := u.images(ctx, keysOf(rows), u.table.Families, u.tested)
	if err != nil {
		return nil, nil, err
	}
	byKey, current := map[string]*fold{}, map[string]image{}
	for i, row := range rows {
		key := string(row.Key)
		old, exists := current[key]
		if !exists {
			old, exists = stored[key]
		}
		next, affected, err := u.step(ctx, old, exists, row)
		if err != nil {
			return nil, nil, err
		}
		moves := !bytes.Equal(next.key, row.Key)
		if moves && i > 0 {
			left = rows[i:]
			break
		}
		f := byKey[key]
		if f == nil {
			f = new(fold)
			byKey[key], folds = f, append(folds, f)
		}
		if current[key], f.rows, f.affected = next, append(f.rows, row), f.affected+affected; exists {
			f.duplicates++
		}
		if moves {
			left = rows[1:]
			break
		}
	}
	for key, f := range byKey {
		if old, ok := stored[key]; !ok {
			f.Mutation = u.asInsert(current[key].whole())
		} else if f.change, err = u.update(old, current[key], u.tested); err != nil {
			return nil, nil, err
		}
	}
	return folds, left, nil
}

// step returns what one row makes of its key's, and MySQL's count for that.
func (u *upserter) step(ctx *sql.Context, old image, exists bool, row hbasesource.Mutation) (next image, affected int64, err error) {
	given := imageAfter(row)
	if !exists {
		return given, 1, nil
	}
	width := len(u.Schema)
	inputs := make(sql.Row, 2*width)
	if err := u.fill(inputs, old, u.oldRead); err != nil {
		return next, 0, err
	}
	if err := u.fill(inputs[width:], given, u.newRead); err != nil {
		return next, 0, err
	}
	switch next, err = u.assign(ctx, &u.converter, u.assignments, old, inputs); {
	case !next.equal(old):
		affected = 2
	case countsFoundRows(ctx):
		affected = 1
	}
	return next, affected, err
}

func countsFoundRows(ctx *sql.Context) bool {
	return ctx.Client().Capabilities&mysql.CapabilityClientFoundRows != 0
}
