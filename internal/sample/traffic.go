// Package sample invents the tables of the demo and the local HBase: a web site's access log, which
// the benchmark uses too, and the inputs of the recipes.
//
// It uses only integer arithmetic on a fixed seed, so every run on every machine sees the same rows.
package sample

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"time"
)

// FrequentVisitor is the address that the demo's query asks about.
const FrequentVisitor = "88.240.129.183"

// frequentVisitorPages is how many of the first pages FrequentVisitor keeps to in skewed traffic.
const frequentVisitorPages = 12

// Start is when every host's log begins.
var Start = time.Date(2026, time.March, 2, 0, 0, 0, 0, time.UTC)

// Hit is one request to one host. No two share a Host and a Time.
type Hit struct {
	Host            string
	Time            time.Time // whole milliseconds
	IP, Page, Agent string
	Status, Bytes   int
}

// Traffic describes a log.
type Traffic struct {
	Rows         int
	Hosts, Pages []string
	Visitors     int           // how many addresses there are to draw from
	Interval     time.Duration // between two hits on one host
	// Skewed makes the first pages and visitors the busiest, errors rare and nights quiet.
	// Otherwise every value is as likely as any other, and hits are exactly Interval apart.
	Skewed bool
}

// Hits yields the log host by host, each in order of time.
func (t Traffic) Hits() iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		g := generator{Traffic: t, Rand: rand.New(rand.NewPCG(1, 2)), addresses: addresses(t.Visitors)}
		for i, host := range t.Hosts {
			at := Start
			for range t.Rows*(i+1)/len(t.Hosts) - t.Rows*i/len(t.Hosts) {
				hit := g.next(at)
				hit.Host, at = host, hit.Time.Add(g.pause(at))
				if !yield(hit) {
					return
				}
			}
		}
	}
}

type generator struct {
	Traffic
	*rand.Rand
	addresses []string
}

// statuses gives each status its share, in percent, of skewed traffic.
var statuses = []struct{ code, percent int }{{200, 80}, {304, 10}, {404, 4}, {301, 3}, {403, 2}, {500, 1}}

var agents = []string{
	"Mozilla/5.0 (Windows NT 10.0) Chrome/141.0",
	"Mozilla/5.0 (iPhone; iOS 18_6) Safari/604.1",
	"Mozilla/5.0 (Linux; Android 15) Chrome/141.0",
	"Mozilla/5.0 (Macintosh) Safari/605.1.15",
	"Mozilla/5.0 (X11; Linux x86_64) Firefox/144.0",
	"Mozilla/5.0 (compatible; ExampleBot/2.1)",
	"curl/8.14.1",
}

func (g generator) next(at time.Time) Hit {
	if !g.Skewed {
		return Hit{
			Time: at, IP: g.addresses[g.IntN(g.Visitors)], Page: g.Pages[g.IntN(len(g.Pages))],
			Agent: agents[g.IntN(len(agents))], Status: statuses[g.IntN(len(statuses))].code, Bytes: g.IntN(100_000),
		}
	}
	visitor := g.early(g.Visitors)
	page := g.early(len(g.Pages))
	if g.addresses[visitor] == FrequentVisitor {
		page %= frequentVisitorPages
	}
	hit := Hit{
		Time: at, IP: g.addresses[visitor], Page: g.Pages[page],
		Agent: agents[visitor%(1+visitor/len(agents)%len(agents))], Status: g.skewedStatus(),
	}
	switch hit.Status {
	case 200:
		hit.Bytes = 2000 + page*7919%60_000 + g.IntN(1500) // each page has a size of its own
	case 304: // no body
	default:
		hit.Bytes = 150 + g.IntN(400)
	}
	return hit
}

// early draws a number below n, small ones much more often than large ones.
func (g generator) early(n int) int { return g.IntN(1 + g.IntN(1+g.IntN(n))) }

func (g generator) skewedStatus() int {
	i := 0
	for draw := g.IntN(100); draw >= statuses[i].percent; i++ {
		draw -= statuses[i].percent
	}
	return statuses[i].code
}

// pause returns the time until a host's next hit, which is at least a millisecond.
func (g generator) pause(at time.Time) time.Duration {
	if !g.Skewed {
		return g.Interval
	}
	hour := (at.Hour() + 9) % 24 // 0 at the peak, 15:00
	mean := g.Interval.Milliseconds() * int64(3+min(hour, 24-hour)) / 8
	return time.Duration(1+g.Int64N(2*mean+1)) * time.Millisecond
}

// addresses returns n different IPv4 addresses, FrequentVisitor first.
func addresses(n int) []string {
	networks := []int{24, 46, 62, 73, 81, 95, 109, 151, 177, 186, 201, 213}
	all := []string{FrequentVisitor}
	for i := 1; i < n; i++ {
		host := uint32(i) * 0x9E3779 // an odd factor, so the low 24 bits never repeat
		all = append(all, fmt.Sprintf("%d.%d.%d.%d", networks[i%len(networks)], byte(host>>16), byte(host>>8), byte(host)))
	}
	return all
}
