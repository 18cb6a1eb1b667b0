package hbasesource

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Each step of a proof may take proofPatience, and patiencePerRegion for each region in it.
	proofPatience     = 250 * time.Millisecond
	patiencePerRegion = time.Millisecond
	probesPerServer   = 8
)

// prover proves the Stamps of one table, one round at a time.
//
// A read point belongs to an incarnation if hbase:meta named that incarnation both before and after
// it was given. The reading that ends one round is the reading before the next.
type prover struct {
	client *Client
	table  TableName
	known  map[string]stay // by region name
	calls  atomic.Int64
}

// stay is an incarnation with the terms that were read after it was first seen.
// A region keeps its table's settings from its opening until it closes.
type stay struct {
	Incarnation
	terms *terms
}

// finding is the outcome for one region. Its stamp may be zero.
type finding struct {
	stamp Stamp
	terms *terms
}

func (p *prover) prove(regions []Region) map[string]finding {
	findings := make(map[string]finding, len(regions))
	if slices.ContainsFunc(regions, func(r Region) bool { return p.known[r.Name].Server == "" }) && !p.readMeta(regions) {
		return findings
	}
	if changed := p.attempt(regions, findings); len(changed) > 0 {
		p.attempt(changed, findings)
	}
	return findings
}

// attempt adds what it can prove to findings, and returns the regions that have been opened anew.
func (p *prover) attempt(regions []Region, findings map[string]finding) (changed []Region) {
	p.readTerms(regions)
	before := make([]stay, len(regions))
	for i, region := range regions {
		before[i] = p.known[region.Name]
	}
	answers := p.probe(regions, before)
	if !p.readMeta(regions) {
		return nil
	}
	for i, region := range regions {
		switch now, open := p.known[region.Name]; {
		case !open:
		case now.Incarnation != before[i].Incarnation:
			changed = append(changed, region)
		case answers[i].terms != nil:
			findings[region.Name] = answers[i]
		}
	}
	return changed
}

// step returns the context of one step of a proof.
func (p *prover) step(regions int) (context.Context, context.CancelFunc) {
	return context.WithTimeout(p.client.life, proofPatience+time.Duration(regions)*patiencePerRegion)
}

// readMeta brings the regions' incarnations up to date, and reports whether it could.
func (p *prover) readMeta(regions []Region) bool {
	ctx, cancel := p.step(len(regions))
	defer cancel()
	p.calls.Add(1)
	open, err := p.client.store.Incarnations(ctx, p.table, regions)
	if err != nil {
		p.client.options.Log.Debug().Err(err).Stringer("table", p.table).Msg("could not read which regions are open")
		return false
	}
	outdated := false
	for _, region := range regions {
		now, ok := open[region.Name]
		if !ok {
			delete(p.known, region.Name)
		} else if now != p.known[region.Name].Incarnation {
			p.known[region.Name] = stay{Incarnation: now}
		}
		outdated = outdated || now.Server != region.Server
	}
	if outdated {
		p.client.forget(p.table)
	}
	p.prune()
	return true
}

// prune forgets regions that have left the table, once they outnumber those in it.
func (p *prover) prune() {
	p.client.mu.Lock()
	current := p.client.layouts[p.table]
	p.client.mu.Unlock()
	if current == nil || len(p.known) <= 2*len(current.regions) {
		return
	}
	names := make(map[string]bool, len(current.regions))
	for _, region := range current.regions {
		names[region.Name] = true
	}
	maps.DeleteFunc(p.known, func(name string, _ stay) bool { return !names[name] })
}

// readTerms gives terms to the incarnations that lack them, or whose refusal is due for review.
func (p *prover) readTerms(regions []Region) {
	var latest *terms
	for _, region := range regions {
		known, open := p.known[region.Name]
		if !open || known.terms != nil && !known.terms.due() {
			continue
		}
		if latest == nil {
			p.calls.Add(2)
			latest = p.client.readTerms(p.table)
		}
		known.terms = latest
		p.known[region.Name] = known
	}
}

// probe asks for the read points, several at once of each server. With no answer, a finding is zero.
func (p *prover) probe(regions []Region, stays []stay) []finding {
	findings := make([]finding, len(regions))
	queues := map[string][]int{}
	for i, stay := range stays {
		switch {
		case stay.terms == nil:
		case stay.terms.whyNot != "":
			findings[i].terms = stay.terms
		default:
			queues[stay.Server] = append(queues[stay.Server], i)
		}
	}
	ctx, cancel := p.step(len(regions))
	defer cancel()
	var workers sync.WaitGroup
	for _, queue := range queues {
		var taken atomic.Int64
		mayRead := sync.OnceValue(func() error {
			p.calls.Add(1)
			return p.client.store.CheckFullRead(ctx, p.table, stays[queue[0]].locate(regions[queue[0]]))
		})
		for range min(len(queue), probesPerServer) {
			workers.Go(func() {
				for next := int(taken.Add(1)); next <= len(queue) && ctx.Err() == nil; next = int(taken.Add(1)) {
					i := queue[next-1]
					findings[i] = p.ask(ctx, regions[i], stays[i], mayRead)
				}
			})
		}
	}
	workers.Wait()
	return findings
}

// ask probes one region. Rights change with no trace in a read point, so its server is asked for them too.
func (p *prover) ask(ctx context.Context, region Region, known stay, mayRead func() error) finding {
	stamp := Stamp{region: region.Name, incarnation: known.Incarnation}
	err := p.client.guard(func() (err error) {
		p.calls.Add(1)
		if stamp.readPoint, err = p.client.store.ReadPoint(ctx, known.locate(region)); err == nil && known.terms.guarded {
			err = mayRead()
		}
		return err
	})
	switch {
	case err == nil:
		return finding{stamp, known.terms}
	case errors.Is(err, ErrDenied):
		return finding{terms: refuse("the gateway's HBase user lacks READ on the whole table, so a grant could change what it sees")}
	case errors.Is(err, ErrNoReadPoint):
		return finding{terms: refuse(ErrNoReadPoint.Error())}
	}
	return finding{}
}

func (s stay) locate(region Region) Region {
	region.Server = s.Server
	return region
}
