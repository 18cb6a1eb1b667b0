package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"
	"time"
)

// tpch makes the rows of four TPC-H tables at a scale factor. The values follow the distributions of
// the specification's clause 4.2, but are not dbgen's; names and comments are filler of the right length.
// A value is an int, a string, cents or a time.Time.
type tpch float64

type cents int

func (c cents) String() string { return fmt.Sprintf("%.2f", float64(c)/100) }

func (scale tpch) times(base int) int { return max(1, int(float64(base)*float64(scale)+0.5)) }
func (scale tpch) partCount() int     { return scale.times(200_000) }
func (scale tpch) customerCount() int { return scale.times(150_000) }
func (scale tpch) orderCount() int    { return scale.times(1_500_000) }

var (
	firstOrderDay = time.Date(1992, time.January, 1, 0, 0, 0, 0, time.UTC)
	lastOrderDay  = time.Date(1998, time.December, 31-151, 0, 0, 0, 0, time.UTC)
	currentDay    = time.Date(1995, time.June, 17, 0, 0, 0, 0, time.UTC)
)

type dice struct{ *rand.Rand }

func newDice(stream uint64) dice { return dice{rand.New(rand.NewPCG(1, stream))} }

func (d dice) between(low, high int) int      { return low + d.IntN(high-low+1) }
func (d dice) oneOf(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) after(day time.Time, low, high int) time.Time {
	return day.AddDate(0, 0, d.between(low, high))
}

func (d dice) text(shortest, longest int) string {
	text := make([]byte, d.between(shortest, longest))
	for i := range text {
		text[i] = byte('a' + d.IntN(26))
	}
	return string(text)
}

func retailPrice(part int) cents { return cents(90_000 + part/10%20_001 + 100*(part%1000)) }

func (scale tpch) parts(yield func([]any) bool) {
	d := newDice(1)
	for key := 1; key <= scale.partCount(); key++ {
		maker := d.between(1, 5)
		kind := strings.Join([]string{
			d.oneOf("STANDARD", "SMALL", "MEDIUM", "LARGE", "ECONOMY", "PROMO"),
			d.oneOf("ANODIZED", "BURNISHED", "PLATED", "POLISHED", "BRUSHED"),
			d.oneOf("TIN", "NICKEL", "BRASS", "STEEL", "COPPER"),
		}, " ")
		container := d.oneOf("SM ", "LG ", "MED ", "JUMBO ", "WRAP ") + d.oneOf("CASE", "BOX", "BAG", "JAR", "PKG", "PACK", "CAN", "DRUM")
		if !yield([]any{
			key, d.text(22, 44), fmt.Sprint("Manufacturer#", maker), fmt.Sprint("Brand#", 10*maker+d.between(1, 5)),
			kind, d.between(1, 50), container, retailPrice(key), d.text(5, 22),
		}) {
			return
		}
	}
}

func (scale tpch) customers(yield func([]any) bool) {
	d := newDice(2)
	for key := 1; key <= scale.customerCount(); key++ {
		nation := d.IntN(25)
		phone := fmt.Sprintf("%d-%d-%d-%d", 10+nation, d.between(100, 999), d.between(100, 999), d.between(1000, 9999))
		if !yield([]any{
			key, fmt.Sprintf("Customer#%09d", key), d.text(10, 40), nation, phone, cents(d.between(-99_999, 999_999)),
			d.oneOf("AUTOMOBILE", "BUILDING", "FURNITURE", "MACHINERY", "HOUSEHOLD"), d.text(29, 116),
		}) {
			return
		}
	}
}

// orderKey numbers orders sparsely: of every 32 keys, 8 are used.
func orderKey(n int) int { return n/8*32 + n%8 }

// sales yields each order with its lines.
func (scale tpch) sales() iter.Seq2[[]any, [][]any] {
	return func(yield func([]any, [][]any) bool) {
		d := newDice(3)
		for n := 1; n <= scale.orderCount(); n++ {
			if !yield(scale.order(d, orderKey(n))) {
				return
			}
		}
	}
}

func (scale tpch) order(d dice, key int) (order []any, lines [][]any) {
	customer := 0
	for customer%3 == 0 { // a third of the customers never order
		customer = d.between(1, scale.customerCount())
	}
	day := d.after(firstOrderDay, 0, int(lastOrderDay.Sub(firstOrderDay).Hours()/24))
	var total cents
	var status string
	for number := range d.between(1, 7) {
		line, charge, lineStatus := scale.line(d, day)
		lines, total = append(lines, append([]any{key, number + 1}, line...)), total+charge
		if number > 0 && status != lineStatus {
			lineStatus = "P"
		}
		status = lineStatus
	}
	return []any{
		key, customer, status, total, day, d.oneOf("1-URGENT", "2-HIGH", "3-MEDIUM", "4-NOT SPECIFIED", "5-LOW"),
		fmt.Sprintf("Clerk#%09d", d.between(1, scale.times(1000))), 0, d.text(19, 78),
	}, lines
}

// line returns the columns after a line's key.
func (scale tpch) line(d dice, ordered time.Time) (columns []any, charge cents, status string) {
	part, suppliers := d.between(1, scale.partCount()), scale.times(10_000)
	supplier := (part+d.IntN(4)*(suppliers/4+(part-1)/suppliers))%suppliers + 1
	quantity, discount, tax := cents(d.between(1, 50)), cents(d.between(0, 10)), cents(d.between(0, 8))
	price := quantity * retailPrice(part)
	shipped, committed := d.after(ordered, 1, 121), d.after(ordered, 30, 90)
	received := d.after(shipped, 1, 30)
	returned := "N"
	if !received.After(currentDay) {
		returned = d.oneOf("R", "A")
	}
	if status = "F"; shipped.After(currentDay) {
		status = "O"
	}
	return []any{
		part, supplier, 100 * quantity, price, discount, tax, returned, status, shipped, committed, received,
		d.oneOf("DELIVER IN PERSON", "COLLECT COD", "NONE", "TAKE BACK RETURN"),
		d.oneOf("REG AIR", "AIR", "RAIL", "SHIP", "TRUCK", "MAIL", "FOB"), d.text(10, 43),
	}, price * (100 - discount) * (100 + tax) / 10_000, status
}

func (scale tpch) orders(yield func([]any) bool) {
	for order := range scale.sales() {
		if !yield(order) {
			return
		}
	}
}

func (scale tpch) lines(yield func([]any) bool) {
	for _, lines := range scale.sales() {
		for _, line := range lines {
			if !yield(line) {
				return
			}
		}
	}
}
