package main

import (
	"math"
	"slices"
	"time"

	"github.com/weft/weft/ecs"
)

const (
	agentCount = 100_000
	agentSide  = 223 // of a torus with two agents in a square unit
)

type (
	planar       struct{ X, Y float64 }
	agentPlace   planar
	agentHeading planar
)

// glimpses adds up what the agents have seen of the others within one unit.
type glimpses struct {
	count         int
	along, centre planar
}

func (g *glimpses) add(offset planar, heading agentHeading) {
	g.count++
	g.along = planar{g.along.X + heading.X, g.along.Y + heading.Y}
	g.centre = planar{g.centre.X + offset.X, g.centre.Y + offset.Y}
}

type roamAgents struct {
	ecs.Query
	Place   ecs.Write[agentPlace]
	Heading ecs.Read[agentHeading]
}

func (j *roamAgents) Update() {
	for p, h := range ecs.Each2(j.Place, j.Heading) {
		*p = agentPlace{math.Mod(p.X+h.X+agentSide, agentSide), math.Mod(p.Y+h.Y+agentSide, agentSide)}
	}
}

type lookByNeighbours struct {
	ecs.Query
	Place    ecs.Read[agentPlace]
	Heading  ecs.Read[agentHeading]
	Near     ecs.Neighbours[agentPlace]
	headings []agentHeading
	seen     glimpses
}

func (j *lookByNeighbours) Update() {
	j.headings = j.Heading.AppendTo(j.headings[:0])
	j.seen = glimpses{}
	for place := range ecs.Each(j.Place) {
		for other := range j.Near.Within(*place, 1) {
			if other.DistanceSquared > 0 {
				j.seen.add(planar{other.Offset.X, other.Offset.Y}, j.headings[other.Index])
			}
		}
	}
}

// lookForNearest finds the eight nearest to each agent.
type lookForNearest struct {
	ecs.Query
	Place ecs.Read[agentPlace]
	Near  ecs.Neighbours[agentPlace]
	found int
}

func (j *lookForNearest) Update() {
	var room [8]ecs.Neighbour
	j.found = 0
	for place := range ecs.Each(j.Place) {
		j.found += len(j.Near.Nearest(room[:0], *place, len(room)))
	}
}

// lookOnce makes one search, so that its time is that of keeping the grid up to date.
type lookOnce struct {
	ecs.Query
	Near ecs.Neighbours[agentPlace]
}

func (j *lookOnce) Update() {
	var room [1]ecs.Neighbour
	j.Near.Nearest(room[:0], agentPlace{}, 1)
}

type lookByHand struct {
	ecs.Query
	Place   ecs.Read[agentPlace]
	Heading ecs.Read[agentHeading]
	grid    torusGrid
	seen    glimpses
}

func (j *lookByHand) Update() {
	j.grid.added, j.seen = j.grid.added[:0], glimpses{}
	for place, heading := range ecs.Each2(j.Place, j.Heading) {
		j.grid.added = append(j.grid.added, sighting{*place, *heading})
	}
	j.grid.sort()
	for place := range ecs.Each(j.Place) {
		j.grid.neighbours(*place, func(offset planar, heading agentHeading) { j.seen.add(offset, heading) })
	}
}

// torusGrid is a grid written by hand for this one job. A cell is one unit wide, and has
// the agents' headings with their places. Each row of cells has a copy of its last
// before it and of its first after it, so any three neighbours are adjacent.
type torusGrid struct {
	side          int32
	starts        []int32 // of each cell in sorted, and then the end
	added, sorted []sighting
}

type sighting struct {
	place   agentPlace
	heading agentHeading
}

// cell returns the number of one. x may be a step outside the grid, and so may y.
func (g *torusGrid) cell(x, y int32) int32 { return (y+g.side)%g.side*(g.side+2) + x + 1 }

func (g *torusGrid) sort() {
	each := func(visit func(cell int32, agent sighting)) {
		for _, agent := range slices.Backward(g.added) {
			x, y := int32(agent.place.X), int32(agent.place.Y)
			visit(g.cell(x, y), agent)
			switch x {
			case 0:
				visit(g.cell(g.side, y), agent)
			case g.side - 1:
				visit(g.cell(-1, y), agent)
			}
		}
	}
	clear(g.starts)
	each(func(cell int32, _ sighting) { g.starts[cell]++ })
	var total int32
	for cell, count := range g.starts {
		total += count
		g.starts[cell] = total
	}
	g.sorted = slices.Grow(g.sorted[:0], int(total))[:total]
	each(func(cell int32, agent sighting) {
		g.starts[cell]--
		g.sorted[g.starts[cell]] = agent
	})
}

func (g *torusGrid) shortest(d float64) float64 {
	if side := float64(g.side); math.Abs(d) > side/2 {
		return d - math.Copysign(side, d)
	}
	return d
}

func (g *torusGrid) neighbours(at agentPlace, visit func(offset planar, heading agentHeading)) {
	for row := range int32(3) {
		cell := g.cell(int32(at.X), int32(at.Y)+row-1)
		for i, end := g.starts[cell-1], g.starts[cell+2]; i < end; i++ {
			other := g.sorted[i]
			offset := planar{g.shortest(other.place.X - at.X), g.shortest(other.place.Y - at.Y)}
			if square := float64(offset.X*offset.X) + float64(offset.Y*offset.Y); square > 0 && square < 1 {
				visit(offset, other.heading)
			}
		}
	}
}

// agentWorld has agents at random places, and a job that looks around each.
type agentWorld struct {
	b          *bench
	w          *ecs.World
	roam, look *ecs.System
}

func newAgentWorld(b *bench, look any) agentWorld {
	w, random := ecs.NewWorld(ecs.Workers(1)), ecs.NewRandom(1)
	for range agentCount {
		w.Spawn(agentPlace{agentSide * random.Float64(), agentSide * random.Float64()},
			agentHeading{(random.Float64() - 0.5) / 8, (random.Float64() - 0.5) / 8})
	}
	return agentWorld{b, w, w.AddSystem("roam", &roamAgents{}), w.AddSystem("look", look)}
}

func (a agentWorld) update(roaming bool) {
	a.roam.SetEnabled(roaming)
	a.look.SetEnabled(!roaming)
	a.b.must(a.w.Update(time.Second / 60))
}

// timing moves the agents, and then times the job.
func (a agentWorld) timing(name string, t target) timing {
	return timing{name: name, target: t, reset: func() { a.update(true) }, run: func() { a.update(false) }}
}

func benchNeighbours(b *bench) {
	wrap := agentPlace{agentSide, agentSide}
	byHand := &lookByHand{grid: torusGrid{side: agentSide, starts: make([]int32, agentSide*(agentSide+2)+1)}}
	given := &lookByNeighbours{Near: ecs.Neighbours[agentPlace]{Cell: 1, Wrap: wrap}}
	chosen := &lookByNeighbours{Near: ecs.Neighbours[agentPlace]{Wrap: wrap}}
	var worlds []agentWorld
	for _, look := range []any{byHand, given, chosen} {
		a := newAgentWorld(b, look)
		defer a.w.Close()
		a.update(true)
		a.update(false)
		worlds = append(worlds, a)
	}
	for _, seen := range []glimpses{given.seen, chosen.seen} {
		b.check(seen.count == byHand.seen.count && math.Abs(seen.along.X-byHand.seen.along.X) < 1e-6, "saw %v, and by hand %v", seen, byHand.seen)
	}
	b.compare(worlds[0].timing("a grid written by hand", target{}), worlds[1].timing("", atMost(1)), worlds[2].timing("automatic-cell", atMost(1)))

	nearest := &lookForNearest{Near: given.Near}
	eight, once := newAgentWorld(b, nearest), newAgentWorld(b, &lookOnce{Near: given.Near})
	defer eight.w.Close()
	defer once.w.Close()
	b.measure(eight.timing("nearest-8", target{}))
	b.check(nearest.found == 8*agentCount, "found %d of the nearest", nearest.found)
	b.compare(once.timing("a build", target{}), timing{name: "unchanged", run: func() { once.update(false) }})
}
