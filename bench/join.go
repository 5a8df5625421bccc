package main

import (
	"math/rand/v2"

	"github.com/weft/weft/ecs"
)

const joinSources, joinTargets = 100_000, 10_000

type (
	faces struct {
		ecs.Relation `ecs:"exclusive"`
	}
	burning struct{ Heat float64 }
	warmth  struct{ Sum float64 }
	foe     struct{}
)

type fires struct {
	ecs.Query
	Burning ecs.Read[burning]
}

type facers struct {
	ecs.Query
	Warmth ecs.Write[warmth]
}

type fireFacers struct {
	facers
	Foe ecs.Join[faces, fires]
}

// standoff is sources that each face a random target. Every way of running it adds a burning target's heat to its sources.
type standoff struct {
	w       *ecs.World
	joined  *fireFacers
	facers  *facers
	fires   *fires
	links   ecs.Related[faces]
	burning ecs.Lookup[burning]
	targets []ecs.Entity
	turn    int
}

func newStandoff() *standoff {
	w, dice := ecs.NewWorld(ecs.Workers(1)), rand.New(rand.NewPCG(1, 1))
	s := &standoff{
		w: w, joined: ecs.NewQuery[fireFacers](w), facers: ecs.NewQuery[facers](w), fires: ecs.NewQuery[fires](w),
		links: ecs.NewRelated[faces](w), burning: ecs.NewLookup[burning](w), targets: w.SpawnN(joinTargets, foe{}),
	}
	for _, source := range w.SpawnN(joinSources, warmth{}) {
		ecs.Relate(w, source, s.targets[dice.IntN(joinTargets)], faces{})
	}
	ecs.AddMany(w, s.targets[:joinTargets/10], burning{1})
	return s
}

// spread puts one fire out and lights another.
func (s *standoff) spread() {
	ecs.Remove[burning](s.w, s.targets[s.turn%joinTargets])
	ecs.Add(s.w, s.targets[(s.turn+joinTargets/10)%joinTargets], burning{1})
	s.turn++
}

//go:noinline
func (s *standoff) join() {
	q := s.joined
	for c, rows := range q.Rows() {
		warm := q.Warmth.Write(c)
		for i := range rows.In(c) {
			fire, _ := q.Foe.To.Burning.Get(q.Foe.Target(c, i))
			warm[i].Sum += fire.Heat
		}
	}
}

//go:noinline
func (s *standoff) walkBack() {
	for c := range s.fires.Chunks() {
		heat := s.fires.Burning.Read(c)
		for i, target := range c.Entities() {
			for source := range s.links.Sources(target) {
				s.facers.Warmth.Ref(source).Sum += heat[i].Heat
			}
		}
	}
}

//go:noinline
func (s *standoff) walkForth() {
	for c := range s.facers.Chunks() {
		warm := s.facers.Warmth.Write(c)
		for i, source := range c.Entities() {
			target, _ := s.links.Target(source)
			if fire, ok := s.burning.Get(target); ok {
				warm[i].Sum += fire.Heat
			}
		}
	}
}

// gain returns how much warmer a run makes the sources, each weighted by its place.
func (s *standoff) gain(run func()) (sum float64) {
	for w := range ecs.Each(s.facers.Warmth) {
		w.Sum = 0
	}
	run()
	for i, w := range s.facers.Warmth.AppendTo(nil) {
		sum += w.Sum * float64(i)
	}
	return sum
}

// benchJoin compares a join with the two walks that could be written by hand. The one from the targets is the quicker.
func benchJoin(b *bench) {
	s := newStandoff()
	defer s.w.Close()
	const baseline = "a walk from the targets"
	b.compare(timing{name: baseline, run: s.walkBack},
		timing{run: s.join, target: atMost(1)}, timing{name: "walk-from-sources", run: s.walkForth})
	b.compare(timing{name: baseline, reset: s.spread, run: s.walkBack},
		timing{name: "changing", reset: s.spread, run: s.join, target: atMost(1)})
	got, want := s.gain(s.join), s.gain(s.walkBack)
	b.check(got > 0 && got == want && got == s.gain(s.walkForth), "the join gives %v, and the walk %v", got, want)
}
