package main

import "github.com/weft/weft/ecs"

func benchRandomAccess(b *bench) {
	for _, size := range rowCounts {
		compareAccess(b, size.name, size.n, peer("1.5x faster than Ark, within 1.5x EnTT"))
	}
}

// compareAccess reads the position of n movers, or of 1M among them, in a shuffled order.
func compareAccess(b *bench, name string, n int, t target) {
	w, q := moverWorld(n)
	defer w.Close()
	pos, order := make([]position, n), make([]int, n)
	for i := range n {
		pos[i].X = float64(i)
		order[i] = i
	}
	q.Pos.CopyFrom(pos)
	entities, lookup := q.AppendEntities(nil), ecs.NewLookup[position](w)
	shuffle(entities)
	shuffle(order)
	reads := min(n, rows1M)
	entities, order = entities[:reads], order[:reads]

	var got, want float64
	// Not in alternation: a peer's program has the cache to itself too.
	plain := timing{name: "slice index", run: func() { want = sumIndexed(pos, order) }}.each(reads, "read")
	looked := timing{name: name, target: t, run: func() { got = sumLookedUp(lookup, entities) }}.each(reads, "read")
	b.report(looked, b.medians([]timing{looked})[0], plain.name, b.medians([]timing{plain})[0])
	b.check(got == want, "the sum is %v, want %v", got, want)
}

//go:noinline
func sumIndexed(pos []position, order []int) (sum float64) {
	for _, i := range order {
		sum += pos[i].X
	}
	return sum
}

//go:noinline
func sumLookedUp(lookup ecs.Lookup[position], entities []ecs.Entity) (sum float64) {
	for _, e := range entities {
		pos, _ := lookup.Get(e)
		sum += pos.X
	}
	return sum
}
