package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// minScale leaves every TPC-H query some rows.
const minScale = 0.001

// suite is some queries, and the contenders that answer them. Each has a report of its own.
type suite struct {
	name, title string
	contenders  []contender
	queries     []query
	run         func(context.Context, *bench, suite) error // if set, it measures and reports in its own way
}

// chooseSuites returns what the flags ask for.
func chooseSuites() ([]suite, error) {
	traffic, sales := accessLog(*rows), tpch(*scale)
	suites := []suite{
		{name: "logs", title: fmt.Sprintf("Access log, %d rows", *rows), contenders: contenders(traffic), queries: queries(traffic)},
		cacheSuite(traffic), crowdSuite(traffic), layoutSuite(traffic), growthSuite(traffic), wordSuite(traffic),
		{name: "tpch", title: fmt.Sprintf("TPC-H at scale %v", *scale), contenders: sales.contenders(), queries: tpchQueries()},
		pageSuite(traffic), odbcSuite(traffic), interfaceSuite(traffic), loadSuite(traffic),
	}
	suites = append(suites, shapeSuites(traffic)...)
	if *secure {
		suites = suites[:1]
		suites[0].contenders = secureContenders(traffic)
	}
	bySuite, byQuery, byContender := newChoice(*suiteNames), newChoice(*queryNames), newChoice(*contenderNames)
	suites = slices.DeleteFunc(suites, func(s suite) bool { return bySuite.skips(s.name) })
	for i, s := range suites {
		suites[i].queries = slices.DeleteFunc(s.queries, func(q query) bool { return byQuery.skips(q.name) })
		suites[i].contenders = slices.DeleteFunc(s.contenders, func(c contender) bool { return byContender.skips(c.name) })
	}
	if err := errors.Join(bySuite.check(), byQuery.check(), byContender.check()); err != nil {
		return nil, err
	}
	if suites = slices.DeleteFunc(suites, func(s suite) bool { return len(s.queries) == 0 || len(s.contenders) == 0 }); len(suites) == 0 {
		return nil, errors.New("none of these contenders answers any of these queries")
	}
	return suites, nil
}

// choice is a comma-separated list of names. An empty one chooses everything.
type choice struct{ wanted, known []string }

func newChoice(list string) *choice {
	return &choice{wanted: strings.FieldsFunc(list, func(r rune) bool { return r == ',' })}
}

func (c *choice) skips(name string) bool {
	if !slices.Contains(c.known, name) {
		c.known = append(c.known, name)
	}
	return len(c.wanted) > 0 && !slices.Contains(c.wanted, name)
}

// check fails if a name is none of those that skips was asked about.
func (c *choice) check() error {
	for _, name := range c.wanted {
		if !slices.Contains(c.known, name) {
			return fmt.Errorf("%q is not one of %s", name, strings.Join(c.known, ", "))
		}
	}
	return nil
}
